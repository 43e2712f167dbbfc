"""What is asked about a dataset that has no config, and what a reader answers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Mapping, NamedTuple, Sequence

from mmlint.findings import Finding, Place, Severity, Skipped, Span
from mmlint.rules import all_rules

TORCH_IGNORE_INDEX = -100


class Request(NamedTuple):
    path: str
    """Absolute."""
    num_classes: int | None = None
    ignore_index: int = TORCH_IGNORE_INDEX
    dtype: str = "int64"
    """Of the values in raw point label files."""

    def rejects(self, label: float) -> bool:
        beyond = self.num_classes is not None and label >= self.num_classes
        return label != self.ignore_index and (label < 0 or beyond)


@dataclass
class Reading:
    unit: str
    """What `amounts` counts."""
    amounts: Mapping[int, int] = field(default_factory=dict)
    names: Sequence[str] = ()
    covered: list[str] = field(default_factory=list)
    """What was read, in a few words each."""
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def add(self, rule: str, finding: Finding, severity: Severity | None = None) -> None:
        """Under the name of the rule that reports the same fault for a config."""
        self.findings.append(replace(finding, rule=rule, severity=severity or all_rules()[rule].severity))


def file_place(path: str, message: str = "", line: int | None = None) -> Place:
    return Place(message, Span(path, line, line and 1))


def further_files(paths: Sequence[str]) -> tuple[Place, ...]:
    return tuple(file_place(path, "and this") for path in paths[1:3])
