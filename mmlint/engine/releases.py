"""Findings that depend on a release which mmlint could not see."""

from __future__ import annotations

from typing import Callable, Mapping, Sequence

from mmlint.experiment.context import Installed
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity
from mmlint.records import replace
from mmlint.rules import all_rules
from mmlint.toolboxes import all_toolboxes
from mmlint.wording import listing

Judge = Callable[[str], Sequence[Finding]]
"""Gives the findings for the releases from one boundary to the next."""


def for_release(findings: list[Finding], run: Experiment, judge: Judge) -> list[Finding]:
    """Where the release is not known, the findings are those for the last."""
    installed, record = run.context.toolbox, all_toolboxes().get(run.context.framework)
    if installed and installed.stand_in:
        return [_in_doubt_of_source(finding, installed) for finding in findings]
    if not (installed and record and record.releases) or installed.number or run.dry_run:
        return findings
    boundaries = record.releases.boundaries()
    verdicts = {start: judge(start) for start in boundaries[:-1]}
    return [_qualified(finding, installed.package, boundaries, verdicts) for finding in findings]


def _in_doubt_of_source(finding: Finding, toolbox: Installed) -> Finding:
    """The user has named a release, and another one's source was read."""
    if not all_rules()[finding.rule].by_source or finding.level is not Severity.ERROR:
        return finding
    condition = f"if {toolbox.package} {toolbox.number} is like {toolbox.stand_in} in this"
    return replace(finding, severity=Severity.WARNING, outcome=f"{finding.outcome}, {condition}", fix_is_safe=False)


def _qualified(
    finding: Finding, package: str, boundaries: Sequence[str], verdicts: Mapping[str, Sequence[Finding]]
) -> Finding:
    if finding.level is Severity.NOTE:
        return finding
    twins = [
        next((other for other in verdicts.get(start, [finding]) if _is_twin(finding, other)), None)
        for start in boundaries
    ]
    if not all(twins):
        holds = _stretches(package, boundaries, [twin is not None for twin in twins])
        told = f"this holds for {holds}; `--framework {package}==X` names your release"
        finding = replace(finding, outcome=f"{finding.outcome} ({told})" if finding.outcome else told)
    helps = dict.fromkeys(twin.help for twin in twins if twin and twin.help and twin.help != finding.help)
    for help in helps:
        releases = _stretches(package, boundaries, [twin is not None and twin.help == help for twin in twins])
        finding = replace(finding, help=f"{finding.help}; for {releases}, {help}")
    return finding


def _is_twin(finding: Finding, other: Finding) -> bool:
    return (finding.rule, finding.level, finding.at.span) == (other.rule, other.level, other.at.span)


def _stretches(package: str, boundaries: Sequence[str], included: Sequence[bool]) -> str:
    turns = [start for start, now, before in zip(boundaries, included, [False, *included]) if now != before]
    ends = zip(turns[::2], [*turns[1::2], None])
    words = (f"from {start} to before {end}" if end else f"from {start} on" for start, end in ends)
    return f"{package} {listing(words, 10)}"
