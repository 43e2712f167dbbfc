"""The page and its sections. Every list on it has a limit, so that its size does too."""

from __future__ import annotations

import pkgutil
from collections import Counter
from typing import Iterable, Iterator

from mmlint import __version__
from mmlint.engine import Result
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.findings import Severity
from mmlint.report.html.balance import balance_charts
from mmlint.report.html.claims import claims_table
from mmlint.report.html.findings import finding_card
from mmlint.report.html.gallery import Gallery
from mmlint.report.html.markup import Content, Markup, left_out, prose, table, tag
from mmlint.report.html.memory import memory_cards
from mmlint.report.html.schedule import schedule_chart
from mmlint.report.summary import gaps, held_against
from mmlint.report.text import SourceLines, relative
from mmlint.wording import listing, plural

_MOST_FINDINGS = 200
_MOST_EXPERIMENTS = 20
_MOST_SCHEDULES = 4
_MOST_ROWS = 50
_POLICY = Markup("default-src 'none'; img-src data:; style-src 'unsafe-inline'")


def render(result: Result, class_weights: Iterable[Content] = ()) -> str:
    faults = Counter(config for finding in result.findings for config in (finding.config, *finding.also_in))
    runs = sorted(result.experiments, key=lambda run: not faults[run.config.path])
    sections: dict[str, tuple[str, Iterable[Content]]] = {
        "failures": ("Failures of mmlint", _failures(result)),
        "findings": ("Findings", _findings(result)),
        "memory": ("GPU memory", memory_cards(result)),
        "classes": ("Classes", _classes(runs, named=len(result.checked) > 1)),
        "class-weights": ("Class weights", class_weights),
        "schedule": ("Schedule", _schedules(runs, named=len(result.checked) > 1)),
        "not-checked": ("Not checked", [_not_checked(result)]),
        "checked": ("Checked", [_checked(result, faults)]),
    }
    links, shown = [], []
    for anchor, (title, parts) in sections.items():
        if content := list(filter(None, parts)):
            links.append(tag("a", title, href=f"#{anchor}"))
            shown.append(tag("section", tag("h2", title), content, id=anchor))
    body = tag(
        "body",
        _header(result, links),
        tag("main", shown),
        tag("footer", prose(f"mmlint {__version__} · `mmlint rule NAME` explains a rule")),
    )
    page = f"<!doctype html>\n{tag('html', _head(result), body, lang='en')}\n"
    # ASCII survives whatever encoding the shell redirects it in.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _head(result: Result) -> Markup:
    style = pkgutil.get_data("mmlint.report.html", "page.css") or b""
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"mmlint: {_subject(result)}"),
        tag("style", Markup(style.decode())),
    )


def _subject(result: Result) -> str:
    return relative(result.checked[0].config) if len(result.checked) == 1 else plural(len(result.checked), "config")


def _verdict(result: Result) -> tuple[str, str]:
    """Its colour and its words."""
    stage = "The test" if any(run.testing for run in result.experiments) else "Training"
    if result.count(Severity.ERROR):
        return "error", f"{stage} will fail" if len(result.checked) == 1 else "Some runs will fail"
    if result.failures:
        return "error", "mmlint could not finish"
    if result.count(Severity.WARNING):
        return "warning", f"{stage} may go wrong"
    return "good", "No problems in what was checked" if result.skipped else "No problems"


def _header(result: Result, links: list[Markup]) -> Markup:
    colour, verdict = _verdict(result)
    counts = [
        tag(f"span.badge.{level.value}", plural(count, level.value))
        for level in Severity
        if (count := result.count(level))
    ]
    framework = tag("span.muted", f" · {result.checked[0].title}") if len(result.checked) == 1 else None
    return tag(
        f"header.{colour}",
        tag("p.brand", "mmlint"),
        tag("h1", verdict),
        tag("p.subject", tag("span.path", _subject(result)), framework),
        tag("div.summary", counts, tag("nav", links)),
    )


def _failures(result: Result) -> Iterator[Content]:
    for config, during, traceback in result.failures[:_MOST_ROWS]:
        title = f"{during} failed on {relative(config)}, so that part is not checked"
        yield tag("article.card.finding.error", tag("h3", title), tag("p.path", traceback.strip().rpartition("\n")[2]))
    yield left_out(len(result.failures) - _MOST_ROWS)


def _findings(result: Result) -> Iterator[Content]:
    if len(result.findings) > 5:
        tally = Counter((finding.rule, finding.level.value) for finding in result.findings)
        badges = (tag(f"span.badge.{level}", f"{rule} {count:,}") for (rule, level), count in tally.most_common())
        yield tag("p.summary", badges)
    source, gallery = SourceLines(result.texts), Gallery(result.experiments)
    for finding in sorted(result.findings, key=lambda finding: -finding.level.rank)[:_MOST_FINDINGS]:
        yield finding_card(finding, source, gallery.of(finding), named=len(result.checked) > 1)
    yield left_out(len(result.findings) - _MOST_FINDINGS)


def _classes(runs: list[Experiment], *, named: bool) -> Iterator[Content]:
    for index, run in enumerate(runs[:_MOST_EXPERIMENTS]):
        # Without a config, nothing but the data makes a claim.
        spaces = () if any(source.bare for source in run.sources(Source)) else run.spaces
        parts = [part for part in (*map(claims_table, spaces), balance_charts(run)) if part]
        if parts and named:
            title = tag("summary", tag("span.path", relative(run.config.path)))
            yield tag("details.config", title, parts, **({} if index else {"open": ""}))
        else:
            yield from parts
    yield left_out(len(runs) - _MOST_EXPERIMENTS, "check a config by itself to see its classes")


def _schedules(runs: list[Experiment], *, named: bool) -> Iterator[Content]:
    known = [(run.schedule, relative(run.config.path)) for run in runs if run.schedule]
    yield from (schedule_chart(schedule, path if named else None) for schedule, path in known[:_MOST_SCHEDULES])
    yield left_out(len(known) - _MOST_SCHEDULES, "check a config by itself to see its schedule")


def _not_checked(result: Result) -> Markup | None:
    several = len(result.checked) > 1
    rows = [
        tag(
            "tr",
            tag("td", prose(listing(subjects))),
            tag("td", prose(why)),
            tag("td.path", listing(map(relative, configs), 1)) if several else None,
        )
        for why, subjects, configs in gaps(result)
    ]
    return _card(["What", "Why", "In"] if several else ["What", "Why"], rows)


def _checked(result: Result, faults: Counter[str]) -> Markup | None:
    rows = [
        tag(
            "tr",
            tag("td.path", relative(entry.config)),
            tag("td.tight", entry.title),
            tag("td", listing(held_against(entry))),
            tag("td", listing(entry.what, 10)),
            tag("td", f"{faults[entry.config]:,}"),
        )
        for entry in sorted(result.checked, key=lambda entry: -faults[entry.config])
    ]
    return _card(["Config", "Framework", "Using", "What", "Findings"], rows)


def _card(headings: list[str], rows: list[Markup]) -> Markup | None:
    return (
        tag("div.card", table("table", headings, rows[:_MOST_ROWS]), left_out(len(rows) - _MOST_ROWS)) if rows else None
    )
