"""A finding, with the source lines that it points at."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.findings import Finding, Place, Span
from mmlint.report.full import distinct_places
from mmlint.report.html.markup import Content, Markup, left_out, prose, tag
from mmlint.report.text import SourceLines, location, relative
from mmlint.wording import plural

_MOST_PLACES = 9
_MOST_FILES = 10
_WIDEST_SOURCE = 160
_CONTEXT_LINES = 1


def finding_card(finding: Finding, source: SourceLines, pictures: Content, *, named: bool) -> Markup:
    by_file: dict[tuple[str, bool], list[Place]] = {}
    for place in distinct_places(finding.places)[:_MOST_PLACES]:
        readable = source.line(place.span.path, place.span.line or 0) is not None
        by_file.setdefault((place.span.path, readable), []).append(place)
    level = finding.level.value
    return tag(
        f"article.card.finding.{level}",
        tag("p.kind", tag(f"span.badge.{level}", level), tag("span.path.muted", finding.rule)),
        tag("h3", prose(finding.message)),
        pictures,
        tag(
            "div.places",
            (
                _snippet(places, finding.at, source) if readable else _whole_file(places, finding.at)
                for (_, readable), places in by_file.items()
            ),
        ),
        tag("dl", _note("Outcome", finding.outcome), _note("Help", finding.help)),
        _paths("file", finding.files) if len(finding.files) > 1 else None,
        _paths("config", (finding.config, *finding.also_in)) if named else None,
    )


def _note(title: str, text: str | None) -> Content:
    if not text:
        return None
    return tag("dt", title), tag("dd", (tag("p", prose(line)) for line in text.split("\n")[:20]))


def _paths(noun: str, paths: Sequence[str]) -> Markup:
    if len(paths) == 1:
        return tag("p.muted", "In ", tag("span.path", relative(paths[0])))
    items = (tag("li.path", relative(path)) for path in paths[:_MOST_FILES])
    title = tag("summary.muted", f"In {plural(len(paths), noun)}")
    return tag("details", title, tag("ul", items), left_out(len(paths) - _MOST_FILES))


def _remark(place: Place, primary: Place) -> Markup:
    return tag("span.remark.primary" if place is primary else "span.remark", prose(place.message))


def _whole_file(places: list[Place], primary: Place) -> Markup:
    remarks = (_remark(place, primary) for place in places if place.message)
    return tag("div.file", tag("span.path", location(places[0].span)), remarks)


def _snippet(places: list[Place], primary: Place, source: SourceLines) -> Content:
    return tag("div.file.path", relative(places[0].span.path)), tag("div.source", _lines(places, primary, source))


def _lines(places: list[Place], primary: Place, source: SourceLines) -> Iterator[Markup]:
    reach = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
    previous = None
    for number in sorted({(place.span.line or 0) + step for place in places for step in reach}):
        text = source.line(places[0].span.path, number)
        here = [place for place in places if place.span.line == number]
        if text is None or not (here or text.strip()):
            continue
        if previous is not None and number > previous + 1:
            yield tag("div.gap")
        previous = number
        if not here:
            yield tag("div.line.muted", tag("span.number", str(number)), tag("span.text", _clipped(text)))
        for place in here:
            marked = tag("span.text", _marked(text, place.span), _remark(place, primary) if place.message else None)
            yield tag("div.line.primary" if place is primary else "div.line", tag("span.number", str(number)), marked)


def _marked(text: str, span: Span) -> Content:
    start = (span.column or len(text) - len(text.lstrip()) + 1) - 1
    end = span.end_column - 1 if span.end_column and span.end_line == span.line else len(text)
    before = text[:start] if start <= _WIDEST_SOURCE else "…" + text[start - _WIDEST_SOURCE // 3 : start]
    return _clipped(before), tag("mark", _clipped(text[start:end])), _clipped(text[end:])


def _clipped(text: str) -> str:
    return text[:_WIDEST_SOURCE].replace("\t", "    ") + ("…" if len(text) > _WIDEST_SOURCE else "")
