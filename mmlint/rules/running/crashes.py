"""The dry run raised an exception."""

from __future__ import annotations

import re

from mmlint.experiment.dry_run import CodeLine
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity, Span
from mmlint.rules.registry import Verdicts, rule


@rule(Severity.ERROR, catch_all=True)
def dry_run_crash(run: Experiment) -> Verdicts:
    """The dry run raises an exception while it builds, trains or validates.

    ## Why it matters

    The real run does the same things, with the same code and data. The finding points at the innermost line of your
    own code in the traceback, and at the part of the config that was being built or run. A failure that comes from the
    lack of a GPU, of the network or of the whole validation set is listed as not checked instead.

    Where a large model's arithmetic was skipped and invented values could have caused the failure, the run is repeated
    with real arithmetic first. The finding is a warning if that does not finish, or if the real run may differ in
    another way that the message names, such as code that asks whether it is on a GPU.
    """
    crash = run.dry_run and run.dry_run.crash
    if not crash:
        return
    places = []
    if crash.own_code:
        places.append(Place(f"in `{crash.own_code.function}`", Span(crash.own_code.path, crash.own_code.line)))
    if crash.node:
        places.append(crash.node.place(f"in `{crash.node.path}`"))
    at, *related = places or [Place("", Span(run.config.path))]
    yield Finding(
        f"the dry run failed while {crash.doing}: {crash.error}" + (f"; {crash.doubt}" if crash.doubt else ""),
        severity=Severity.WARNING if crash.doubt else None,
        at=at,
        related=tuple(related),
        outcome=None if crash.raised == crash.own_code else f"raised in {_shown(run, crash.raised)}",
    )


def _shown(run: Experiment, code: CodeLine) -> str:
    path = re.split(r"(?:site|dist)-packages[/\\]", run.show(code.path))[-1]
    return f"`{code.function}` at {path}:{code.line}"
