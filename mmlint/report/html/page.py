"""The page and its sections. Every list on it has a limit, so that its size does too."""

from __future__ import annotations

import pkgutil
from collections import Counter
from typing import Iterator, NamedTuple

from mmlint import __version__
from mmlint.engine import Result
from mmlint.experiment.run import Experiment
from mmlint.findings import Severity
from mmlint.report.html.balance import balance_charts
from mmlint.report.html.claims import claims_table
from mmlint.report.html.findings import finding_card
from mmlint.report.html.gallery import Gallery
from mmlint.report.html.markup import Content, Markup, left_out, prose, table, tag
from mmlint.report.text import SourceLines, relative
from mmlint.wording import listing, plural

_MOST_FINDINGS = 200
_MOST_EXPERIMENTS = 20
_MOST_ROWS = 50
_POLICY = Markup("default-src 'none'; img-src data:; style-src 'unsafe-inline'")


class _Section(NamedTuple):
    anchor: str
    title: str
    content: list[Content]


def render(result: Result) -> str:
    faults = Counter(config for finding in result.findings for config in (finding.config, *finding.also_in))
    runs = sorted(result.experiments, key=lambda run: not faults[run.config.path])
    sections = [
        _Section("failures", "Failures of mmlint", list(_failures(result))),
        _Section("findings", "Findings", list(_findings(result))),
        _Section("classes", "Classes", list(_classes(runs, named=len(result.checked) > 1))),
        _Section("not-checked", "Not checked", list(_not_checked(result))),
        _Section("checked", "Checked", list(_checked(result, faults))),
    ]
    shown = [section for section in sections if section.content]
    body = tag(
        "body",
        _header(result, shown),
        tag("main", (tag("section", tag("h2", title), content, id=anchor) for anchor, title, content in shown)),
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
    if result.count(Severity.ERROR):
        return "error", "Training will fail" if len(result.checked) == 1 else "Some runs will fail"
    if result.failures:
        return "error", "mmlint could not finish"
    if result.count(Severity.WARNING):
        return "warning", "Training may go wrong"
    return "good", "No problems in what was checked" if result.skipped else "No problems"


def _header(result: Result, sections: list[_Section]) -> Markup:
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
        tag("div.summary", counts, tag("nav", (tag("a", title, href=f"#{anchor}") for anchor, title, _ in sections))),
    )


def _failures(result: Result) -> Iterator[Content]:
    for config, during, traceback in result.failures[:_MOST_ROWS]:
        title = f"{during} failed on {relative(config)}, so that part is not checked"
        yield tag("article.card.finding.error", tag("h3", title), tag("p.path", traceback.strip().rpartition("\n")[2]))
    if len(result.failures) > _MOST_ROWS:
        yield left_out(len(result.failures) - _MOST_ROWS)


def _findings(result: Result) -> Iterator[Content]:
    if len(result.findings) > 5:
        tally = Counter((finding.rule, finding.level.value) for finding in result.findings)
        badges = (tag(f"span.badge.{level}", f"{rule} {count:,}") for (rule, level), count in tally.most_common())
        yield tag("p.summary", badges)
    source, gallery = SourceLines(result.texts), Gallery(result.experiments)
    for finding in sorted(result.findings, key=lambda finding: -finding.level.rank)[:_MOST_FINDINGS]:
        yield finding_card(finding, source, gallery.of(finding), named=len(result.checked) > 1)
    if len(result.findings) > _MOST_FINDINGS:
        yield left_out(len(result.findings) - _MOST_FINDINGS)


def _classes(runs: list[Experiment], *, named: bool) -> Iterator[Content]:
    for index, run in enumerate(runs[:_MOST_EXPERIMENTS]):
        parts = [part for part in (*map(claims_table, run.spaces), balance_charts(run)) if part]
        if parts and named:
            title = tag("summary", tag("span.path", relative(run.config.path)))
            yield tag("details.config", title, parts, **({} if index else {"open": ""}))
        else:
            yield from parts
    if len(runs) > _MOST_EXPERIMENTS:
        yield left_out(len(runs) - _MOST_EXPERIMENTS, "check a config by itself to see its classes")


def _not_checked(result: Result) -> Iterator[Content]:
    subjects: dict[str, dict[str, None]] = {}
    configs: dict[str, dict[str, None]] = {}
    for entry in result.skipped:
        subjects.setdefault(entry.why, {})[entry.what] = None
        configs.setdefault(entry.why, {})[relative(entry.config)] = None
    if not subjects:
        return
    several = len(result.checked) > 1
    rows = (
        tag(
            "tr",
            tag("td", prose(listing(subjects[why]))),
            tag("td", prose(why)),
            tag("td.path", listing(configs[why], 1)) if several else None,
        )
        for why in sorted(subjects, key=lambda why: -len(configs[why]))[:_MOST_ROWS]
    )
    headings = ["What", "Why", "In"] if several else ["What", "Why"]
    yield tag("div.card", table("table", headings, rows), left_out(len(subjects) - _MOST_ROWS))


def _checked(result: Result, faults: Counter[str]) -> Iterator[Content]:
    rows = [
        tag(
            "tr",
            tag("td.path", relative(config)),
            tag("td.tight", title),
            tag("td", listing(what, 10)),
            tag("td", f"{faults[config]:,}"),
        )
        for config, _, title, what in sorted(result.checked, key=lambda entry: -faults[entry.config])[:_MOST_ROWS]
    ]
    if rows:
        headings = ["Config", "Framework", "What", "Findings"]
        yield tag("div.card", table("table", headings, rows), left_out(len(result.checked) - _MOST_ROWS))
