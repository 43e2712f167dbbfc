"""Fixing one finding at a time, and checking again, until nothing is left to fix."""

from __future__ import annotations

import contextlib
from typing import Sequence

from mmlint.engine import Linter
from mmlint.findings import Finding
from mmlint.fixes.apply import Declined, apply_fix, load_text, standing_in
from mmlint.fixes.values import same, value_at
from mmlint.records import NamedTuple

_MOST_ROUNDS = 200
_A_GUESS = "its fix may change what you meant; `--diff --unsafe-fixes` shows it"


class Outcome(NamedTuple):
    content: str
    fixed: list[Finding]
    declined: list[tuple[Finding, str]]
    """Each with the reason."""


def fix_text(linter: Linter, path: str, content: str, *, unsafe: bool = False) -> Outcome:
    """The config's text with every safe fix applied, or with the `unsafe` ones too. Nothing is written."""
    versions, fixed = [content], []
    while (step := _first_fix(linter, path, versions[-1], unsafe)).fixed:
        if step.content in versions or len(versions) > _MOST_ROUNDS:
            return Outcome(content, [], [(step.fixed[0], "its fix and another undo each other")])
        versions.append(step.content)
        fixed.extend(step.fixed)
    outcome = step._replace(fixed=fixed)
    return _without_detours(linter, path, content, outcome) if len(fixed) > 2 else outcome


def fix_all(linter: Linter, path: str, content: str, fixable: Sequence[Finding]) -> str:
    """One round for findings that are known already. Those whose evidence another fix changes have to wait."""
    for finding in fixable:
        if not _awaited(finding, fixable):
            with contextlib.suppress(Declined):
                content = apply_fix(linter, path, content, finding, fixable)
    return content


def _first_fix(linter: Linter, path: str, content: str, unsafe: bool) -> Outcome:
    with standing_in(linter, path, content):
        offered = [finding for finding in linter.lint_configs([linter.load(path)]).findings if finding.fix]
    fixable = [finding for finding in offered if unsafe or finding.fix_is_safe]
    declined = [(finding, _A_GUESS) for finding in offered if not (unsafe or finding.fix_is_safe)]
    # Causes come first: their fix may leave the other findings with nothing to say.
    for finding in sorted(fixable, key=lambda finding: (not finding.explains, _awaited(finding, fixable))):
        try:
            return Outcome(apply_fix(linter, path, content, finding, fixable), [finding], [])
        except Declined as reason:
            declined.append((finding, str(reason)))
    return Outcome(content, [], declined)


def _awaited(finding: Finding, fixable: Sequence[Finding]) -> int:
    """How many other fixes change its evidence. Top-k, for one, may be right once the class count is."""
    evidence = {place.key for place in finding.related}
    return sum(any(change.key in evidence for change in other.fix) for other in fixable if other is not finding)


def _without_detours(linter: Linter, path: str, content: str, outcome: Outcome) -> Outcome:
    """A value that one fix changed and a later one changed back keeps the text that it had."""
    first, last = (load_text(linter, path, text).to_dict() for text in (content, outcome.content))
    lasting = [
        finding
        for finding in outcome.fixed
        if not all(same(value_at(first, change.key), value_at(last, change.key)) for change in finding.fix)
    ]
    if len(lasting) < len(outcome.fixed):
        with contextlib.suppress(Declined):
            for finding in lasting:
                content = apply_fix(linter, path, content, finding, lasting)
            if same(load_text(linter, path, content).to_dict(), last):
                return Outcome(content, lasting, outcome.declined)
    return outcome
