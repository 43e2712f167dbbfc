"""Writes docs/rules.md and the examples that `mmlint rule` shows, from the rules and their fixtures."""

import json
import re
from pathlib import Path

from mmlint.rules import all_rules
from mmlint.rules.pages import EXAMPLES, page
from tests.mmlab.installation import CHECKOUT

INTRODUCTION = """\
# Rules

`python -m tests.docs.make_rule_pages` writes this page from the rules. `mmlint rule NAME` shows one entry.
The examples come from [configs_fixtures](../configs_fixtures), where tests lint them and train them for real.

The severity given is the usual one. A finding gets the severity that its own outcome earns: an **error** if the run
fails, a **warning** if it is silently wrong or fails under a condition that the message names, and otherwise a
**note**. `--select` and `--ignore` take the name of a rule or of a topic.
"""


def _code(path):
    text = re.sub(r"(?m)^# (expect|not trained): .*\n|  # (expect|noqa): .*", "", path.read_text(encoding="utf-8-sig"))
    return f"```{'yaml' if path.suffix == '.yaml' else 'python'}\n{text.strip()}\n```"


def example(rule):
    """The shortest broken fixture that has a mended twin."""
    folder = CHECKOUT / "configs_fixtures" / rule.check.__name__
    pairs = [
        (path, path.with_name(path.name.replace("_broken", "_mended"))) for path in sorted(folder.glob("*_broken.*"))
    ]
    texts = [f"## Example\n\n{_code(bad)}\n\n## Use instead\n\n{_code(good)}" for bad, good in pairs if good.exists()]
    return min(texts, key=len, default=None)


def generated():
    """The text of each generated file."""
    rules = all_rules().values()
    examples = {rule.name: text for rule in rules if (text := example(rule))}
    rows = [
        f"| {rule.topic} | [{rule.name}](#{rule.name}) | {rule.severity.value} | {rule.summary} |" for rule in rules
    ]
    table = "\n".join(["| Topic | Rule | Severity | Finds |", "|---|---|---|---|", *rows]) + "\n"
    pages = [f"## {rule.name}\n\n" + re.sub(r"(?m)^## (.*)", r"**\1**", page(rule, examples)) for rule in rules]
    return {
        Path(EXAMPLES): json.dumps(examples, indent=0) + "\n",
        CHECKOUT / "docs/rules.md": "\n".join([INTRODUCTION, table, *pages]),
    }


if __name__ == "__main__":
    for target, content in generated().items():
        target.write_text(content, encoding="utf-8")
