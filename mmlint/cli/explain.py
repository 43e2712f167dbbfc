"""`mmlint explain LOG`"""

import os
import sys
from typing import Optional

import typer

from mmlint.cli import options, running
from mmlint.engine import Settings, UsageError
from mmlint.explain import Log, explain, read_log, rendering
from mmlint.report import terminal

FORMATS = ("text", "json")


def command(
    log: str = typer.Argument(..., metavar="LOG", help="A log file, or - for standard input.", show_default=False),
    format: str = typer.Option("text", metavar="NAME", help="text or json."),
    root: Optional[str] = typer.Option(None, metavar="DIR", help="Where training started. Its data is then read too."),
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
) -> None:
    """Name the likely causes of the error in a training's log, and check the config that the log holds.

    Exits with 1 if the log or its config shows an error, with 0 if neither does, and with 2 on a wrong call.
    """
    options.choose("format", "text" if format == "full" else format, FORMATS)
    settings = Settings(root=root, data=root is not None, framework=framework, python=python)
    settings.validate()
    explanation = explain(_read(log), settings)
    if format == "json":
        terminal.write(rendering.as_json(explanation), sys.stdout)
    else:
        terminal.show(rendering.lines(explanation), sys.stdout)
    running.finish(explanation.lint.failures, explanation.exit_status)


def _read(path: str) -> Log:
    try:
        if path == "-":
            return read_log(sys.stdin.buffer, "<stdin>")
        with open(path, "rb") as file:
            return read_log(file, os.path.abspath(path))
    except OSError as error:
        raise UsageError(f"`{path}` cannot be read: {error.strerror}") from error
