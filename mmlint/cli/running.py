"""What the commands do once their arguments are parsed. Nothing here needs the parser."""

from __future__ import annotations

import contextlib
import sys
import time
from typing import Any, Iterator, Mapping, NoReturn, Sequence

from mmlint.api import make_linter
from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Failure, Settings
from mmlint.report.output import write_report

_QUIET_SECONDS = 0.4


def check(paths: Sequence[str], settings: Settings, format: str, only_configs: bool, **modes: bool) -> int:
    """Returns the exit status."""
    with progress_bar() as progress:
        linter = make_linter(settings, progress=progress, **modes)
        linter.keep_experiments = format == "html"
        result = linter.lint(paths, only_configs=only_configs)
    write_report(result, format, sys.stdout)
    show_failures(result.failures)
    return result.exit_status


def settings_from(parameters: Mapping[str, Any]) -> Settings:
    """From the command's options that have a setting's name. One that is not given is left to the settings file."""
    chosen: dict[str, Any] = {}
    for name, value in parameters.items():
        if value is None or value is False or value in ((), []):
            continue
        if name in ("select", "ignore"):  # they may be repeated, or hold commas
            chosen[name] = tuple(part.strip() for part in ",".join(value).split(",") if part.strip())
        elif name in ("no_data", "no_cache"):
            chosen[name[len("no_") :]] = False
        elif name in Settings._fields:
            chosen[name] = tuple(value) if isinstance(value, list) else value
    return Settings(**chosen)


def show_failures(failures: Sequence[Failure]) -> None:
    for failure in failures:
        print(failure.traceback, file=sys.stderr)


def finish(failures: Sequence[Failure], status: int) -> NoReturn:
    show_failures(failures)
    sys.exit(status)


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """On a terminal, a bar on stderr that appears once a scan has taken a noticeable time."""
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    bars: list[Any] = []

    def advance(what: str, done: int, total: int) -> None:
        if not bars and time.monotonic() - started > _QUIET_SECONDS:
            from rich import console, progress

            columns = (
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
            )
            bars.append(
                stack.enter_context(progress.Progress(*columns, console=console.Console(stderr=True), transient=True))
            )
            bars[0].add_task(what)
        if bars:
            bars[0].update(bars[0].task_ids[0], description=what, completed=done, total=total or None)

    with contextlib.ExitStack() as stack:
        yield advance
