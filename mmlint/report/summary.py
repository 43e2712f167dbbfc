"""The closing lines of a report: what was not checked, and the verdict."""

from __future__ import annotations

from typing import Iterator

from mmlint.engine import Checked, Result
from mmlint.findings import Severity
from mmlint.records import NamedTuple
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
    yield from _sources(result)
    yield from _not_checked(result)
    counts = [
        (plural(count, severity.value), STYLES[severity]) for severity in Severity if (count := result.count(severity))
    ]
    verdict = [piece for count in counts for piece in ((", ", ""), count)][1:]
    partial = result.failures or any(entry.class_count is False for entry in result.checked)
    clean = ("nothing found", "bold") if partial else ("no problems", "bold green")
    yield [*(verdict or [clean]), (printable(_scope(result)), "")]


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


def _sources(result: Result) -> Iterator[Line]:
    """Only if the configs agree on them."""
    used = {(entry.script, entry.toolbox, entry.python) for entry in result.checked}
    if len(used) == 1 and (sources := held_against(result.checked[0])):
        yield [("using", "bold"), (printable(f": {listing(sources)}"), "dim")]


def held_against(entry: Checked) -> list[str]:
    """The script, the toolbox's source and the environment."""
    script, toolbox, python = entry.script, entry.toolbox, entry.python
    if toolbox is None:
        return []
    name = " ".join(filter(None, toolbox[:2]))
    source = f"{name} in {relative(toolbox.folder)}" if toolbox.folder else f"mmlint's snapshot of {name}"
    environment = [f"the environment of {relative(python)}"] if python else []
    return [relative(script) if script else "the stock script", source, *environment]


def _not_checked(result: Result) -> Iterator[Line]:
    found, several = gaps(result), len(result.checked) > 1
    for why, subjects, configs in found[: _MOST_REASONS if several else None]:
        where = f" in {plural(len(configs), 'config')}" if several else ""
        yield [("not checked", "bold"), (printable(f": {listing(subjects)}{where} ({why})"), "dim")]
    if several and len(found) > _MOST_REASONS:
        yield [("not checked", "bold"), (f": {len(found) - _MOST_REASONS} more kinds; --format json lists all", "dim")]


def _scope(result: Result) -> str:
    if len(result.checked) != 1:
        uncounted = sum(entry.class_count is False for entry in result.checked)
        counts = f"; class count not checked in {uncounted:,}" if uncounted else ", class counts checked"
        return f" in {plural(len(result.checked), 'config')}" + (counts if result.checked else "")
    entry = result.checked[0]
    what = ["the class count"] * bool(entry.class_count) + list(entry.what)
    clauses = [f"checked {listing(what, 10)}"] * bool(what) + ["class count not checked"] * (entry.class_count is False)
    return f" in {relative(entry.config)}" + (f" ({entry.title}): {'; '.join(clauses)}" if clauses else "")
