"""Putting the error, its frames and the log's config together."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from mmlint.crashlog.causes import Mistake
from mmlint.crashlog.errors import Frame, LoggedError, find_error
from mmlint.crashlog.logged_config import find_config, lint_config
from mmlint.crashlog.reading import Log
from mmlint.crashlog.signatures import SIGNATURES, KnownError
from mmlint.engine import Result, Settings
from mmlint.findings import Finding, Severity

_ANY_KNOWN = re.compile("|".join(signature.pattern for signature in SIGNATURES if not signature.within))
_LAST_FRAMES = 3
_TOOLBOXES = {"mmcls", "mmpretrain", "mmseg", "mmdet", "mmdet3d"}


class Suspect(NamedTuple):
    cause: Mistake
    finding: Finding | None
    """What shows this mistake in the log's config."""
    frame: Frame | None
    """What speaks for it in the traceback."""


@dataclass(frozen=True)
class Explanation:
    path: str
    error: LoggedError | None
    meaning: str | None
    """None for an error that mmlint does not know."""
    suspects: tuple[Suspect, ...]
    """Likeliest first."""
    lint: Result
    """Of the config in the log. Its spans are the log's."""

    @property
    def exit_status(self) -> int:
        return max(self.lint.exit_status, int(self.error is not None))


def explain(log: Log, settings: Settings) -> Explanation:
    config = find_config(log)
    lint = lint_config(log, config, settings)
    lint.texts = {log.path: log.text}
    error = find_error(log, config.start if config else 0, _ANY_KNOWN)
    signature = error and _signature(error)
    if not error or not signature:
        return Explanation(log.path, error, None, (), lint)
    toolboxes = {folder for frame in error.frames for folder in frame.path.split("/")} & _TOOLBOXES
    possible = [cause for cause in signature.causes if _is_possible(cause, toolboxes)]
    suspects = [_suspect(cause, error, lint) for cause in possible]
    return Explanation(log.path, error, signature.meaning, tuple(sorted(suspects, key=_rank)), lint)


def _signature(error: LoggedError) -> KnownError | None:
    for signature in SIGNATURES:
        placed = not signature.within or not error.frames or _innermost(signature.within, error.frames[-_LAST_FRAMES:])
        if placed and re.search(signature.pattern, error.text):
            return signature
    return None


def _is_possible(cause: Mistake, toolboxes: set[str]) -> bool:
    return not toolboxes or not cause.toolboxes or not toolboxes.isdisjoint(cause.toolboxes)


def _innermost(pattern: str, frames: tuple[Frame, ...]) -> Frame | None:
    for frame in reversed(frames):
        # The folders above a package say nothing about the code.
        path = frame.path.rpartition("-packages/")[2].split("/")[-5:]
        if re.search(pattern, f"{'/'.join(path)}:{frame.function}", re.IGNORECASE):
            return frame
    return None


def _suspect(cause: Mistake, error: LoggedError, lint: Result) -> Suspect:
    shown = (found for found in lint.findings if found.rule in cause.rules.split() and found.level is not Severity.NOTE)
    return Suspect(cause, next(shown, None), _innermost(cause.clue, error.frames) if cause.clue else None)


def _rank(suspect: Suspect) -> tuple[bool, bool]:
    return suspect.finding is None, suspect.frame is None
