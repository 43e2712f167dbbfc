"""Reasons why the real loader would reject a config. Each is reported by the rule of the same name."""

from __future__ import annotations

import itertools
from typing import Iterable

from mmlint.config.limits import MOST_PROBLEMS, MOST_SUGGESTION_CANDIDATES
from mmlint.findings import Finding, KeyPath, Place, Severity, Span
from mmlint.records import Enum
from mmlint.wording import did_you_mean, near_matches


class LoadProblem(str, Enum):
    SYNTAX = "syntax-error"
    EVALUATION = "evaluation-error"
    MISSING_BASE = "missing-base"
    CYCLE = "base-cycle"
    DUPLICATE_KEY = "duplicate-base-key"
    MERGE = "merge-conflict"
    OPTION = "invalid-cfg-option"
    TEMPLATE = "misused-template"
    STYLE = "mixed-config-styles"
    LIMIT = "config-too-large"

    def at(
        self,
        span: Span,
        message: str,
        help: str | None = None,
        *,
        key: KeyPath | None = None,
        related: tuple[Place, ...] = (),
        severity: Severity | None = None,
    ) -> Finding:
        return Finding(message, Place("", span, key), related, help=help, severity=severity, rule=self.value)


class Unreadable(Exception):
    """A file that yields no values at all."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


def record(problem: Finding, problems: list[Finding]) -> None:
    """Note a problem once. A file that keeps failing is given up."""
    if problem in problems:
        return
    if len(problems) + 1 >= MOST_PROBLEMS:
        raise Unreadable(problem)
    problems.append(problem)


def suggestion(word: object, names: Iterable[object]) -> str | None:
    candidates = itertools.islice(names, MOST_SUGGESTION_CANDIDATES)
    short = [name for name in candidates if isinstance(name, str) and len(name) <= 200]
    return did_you_mean(near_matches(str(word)[:201], short))
