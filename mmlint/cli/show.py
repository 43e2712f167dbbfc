"""`mmlint show CONFIG [KEY]`"""

import os
import sys
from typing import List, Optional

import typer

from mmlint.api import make_linter
from mmlint.cli import options
from mmlint.engine import UsageError
from mmlint.report import full, terminal
from mmlint.report.keys import find_key
from mmlint.report.origins import load_problems, value_lines


def command(
    context: typer.Context,
    path: str = typer.Argument(..., metavar="CONFIG", show_default=False),
    key: Optional[str] = typer.Argument(None, metavar="[KEY]", help="Such as model.head, a[0].b or a.0.b."),
    cfg_options: Optional[List[str]] = options.CFG_OPTIONS,
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    script: Optional[str] = options.SCRIPT,
    root: Optional[str] = options.ROOT,
    base_path: Optional[List[str]] = options.BASE_PATH,
    execute: bool = options.EXEC,
) -> None:
    """Print the merged config: where each value was set, the variable that carried it, and what it overrode.

    Exits with 1 if the config would not load.
    """
    if os.path.isdir(path):
        raise UsageError(f"`{path}` is a folder; name one config")
    settings = options.settings(context)
    config = next(make_linter(settings, execute=execute).configs([path]))
    problems = load_problems(config)
    try:
        terminal.show(value_lines(find_key(config.root, key or "")), sys.stdout)
    except UsageError:
        # A config that does not load may have lost the key for that very reason.
        if problems.ok:
            raise
    if problems.findings:
        terminal.show([[], *full.lines(problems)], sys.stdout)
    raise typer.Exit(problems.exit_status)
