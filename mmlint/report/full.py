"""The default report: each finding with its source lines, its outcome and its advice."""

from __future__ import annotations

from typing import Iterator

from mmlint.engine import Result
from mmlint.findings import Finding, Place
from mmlint.report.memory import memory_lines
from mmlint.report.summary import STYLES, closing_lines
from mmlint.report.terminal import Line
from mmlint.report.text import SourceLines, location, printable, relative, width
from mmlint.wording import listing, plural

_FRAME = "bold blue"
_WIDEST_SOURCE = 140
_MOST_PLACES = 9


def lines(result: Result) -> Iterator[Line]:
    source = SourceLines(result.texts)
    for finding in result.findings:
        yield from _finding(finding, source, named=len(result.checked) > 1)
        yield []
    yield from memory_lines(result, drawn=True)
    yield from closing_lines(result)


def _finding(finding: Finding, source: SourceLines, *, named: bool) -> Iterator[Line]:
    style = STYLES[finding.level]
    yield [(f"{finding.level.value}[{finding.rule}]", style), (f": {printable(finding.message)}", "bold")]
    places = distinct_places(finding.places)[:_MOST_PLACES]
    margin = " " * max(len(str(place.span.line or "")) for place in places)
    by_file: dict[tuple[str, bool], list[Place]] = {}
    for place in places:
        by_file.setdefault((place.span.path, place.span.line is None), []).append(place)
    for index, group in enumerate(by_file.values()):
        arrow = (f"{margin}{':::' if index else '-->'} ", _FRAME)
        if source.line(group[0].span.path, group[0].span.line or 0) is None:
            remarks = "; ".join(place.message for place in group if place.message)
            yield [
                arrow,
                (location(group[0].span), ""),
                (remarks and f": {printable(remarks)}", _FRAME if index else style),
            ]
        else:
            yield [arrow, (location(group[0].span), "")]
            yield from _snippet(group, places[0], source, margin, style)
    notes = [("outcome", finding.outcome), ("help", finding.help), ("seen in", _configs(finding) if named else None)]
    for title, text in notes:
        for number, part in enumerate((text or "").split("\n") if text else ()):
            lead = [(f"{margin} = ", _FRAME), (f"{title}: ", "bold")] if number == 0 else [(f"{margin}     ", "")]
            yield [*lead, (printable(part), "")]


def distinct_places(places: tuple[Place, ...]) -> list[Place]:
    """Places that share a span, as train and val often do, are shown once."""
    kept: dict[object, Place] = {}
    for place in places:
        same = (place.span, place.is_consequence)
        kept[same] = kept[same] if same in kept and (kept[same].message or place is places[0]) else place
    return list(kept.values())


def _configs(finding: Finding) -> str | None:
    if not finding.also_in and finding.at.span.path == finding.config:
        return None
    return listing(
        [relative(finding.config), *([plural(len(finding.also_in), "other config")] if finding.also_in else [])]
    )


def _snippet(places: list[Place], primary: Place, source: SourceLines, margin: str, style: str) -> Iterator[Line]:
    yield [(f"{margin} |", _FRAME)]
    previous = None
    for place in sorted(places, key=lambda place: (place.span.line or 0, place.span.column or 0)):
        number = place.span.line or 0
        text = source.line(place.span.path, number) or ""
        shown, start, length = _excerpt(text, place)
        if previous is not None and number > previous + 1:
            yield [("...", _FRAME)]
        if number != previous or len(text) > _WIDEST_SOURCE:
            yield [(f"{number:>{len(margin)}} | ", _FRAME), (shown, "")]
        mark, colour = ("^", style) if place is primary else ("-", _FRAME)
        yield [(f"{margin} | ", _FRAME), (f"{' ' * start}{mark * length} {printable(place.message)}", colour)]
        previous = number
    yield [(f"{margin} |", _FRAME)]


def _excerpt(text: str, place: Place) -> tuple[str, int, int]:
    """The line as it is shown, and the first cell and the width of the underline."""
    span = place.span
    start = (span.column or len(text) - len(text.lstrip()) + 1) - 1
    end = span.end_column - 1 if span.end_column and span.end_line == span.line else len(text.rstrip())
    cut = max(0, start - _WIDEST_SOURCE // 3) if len(text) > _WIDEST_SOURCE else 0
    stop = cut + _WIDEST_SOURCE

    def shown(part: str) -> str:
        return printable(part.replace("\t", "    "))

    lead = "..." if cut else ""
    line = lead + shown(text[cut:stop]) + ("..." if len(text) > stop else "")
    return line, len(lead) + width(shown(text[cut:start])), max(1, width(shown(text[start : min(end, stop)])))
