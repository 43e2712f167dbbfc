"""The outcome of a lint run."""

from __future__ import annotations

from typing import Mapping, Sequence

from mmlint.experiment.context import Installed
from mmlint.experiment.memory import MemoryUse
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity, Skipped
from mmlint.records import NamedTuple, dataclass, field


class Checked(NamedTuple):
    config: str
    framework: str
    title: str
    what: Sequence[str]
    """In a few words each: "2 heads", "1,000 masks"."""
    class_count: bool | None = None
    """Whether every head's count was held against the dataset; None where that was not the question."""
    script: str | None = None
    """None for the toolbox's stock script."""
    toolbox: Installed | None = None
    python: str | None = None
    memory: MemoryUse | None = None
    """From a dry run."""


class Failure(NamedTuple):
    """A fault of mmlint's own. What it was doing is unchecked; all else still counts."""

    config: str
    during: str
    traceback: str


@dataclass
class Result:
    findings: list[Finding] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    checked: list[Checked] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    strict: bool = False
    texts: Mapping[str, str] = field(default_factory=dict)
    """Source text that is not on disk, by the path that spans give it."""
    experiments: list[Experiment] = field(default_factory=list)
    """Kept only on request."""

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    @property
    def ok(self) -> bool:
        """No errors; with `strict`, no warnings either."""
        return not self.count(Severity.ERROR) and not (self.strict and self.count(Severity.WARNING))

    @property
    def exit_status(self) -> int:
        return 2 if self.failures else 0 if self.ok else 1
