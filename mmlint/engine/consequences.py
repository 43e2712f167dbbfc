"""One mistake gives one finding: its consequences are folded into their cause."""

from __future__ import annotations

from mmlint.findings import Finding, KeyPath, Severity
from mmlint.records import replace
from mmlint.rules import all_rules
from mmlint.rules.registry import ANYTHING


def fold_consequences(findings: list[Finding]) -> list[Finding]:
    if len(findings) < 2:
        return findings
    causes = {index: cause for index in range(len(findings)) if (cause := _cause_of(index, findings)) is not None}
    groups: dict[int, list[Finding]] = {}
    for index, finding in enumerate(findings):
        chain = [index]
        while chain[-1] in causes and causes[chain[-1]] not in chain:
            chain.append(causes[chain[-1]])
        # Findings that explain each other are told under the first.
        root = min(chain[chain.index(causes[chain[-1]]) :]) if chain[-1] in causes else chain[-1]
        groups.setdefault(root, []).extend([finding] if root != index else [])
    told = [_folded(findings[root], consequences) for root, consequences in groups.items()]
    return [replace(finding, fix_is_safe=False) if _rests_on_a_fault(finding, told) else finding for finding in told]


def _rests_on_a_fault(finding: Finding, findings: list[Finding]) -> bool:
    """Its fix follows or sets a value that another finding doubts, as top-k follows a class count."""
    evidence = [place.key for place in finding.related if place.key and not place.is_consequence]
    evidence += [change.key for change in finding.fix]
    return finding.fix_is_safe and any(
        _within(key, doubted)
        for other in findings
        if other is not finding and other.level is not Severity.NOTE and not other.files
        for doubted in filter(None, (other.at.key, *other.explains, *(change.key for change in other.fix)))
        for key in evidence
    )


def _cause_of(index: int, findings: list[Finding]) -> int | None:
    return next((position for position, cause in enumerate(findings) if _explains(cause, findings[index])), None)


def _explains(cause: Finding, effect: Finding) -> bool:
    source, symptom = all_rules()[cause.rule], all_rules()[effect.rule]
    if source is symptom:
        return False
    keys = [place.key for place in effect.places if place.key]
    if symptom.catch_all and cause.level is Severity.ERROR and cause.rule not in symptom.causes:
        ours = [place.key for place in cause.places if place.key]
        if any(_within(own, key) for own in ours for key in keys):
            return True
    plausible = effect.rule in source.causes or (source.causes == ANYTHING and symptom.causes != ANYTHING)
    return plausible and any(_within(key, wrong) for wrong in cause.explains for key in keys)


def _within(key: KeyPath, outer: KeyPath) -> bool:
    return key[: len(outer)] == outer


def _folded(cause: Finding, consequences: list[Finding]) -> Finding:
    if not consequences:
        return cause
    worst = max(consequences, key=lambda finding: finding.level.rank)
    if worst.level is Severity.NOTE:
        return cause
    related = [
        *cause.related,
        *(finding.at._replace(message=f"so {finding.message}", is_consequence=True) for finding in consequences),
        *(place for place in worst.related if place.key not in {own.key for own in cause.places}),
    ]
    escalates = worst.level.rank > cause.level.rank
    return replace(
        cause,
        related=tuple(dict.fromkeys(related)),
        outcome=worst.outcome if escalates else cause.outcome,
        severity=worst.level if escalates else cause.level,
        message=f"{cause.message}, so {worst.message}" if escalates else cause.message,
        files=cause.files or worst.files,
        values=cause.values or worst.values,
    )
