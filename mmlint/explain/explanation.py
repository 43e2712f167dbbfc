"""Putting the error, its frames and the log's config together."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterable, NamedTuple

from mmlint.engine import Result, Settings
from mmlint.explain.causes import Mistake, known_symptoms
from mmlint.explain.errors import Frame, LoggedError, find_error
from mmlint.explain.logged_config import find_config, lint_config
from mmlint.explain.reading import Log
from mmlint.findings import Finding, Severity
from mmlint.rules.symptoms import Symptom
from mmlint.toolboxes import TOOLBOXES

_LAST_FRAMES = 3
_PACKAGES = {package for toolbox in TOOLBOXES.values() for package in toolbox.packages}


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
    causes = known_symptoms()
    any_known = re.compile("|".join(symptom.pattern for symptom in causes if not symptom.within))
    error = find_error(log, config.start if config else 0, any_known)
    symptom = error and _symptom(error, causes)
    if not error or not symptom:
        return Explanation(log.path, error, None, (), lint)
    packages = {folder for frame in error.frames for folder in frame.path.split("/")} & _PACKAGES
    suspects = [_suspect(cause, error, lint) for cause in causes[symptom] if _is_possible(cause, packages)]
    return Explanation(log.path, error, symptom.meaning, tuple(sorted(suspects, key=_rank)), lint)


def _symptom(error: LoggedError, known: Iterable[Symptom]) -> Symptom | None:
    for symptom in sorted(known, key=lambda symptom: (symptom.within is not None, symptom.general)):
        placed = not symptom.within or not error.frames or _innermost(symptom.within, error.frames[-_LAST_FRAMES:])
        if placed and re.search(symptom.pattern, error.text):
            return symptom
    return None


def _is_possible(cause: Mistake, packages: set[str]) -> bool:
    return not packages or not cause.crash.packages or not packages.isdisjoint(cause.crash.packages)


def _innermost(pattern: str, frames: tuple[Frame, ...]) -> Frame | None:
    for frame in reversed(frames):
        # The folders above a package say nothing about the code.
        path = frame.path.rpartition("-packages/")[2].split("/")[-5:]
        if re.search(pattern, f"{'/'.join(path)}:{frame.function}", re.IGNORECASE):
            return frame
    return None


def _suspect(cause: Mistake, error: LoggedError, lint: Result) -> Suspect:
    shown = (found for found in lint.findings if found.rule == cause.rule and found.level is not Severity.NOTE)
    clue = cause.crash.clue
    return Suspect(cause, next(shown, None), _innermost(clue, error.frames) if clue else None)


def _rank(suspect: Suspect) -> tuple[bool, bool]:
    return suspect.finding is None, suspect.frame is None
