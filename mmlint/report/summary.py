"""The closing lines of a report: what was not checked, and the verdict."""

from __future__ import annotations

from typing import Iterator, NamedTuple

from mmlint.engine import Result
from mmlint.findings import Severity
from mmlint.report.terminal import Line
from mmlint.report.text import printable, relative
from mmlint.wording import listing, plural

STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold cyan"}
_MOST_REASONS = 8


def closing_lines(result: Result) -> Iterator[Line]:
    for config, during, traceback in result.failures:
        cause = traceback.strip().rpartition("\n")[2]
        text = f": {during} failed on {relative(config)}, so that part is not checked: {cause}"
        yield [("mmlint's own failure", STYLES[Severity.ERROR]), (printable(text), "")]
    yield from _not_checked(result)
    counts = [
        (plural(count, severity.value), STYLES[severity]) for severity in Severity if (count := result.count(severity))
    ]
    verdict = [piece for count in counts for piece in ((", ", ""), count)][1:]
    yield [*(verdict or [("no problems", "" if result.failures else "bold green")]), (printable(_scope(result)), "")]


class Gap(NamedTuple):
    why: str
    subjects: dict[str, None]
    configs: dict[str, None]


def gaps(result: Result) -> list[Gap]:
    """What was not checked, by reason. The reason of the most configs comes first."""
    by_reason: dict[str, Gap] = {}
    for entry in result.skipped:
        gap = by_reason.setdefault(entry.why, Gap(entry.why, {}, {}))
        gap.subjects[entry.what] = gap.configs[entry.config] = None
    return sorted(by_reason.values(), key=lambda gap: -len(gap.configs))


def _not_checked(result: Result) -> Iterator[Line]:
    found, several = gaps(result), len(result.checked) > 1
    for why, subjects, configs in found[: _MOST_REASONS if several else None]:
        where = f" in {plural(len(configs), 'config')}" if several else ""
        yield [("not checked", "bold"), (printable(f": {listing(subjects)}{where} ({why})"), "dim")]
    if several and len(found) > _MOST_REASONS:
        yield [("not checked", "bold"), (f": {len(found) - _MOST_REASONS} more kinds; --format json lists all", "dim")]


def _scope(result: Result) -> str:
    if len(result.checked) != 1:
        return f" in {plural(len(result.checked), 'config')}"
    config, _, title, what = result.checked[0]
    return f" in {relative(config)}" + (f" ({title}): checked {listing(what, 10)}" if what else "")
