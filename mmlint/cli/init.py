"""`mmlint init vscode|pycharm|pre-commit`"""

import os
import shlex
import sys
from pathlib import Path
from typing import List, Optional

import typer

from mmlint.catalog.interpreter import InterpreterError, executable_of
from mmlint.cli import options
from mmlint.engine import UsageError
from mmlint.findings import shown_path
from mmlint.integrations import pre_commit, pycharm, vscode
from mmlint.integrations.launcher import find_launcher
from mmlint.integrations.project_file import update
from mmlint.report import terminal
from mmlint.report.text import printable, relative

TOOLS = {
    "vscode": "in VS Code, choose Terminal > Run Task > mmlint",
    "pycharm": "open a config and run `mmlint` from PyCharm's Run menu",
    "pre-commit": "`pre-commit install` turns the hook on",
}
"""Each with the user's next step."""


def command(
    tool: str = typer.Argument(..., metavar="|".join(TOOLS), show_default=False),
    project: str = typer.Option(".", metavar="DIR", show_default=False, help="The current directory by default."),
    program: Optional[str] = typer.Option(
        None, "--command", metavar="COMMAND", help="How the task or the hook starts mmlint, such as 'uv run mmlint'."
    ),
    python: Optional[str] = typer.Option(
        None, metavar="PATH", help="The training environment's interpreter, if mmlint is installed elsewhere."
    ),
) -> None:
    """Set up VS Code, PyCharm or pre-commit. What the project has already is kept."""
    options.choose("tool", tool, TOOLS)
    if not os.path.isdir(project):
        raise UsageError(f"`{project}` is not a folder")
    if tool == "pycharm" and program is not None:
        raise UsageError("`--command` is not for pycharm, which starts mmlint in the project's interpreter")
    folder = Path(os.path.abspath(project))
    words = find_launcher(folder) if program is None else _words(program)
    named = [] if python is None else ["--python", _interpreter(python, folder)]
    name, edit = {
        "vscode": (vscode.PATH, lambda text: vscode.add_tasks(text, [*words, *named])),
        "pycharm": (pycharm.PATH, lambda text: pycharm.add_run_configuration(text, folder, named)),
        "pre-commit": (pre_commit.PATH, lambda text: pre_commit.add_hook(text, words, named)),
    }[tool]
    shown = relative(str(folder / name))
    if not update(folder / name, edit):
        _say(f"{shown} has mmlint already")
        return
    _say(f"added mmlint to {shown}")
    if tool != "pycharm" and program is None and os.path.isabs(words[0]):
        _say(f"note: it names {words[0]}; to share the file, change that to `mmlint` and have it on the PATH")
    if tool == "pycharm" and python is None:
        _say("note: the project's interpreter needs mmlint; if it cannot have it, name it with `--python PATH`")
    _say(f"next: {TOOLS[tool]}")


def _interpreter(python: str, project: Path) -> str:
    try:
        path = executable_of(python)
    except InterpreterError as error:
        raise UsageError(str(error)) from None
    return Path(shown_path(path, str(project))).as_posix()


def _words(program: str) -> List[str]:
    try:
        words = shlex.split(program.replace(os.sep, "/"))
    except ValueError as error:
        raise UsageError(f"`--command`: {str(error).lower()}") from None
    if not words:
        raise UsageError("`--command` is empty")
    return words


def _say(line: str) -> None:
    terminal.write(printable(line) + "\n", sys.stdout)
