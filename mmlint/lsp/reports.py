"""What is known about one open config, and how findings about its data outlive edits."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.config import Config
from mmlint.config.suppression import is_suppressed, read_suppressions
from mmlint.engine import Linter
from mmlint.engine.discovery import is_fragment
from mmlint.engine.result import Failure
from mmlint.findings import Finding, KeyPath, Place, Skipped
from mmlint.fixes.values import same
from mmlint.records import NamedTuple, replace

_DATA_KEYS: tuple[KeyPath, ...] = (("data",), ("train_dataloader",), ("val_dataloader",), ("val_evaluator",))


class Report(NamedTuple):
    config: Config
    findings: Sequence[Finding] = ()
    skipped: Sequence[Skipped] = ()
    failures: Sequence[Failure] = ()


def check(linter: Linter, config: Config) -> Report:
    """A piece for others to inherit is judged through them."""
    if is_fragment(config):
        return Report(config)
    result = linter.lint_configs([config])
    return Report(config, result.findings, result.skipped, result.failures)


def combined(now: Report, then: Report, with_data: Report) -> Report:
    """The config's current report, with what still holds of a data check that was made when its report was `then`."""
    if now is then:
        return with_data
    old, new = with_data.config, now.config
    if not all(_is_unchanged(key, old, new) for key in _DATA_KEYS):
        return now._replace(skipped=())
    known = set(map(_identity, then.findings))
    added = (finding for finding in with_data.findings if _identity(finding) not in known)
    carried = list(_still_true(added, old, new))
    # Data can also overrule a finding, or tell it better.
    overruled = known.difference(map(_identity, with_data.findings))
    kept = [finding for finding in now.findings if _identity(finding) not in overruled]
    told = set(map(_identity, kept))
    suppressions = read_suppressions(new.annotated)
    carried = [entry for entry in carried if _identity(entry) not in told and not is_suppressed(entry, suppressions)]
    return now._replace(findings=[*kept, *carried], skipped=with_data.skipped)


def _identity(finding: Finding) -> object:
    return finding.rule, finding.at.key, finding.message


def _is_unchanged(key: KeyPath, old: Config, new: Config) -> bool:
    return same(old.root.follow(key).plain, new.root.follow(key).plain)


def _still_true(findings: Iterator[Finding], old: Config, new: Config) -> Iterator[Finding]:
    for finding in findings:
        keys = [*(place.key for place in finding.places if place.key), *(change.key for change in finding.fix)]
        if all(_is_unchanged(key, old, new) for key in keys):
            at, *related = (_moved(place, old, new) for place in finding.places)
            yield replace(finding, at=at, related=tuple(related))


def _moved(place: Place, old: Config, new: Config) -> Place:
    if not place.key or place.span.path not in (old.path, *old.bases.values()):
        return place
    node = new.root.follow(place.key)
    shows_value = place.span == old.root.follow(place.key).span
    return place._replace(span=node.span if shows_value else node.key_place().span)
