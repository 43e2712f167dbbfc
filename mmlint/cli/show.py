"""`mmlint show CONFIG [KEY]`"""

import os
import sys
from typing import Iterable, List, Optional

import typer

from mmlint.api import make_linter
from mmlint.cli import options
from mmlint.engine import UsageError
from mmlint.experiment.run import Experiment
from mmlint.report import full, terminal
from mmlint.report.keys import find_key
from mmlint.report.origins import load_problems, value_lines
from mmlint.report.schedule import schedule_lines


def command(
    context: typer.Context,
    path: str = typer.Argument(..., metavar="CONFIG", show_default=False),
    key: Optional[str] = typer.Argument(None, metavar="[KEY]", help="Such as model.head, a[0].b or a.0.b."),
    cfg_options: Optional[List[str]] = options.CFG_OPTIONS,
    framework: Optional[str] = options.FRAMEWORK,
    python: Optional[str] = options.PYTHON,
    script: Optional[str] = options.SCRIPT,
    script_args: Optional[List[str]] = options.SCRIPT_ARGS,
    root: Optional[str] = options.ROOT,
    base_path: Optional[List[str]] = options.BASE_PATH,
    execute: bool = options.EXEC,
    schedule: bool = typer.Option(False, "--schedule", help="Draw the learning rate over the run instead."),
    gpus: Optional[int] = options.GPUS,
    no_data: bool = typer.Option(False, "--no-data", help="With --schedule: do not count the samples."),
) -> None:
    """Print the merged config: where each value was set, the variable that carried it, and what it overrode.

    Exits with 1 if the config would not load.
    """
    if os.path.isdir(path):
        raise UsageError(f"`{path}` is a folder; name one config")
    settings = options.settings(context)
    linter = make_linter(settings, execute=execute)
    config = next(linter.configs([path]))
    problems = load_problems(config)
    try:
        lines = _schedule(linter.describe(config), key) if schedule else value_lines(find_key(config.root, key or ""))
        terminal.show(lines, sys.stdout)
    except UsageError:
        # A config that does not load may have lost the key for that very reason.
        if problems.ok:
            raise
    if problems.findings:
        terminal.show([[], *full.lines(problems)], sys.stdout)
    raise typer.Exit(problems.exit_status)


def _schedule(run: Experiment, key: Optional[str]) -> Iterable[terminal.Line]:
    if key is not None:
        raise UsageError("--schedule takes no key")
    if run.schedule is None:
        reasons = (entry.why for entry in run.skipped if entry.what in ("the schedule", "the run's own settings"))
        raise UsageError(f"the schedule is not known: {next(reasons, 'the config gives no length of a training run')}")
    return schedule_lines(run.schedule)
