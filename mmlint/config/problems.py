"""Reasons why the real loader would reject a config. Each is reported by the rule of the same name."""

from __future__ import annotations

from enum import Enum

from mmlint.findings import Change, Finding, KeyPath, Place, Severity, Span


class Problem(str, Enum):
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
        fix: tuple[Change, ...] = (),
        severity: Severity | None = None,
    ) -> Finding:
        return Finding(message, Place("", span, key), related, help=help, fix=fix, severity=severity, rule=self.value)


class Unreadable(Exception):
    """A file that yields no values at all."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
