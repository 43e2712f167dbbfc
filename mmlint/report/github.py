"""Workflow commands that GitHub Actions turns into annotations on a pull request."""

from __future__ import annotations

import os

from mmlint.engine import Result
from mmlint.findings import Finding, Severity, Span, shown_path
from mmlint.report.annotation import annotation_text
from mmlint.report.concise import anchor
from mmlint.report.summary import closing_lines
from mmlint.report.terminal import plain
from mmlint.report.text import location, printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = {**_MESSAGE_ESCAPES, **str.maketrans({":": "%3A", ",": "%2C"})}
_MOST_RELATED = 8


def render(result: Result) -> str:
    return "".join(map(_command, result.findings)) + plain(closing_lines(result))


def _command(finding: Finding) -> str:
    span = anchor(finding)
    properties = {"title": f"mmlint ({finding.rule})", **_position(span)}
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    related = dict.fromkeys(
        f"see {location(place.span)}: {printable(place.message)}" for place in finding.related if place.message
    )
    # The job's log shows the message without the properties, so it repeats the place.
    message = "\n".join([f"{location(span)}: {annotation_text(finding)}", *list(related)[:_MOST_RELATED]])
    return f"::{_COMMANDS[finding.level]} {listed}::{message.translate(_MESSAGE_ESCAPES)}\n"


def _position(span: Span) -> dict[str, object]:
    # GitHub looks for the file from the top of the checkout, whatever the step's working directory.
    checkout = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.getcwd())
    position: dict[str, object] = {
        "file": printable(shown_path(span.path, checkout).replace(os.sep, "/")),
        "line": span.line,
    }
    if span.end_line not in (None, span.line):
        return {**position, "endLine": span.end_line}  # columns are allowed within one line only
    return {**position, "col": span.column, "endColumn": span.end_column or span.column}
