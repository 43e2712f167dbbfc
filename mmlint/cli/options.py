"""Options that several commands share."""

from __future__ import annotations

import contextlib
import sys
import time
from typing import Any, Collection, Iterator, NoReturn, Sequence

import typer

from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Failure, Settings, UsageError
from mmlint.wording import listing

CFG_OPTIONS = typer.Option(
    None, "--cfg-options", metavar="KEY=VALUE ...", help="Overrides, as tools/train.py takes them."
)
GPUS = typer.Option(None, metavar="N", help="The number of GPUs that training uses.")
FULL = typer.Option(False, "--full", help="Decode every image.")
FRAMEWORK = typer.Option(None, metavar="NAME", help="Such as mmseg-1 or mmdet-2. Detected by default.")
PYTHON = typer.Option(
    None, metavar="PATH", help="The training environment's interpreter. Found by default; never imported from."
)
SCRIPT = typer.Option(
    None, metavar="PATH", help="The script that trains. The nearest tools/train.py or train.py by default."
)
ROOT = typer.Option(None, metavar="DIR", help="Where training starts. The current directory by default.")
BASE_PATH = typer.Option(None, metavar="DIR", help="A further place to look for bases.")
NO_CACHE = typer.Option(False, "--no-cache", help="Neither read nor write the cache.")
EXEC = typer.Option(False, "--exec", help="Load through the real Config. This runs the config's code.")
_QUIET_SECONDS = 0.4


def choose(what: str, chosen: str | None, choices: Collection[str]) -> None:
    if chosen is not None and chosen not in choices:
        raise UsageError(f"unknown {what} `{chosen}`; choose {listing(choices, len(choices), 'or')}")


def settings(context: typer.Context) -> Settings:
    """From the command's options that have a setting's name. One that is not given is left to the settings file."""
    chosen: dict[str, Any] = {}
    for name, value in context.params.items():
        if value is None or value is False or value in ((), []):
            continue
        if name in ("select", "ignore"):  # they may be repeated, or hold commas
            chosen[name] = tuple(part.strip() for part in ",".join(value).split(",") if part.strip())
        elif name in ("no_data", "no_cache"):
            chosen[name[len("no_") :]] = False
        elif name in Settings._fields:
            chosen[name] = tuple(value) if isinstance(value, list) else value
    return Settings(**chosen)


def finish(failures: Sequence[Failure], status: int) -> NoReturn:
    for failure in failures:
        typer.echo(failure.traceback, err=True)
    raise typer.Exit(status)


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
