"""Putting the error, its frames and the log's config together."""

from __future__ import annotations

import re
from typing import Iterable, Sequence

from mmlint.engine import Result, Settings
from mmlint.explain.causes import Mistake, known_symptoms
from mmlint.explain.config_check import check_pasted, check_printed
from mmlint.explain.errors import Frame, LoggedError, find_errors
from mmlint.explain.logged_config import pasted_config, printed_config
from mmlint.explain.reading import Log
from mmlint.findings import Finding, Severity, Skipped
from mmlint.records import NamedTuple, dataclass
from mmlint.rules.symptoms import Symptom
from mmlint.toolboxes import all_toolboxes

_LAST_FRAMES = 3
_CONTEXT = 200_000
"""How much of the log's end is searched for words that speak for a cause."""
_NO_CONFIG = "the log does not hold one; run mmlint on the config file"
_POINT_PACKAGE = "mmdet3d"
_POINT_CLOUDS = re.compile(
    r"mmdet3d|point[-_ ]?(?:net|next|cloud|ops|transformer|cept)|openpoints|s3dis|scannet|semantic[-_ ]?kitti|randla"
    r"|kpconv|dgcnn|点云",
    re.IGNORECASE,
)
_PACKAGES = {package for toolbox in all_toolboxes().values() for package in toolbox.packages}


class Suspect(NamedTuple):
    cause: Mistake
    finding: Finding | None
    """What shows this mistake in the log's config."""
    frame: Frame | None
    """What speaks for it in the traceback."""


class Diagnosis(NamedTuple):
    error: LoggedError
    meaning: str | None
    """None for an error that mmlint does not know."""
    suspects: tuple[Suspect, ...]
    """Likeliest first."""


@dataclass(frozen=True)
class Explanation:
    path: str
    diagnoses: Sequence[Diagnosis]
    """The error that ended the run, then the other kinds of error in the log's order."""
    lint: Result
    """Of the config in the log. Its spans are the log's."""

    @property
    def exit_status(self) -> int:
        return max(self.lint.exit_status, int(bool(self.diagnoses)))


def explain(log: Log, settings: Settings) -> Explanation:
    printed = printed_config(log)
    lint = check_printed(log, printed, settings) if printed and printed.lines else None
    if lint is None and (pasted := pasted_config(log)):
        lint = check_pasted(log, pasted, settings)
    if lint is None:
        why = "the log's copy is cut off or is not plain Python" if printed else _NO_CONFIG
        lint = Result(skipped=[Skipped("the config", why, log.path)])
    lint.texts = {log.path: log.text}
    causes = known_symptoms()
    any_known = re.compile("|".join(symptom.pattern for symptom in causes if not symptom.within))
    start = printed.start if printed else 0
    of_the_config = {line.row for line in printed.lines} if printed else ()
    told = "\n".join(line for row, line in enumerate(log.lines) if row >= start and row not in of_the_config)
    diagnoses: dict[object, Diagnosis] = {}
    # People paste the error above the log as often as below it.
    errors = find_errors(log, start, any_known)
    for error in errors or ([] if _is_appended_to(log, start) else find_errors(log, 0, any_known)):
        symptom = _symptom(error, causes)
        suspects = _suspects(causes[symptom], error, lint, told[-_CONTEXT:]) if symptom else ()
        diagnoses.setdefault(symptom or error.text, Diagnosis(error, symptom and symptom.meaning, suspects))
    found = list(diagnoses.values())
    return Explanation(log.path, [*found[:1], *sorted(found[1:], key=lambda entry: entry.error.span[1:3])], lint)


def _is_appended_to(log: Log, start: int) -> bool:
    """What precedes the last config is an earlier run, if it has a config of its own."""
    return not start or printed_config(log._replace(lines=log.lines[: start - 1])) is not None


def _suspects(causes: Sequence[Mistake], error: LoggedError, lint: Result, text: str) -> tuple[Suspect, ...]:
    packages = {folder for frame in error.frames for folder in frame.path.split("/")} & _PACKAGES
    is_own_code = bool(error.frames) and not packages
    # The words around an error count only where no toolbox's frames say what was running.
    words = "" if packages else text
    if _POINT_PACKAGE in packages or _POINT_CLOUDS.search(words):
        packages, words = {_POINT_PACKAGE}, _POINT_PACKAGE

    def rank(suspect: Suspect) -> tuple[bool, ...]:
        clue, toolboxes = suspect.cause.crash.clue, suspect.cause.crash.packages
        is_mentioned = clue is not None and bool(re.search(clue, words, re.IGNORECASE))
        is_remote = is_own_code and clue is not None and bool(toolboxes)
        return suspect.finding is None, suspect.frame is None, not is_mentioned, is_remote

    return tuple(sorted((_suspect(cause, error, lint) for cause in causes if _is_possible(cause, packages)), key=rank))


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
