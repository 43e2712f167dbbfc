"""The closing lines of a report: what was not checked, and the verdict."""

from __future__ import annotations

from collections import Counter
from typing import Iterator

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


def _not_checked(result: Result) -> Iterator[Line]:
    subjects: dict[str, dict[str, None]] = {}
    configs: Counter[str] = Counter()
    for entry in result.skipped:
        subjects.setdefault(entry.why, {})[entry.what] = None
    configs.update(why for why, _ in {(entry.why, entry.config) for entry in result.skipped})
    several = len(result.checked) > 1
    reasons = sorted(subjects, key=lambda why: -configs[why])
    for why in reasons[: _MOST_REASONS if several else None]:
        where = f" in {plural(configs[why], 'config')}" if several else ""
        yield [("not checked", "bold"), (printable(f": {listing(subjects[why])}{where} ({why})"), "dim")]
    if several and len(reasons) > _MOST_REASONS:
        yield [
            ("not checked", "bold"),
            (f": {len(reasons) - _MOST_REASONS} more kinds; --format json lists all", "dim"),
        ]


def _scope(result: Result) -> str:
    if len(result.checked) != 1:
        return f" in {plural(len(result.checked), 'config')}"
    config, _, title, what = result.checked[0]
    return f" in {relative(config)}" + (f" ({title}): checked {listing(what, 10)}" if what else "")
