"""One line for each finding, in the form that editors and problem matchers read."""

from __future__ import annotations

from mmlint.engine import Result
from mmlint.findings import COMMAND_LINE, Finding, Span
from mmlint.report.memory import memory_lines
from mmlint.report.summary import closing_lines
from mmlint.report.terminal import plain
from mmlint.report.text import location, printable


def render(result: Result) -> str:
    return "".join(map(_line, result.findings)) + plain([*memory_lines(result, drawn=False), *closing_lines(result)])


def anchor(finding: Finding) -> Span:
    """The first place of a finding that is a line of a file, for tools that can open nothing else."""
    spans = (place.span for place in finding.places)
    span = next((span for span in spans if span.line and span.path != COMMAND_LINE), Span(finding.config, 1, 1))
    return span._replace(column=span.column or 1)


def _line(finding: Finding) -> str:
    span = anchor(finding)
    elsewhere = location(finding.at.span._replace(line=None, column=None))
    message = printable(finding.message)
    where = "" if span.path == finding.at.span.path or elsewhere in message else f" ({elsewhere})"
    return f"{location(span)}: {finding.level.value}[{finding.rule}] {message}{where}\n"
