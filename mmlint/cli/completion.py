"""`mmlint completion bash|zsh|fish`. The scripts, the protocol and the parsing of the typed words are click's."""

import glob
import sys
from typing import Any, List, Sequence

import click
import typer
from click.shell_completion import BashComplete, CompletionItem, FishComplete, ShellComplete, ZshComplete

from mmlint.cli import COMMANDS, COMPLETE_VARIABLE, application, options
from mmlint.cli.init import TOOLS
from mmlint.engine.settings import LAUNCHERS, rule_selectors
from mmlint.rules import all_rules
from mmlint.toolboxes import all_toolboxes

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


def command(shell: str = typer.Argument(..., metavar="|".join(_SHELLS), show_default=False)) -> None:
    """Print the completion script for a shell.

    \b
    bash, in ~/.bashrc:  eval "$(mmlint completion bash)"
    zsh, in ~/.zshrc:    eval "$(mmlint completion zsh)"
    fish, once:          mmlint completion fish > ~/.config/fish/completions/mmlint.fish
    """
    options.choose("shell", shell, _SHELLS)
    # click's script for fish would cut a list of rules at its first comma.
    print(_completer(shell).source().replace('string split ","', 'string split -m1 ","'))


def answer(instruction: str) -> None:
    """For a script, which asks with "bash_complete" or the like."""
    completer = _completer(instruction.partition("_")[0])
    print(*map(completer.format_completion, _candidates(*completer.get_completion_args())), sep="\n")


def answer_first_release(words: Sequence[str]) -> None:
    """For the scripts of mmlint 0.1.0, which call `mmlint __complete WORD...`."""
    *before, word = words or [""]
    items = _candidates(before, word)
    paths = "".join({"file": "files", "dir": "folders"}.get(item.type, "") for item in items)
    print(paths or "nothing", *(item.value for item in items if item.type == "plain"), sep="\n")


def _completer(shell: str, name: str = "check") -> ShellComplete:
    parser = typer.main.get_command(application(name))
    for parameter in parser.params:
        parameter.type = _type_to_complete(parameter, name)
    return _SHELLS.get(shell, BashComplete)(parser, {}, "mmlint", COMPLETE_VARIABLE)


def _candidates(before: List[str], word: str) -> List[CompletionItem]:
    name = before.pop(0) if before and before[0] in COMMANDS else None
    if name == "run":
        return [CompletionItem(word, "file")]
    if not (name or before or word.startswith("-")):
        return _first_words(word)
    # bash hands over `--format=json` as three words; the other shells need the flag back with its value.
    items = _completer("bash", name or "check").get_completions([part for part in before if part != "="], word)
    flag = word[: word.find("=") + 1] if word.startswith("-") else ""
    return [CompletionItem(flag + item.value, item.type, item.help) for item in items]


def _first_words(word: str) -> List[CompletionItem]:
    """A command or a path. bash looks for paths only if nothing else is offered."""
    commands = [CompletionItem(name, help=text) for name, text in COMMANDS.items() if name.startswith(word)]
    paths = sorted(glob.glob(f"{word}*")) if commands else []
    return [CompletionItem(word, "file"), *commands, *map(CompletionItem, paths)]


class _Rules(click.Choice):  # type: ignore[type-arg]
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> List[CompletionItem]:
        earlier, comma, last = incomplete.rpartition(",")
        summaries = {name: rule.summary for name, rule in all_rules().items()}
        names = (item.value for item in super().shell_complete(ctx, param, last))
        return [CompletionItem(earlier + comma + name, help=summaries.get(name)) for name in names]


def _type_to_complete(parameter: Any, command_name: str) -> Any:
    """The commands take plain strings, so that mmlint words their errors itself."""
    if parameter.metavar == "DIR":
        return click.Path(file_okay=False)
    if parameter.metavar in ("PATH", "FILE") or parameter.name in ("path", "paths", "log"):
        return click.Path()
    if parameter.name in ("select", "ignore", "name"):
        return _Rules(rule_selectors())
    choices = {
        "format": list(getattr(sys.modules[f"mmlint.cli.{command_name}"], "FORMATS", ())),
        "framework": list(all_toolboxes()),
        "launcher": list(LAUNCHERS),
        "tool": list(TOOLS),
        "shell": list(_SHELLS),
    }
    return click.Choice(choices[parameter.name]) if parameter.name in choices else parameter.type
