"""What has to hold of a safe fix: the same model types, and fewer errors or none."""

from __future__ import annotations

from typing import NamedTuple

from mmlint.findings import Severity
from mmlint.fixes import Outcome, fix_text
from mmlint.fixes.apply import standing_in


class Effect(NamedTuple):
    outcome: Outcome
    errors_before: int
    errors_after: int
    changed_types: list[str]


def effect_of_fixes(linter, path, content, *, unsafe=False):
    """None if nothing is fixed."""
    outcome = fix_text(linter, path, content, unsafe=unsafe)
    if not outcome.fixed:
        return None
    (errors_before, old), (errors_after, new) = (_state(linter, path, text) for text in (content, outcome.content))
    # `_delete_=True` drops the parts that only the old type took, and lets a config load whose values were unknown.
    changed = [key for key in old.keys() & new.keys() if old[key] != new[key]]
    return Effect(outcome, errors_before, errors_after, changed)


def _state(linter, path, content):
    with standing_in(linter, path, content):
        config = linter.load(path)
        errors = linter.lint_configs([config]).count(Severity.ERROR)
    return errors, {node.path: node["type"].text for node in config.root.dicts() if node["type"].text}
