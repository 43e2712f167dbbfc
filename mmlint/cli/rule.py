"""`mmlint rule [NAME]`"""

import sys
from typing import Iterator, Optional

import typer

from mmlint.engine import Settings
from mmlint.report import terminal
from mmlint.report.summary import STYLES
from mmlint.rules import all_rules
from mmlint.rules.pages import page


def command(name: Optional[str] = typer.Argument(None, metavar="[NAME]", help="A rule, or a topic.")) -> None:
    """List the rules, or explain one."""
    Settings(select=(name or "all",)).validate()
    if name is None or name not in all_rules():
        terminal.show(_overview(name or "all"), sys.stdout)
        return
    rule = all_rules()[name]
    text = f"# {rule.name} ({rule.severity.value})\n\n{page(rule)}"
    if terminal.wants_colour(sys.stdout):
        from rich.console import Console
        from rich.markdown import Markdown

        Console(width=min(Console().width, 120)).print(Markdown(text))
    else:
        terminal.write(text, sys.stdout)


def _overview(selector: str) -> Iterator[terminal.Line]:
    width, topic = max(map(len, all_rules())), None
    for rule in (rule for rule in all_rules().values() if selector in ("all", rule.topic)):
        if rule.topic != topic:
            yield from [[], [(rule.topic, "bold underline")]][topic is None :]
            topic = rule.topic
        yield [
            (f"  {rule.name:<{width}}  ", "bold"),
            (f"{rule.severity.value:<8} ", STYLES[rule.severity]),
            (rule.summary, ""),
        ]
