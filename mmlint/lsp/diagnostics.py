"""Findings as an editor shows them: each one somewhere in the open file, wherever its fault lies."""

from __future__ import annotations

import os
from typing import Iterator

from lsprotocol import types

from mmlint.config import Config
from mmlint.findings import Finding, Severity, Span, shown_path
from mmlint.lsp.positions import Positions
from mmlint.lsp.session import Document, Session
from mmlint.records import NamedTuple
from mmlint.report.text import printable

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}


class Shown(NamedTuple):
    finding: Finding
    diagnostic: types.Diagnostic


def diagnostics(document: Document, session: Session, positions: Positions) -> list[types.Diagnostic]:
    shown = [*own_findings(document, positions), *_from_children(document, session, positions)]
    distinct: dict[object, types.Diagnostic] = {}
    for finding, diagnostic in shown:
        distinct.setdefault((finding.rule, finding.at.span, finding.message), diagnostic)
    return [*distinct.values(), *_gaps(document, positions)]


def own_findings(document: Document, positions: Positions) -> Iterator[Shown]:
    report = document.report
    if report is None:
        return
    for finding in report.findings:
        span, fault = _anchor(finding, report.config), finding.at.span
        where = "" if fault.path == document.path else f" (in {_name(fault, document)})"
        yield Shown(finding, _diagnostic(finding, span, where, document, positions))


def _from_children(document: Document, session: Session, positions: Positions) -> Iterator[Shown]:
    for child in session.documents.values():
        report = child.report if document.path in child.bases else None
        for finding in report.findings if report else ():
            if finding.at.span.path == document.path:
                where = f" (for {_name(Span(child.path), document)})"
                yield Shown(finding, _diagnostic(finding, finding.at.span, where, document, positions))


def _anchor(finding: Finding, config: Config) -> Span:
    """Its first place in this file, or else the `_base_` entry through which the file inherits it."""
    spans = [place.span for place in finding.places]
    own = (span for span in spans if span.path == config.path and span.line)
    entries = (entry for span in spans for entry in _entries_to(span.path, config) if entry.path == config.path)
    return next(own, None) or next(entries, Span(config.path, 1, 1))


def _entries_to(path: str, config: Config) -> Iterator[Span]:
    naming = {base: entry for entry, base in config.bases.items()}
    while entry := naming.pop(path, None):
        yield entry
        path = entry.path


def _diagnostic(finding: Finding, span: Span, where: str, document: Document, positions: Positions) -> types.Diagnostic:
    others = [place for place in finding.places if place.span != span]
    lines = [finding.message + where]
    # A folder, or a file that is missing, cannot be jumped to.
    lines += [
        f"{_name(place.span, document)}: {place.message}"
        for place in others
        if place.message and not positions.can_open(place.span)
    ]
    lines += [f"outcome: {finding.outcome}"] if finding.outcome else []
    lines += f"help: {finding.help}".split("\n") if finding.help else []
    return types.Diagnostic(
        range=positions.range(span),
        message="\n".join(map(printable, lines)),
        severity=_SEVERITIES[finding.level],
        code=finding.rule,
        source="mmlint",
        related_information=[
            types.DiagnosticRelatedInformation(positions.location(place.span), printable(place.message or "here"))
            for place in others
            if positions.can_open(place.span)
        ],
    )


def _gaps(document: Document, positions: Positions) -> Iterator[types.Diagnostic]:
    """Silence must mean that the file was checked."""

    def remark(lines: list[str], severity: types.DiagnosticSeverity) -> types.Diagnostic:
        message = "\n".join(printable(f"not checked: {line}") for line in lines)
        return types.Diagnostic(positions.range(Span(document.path, 1, 1, 1, 2)), message, severity, source="mmlint")

    report = document.report
    if document.trouble:
        yield remark([document.trouble], types.DiagnosticSeverity.Warning)
    if report and report.failures:
        lines = [f"mmlint failed in {failure.during}; see its log" for failure in report.failures]
        yield remark(lines, types.DiagnosticSeverity.Warning)
    if report and report.skipped:
        yield remark([f"{gap.what}: {gap.why}" for gap in report.skipped], types.DiagnosticSeverity.Hint)


def _name(span: Span, document: Document) -> str:
    return short_location(span, os.path.dirname(document.path))


def short_location(span: Span, folder: str) -> str:
    """Relative to the folder of the open file, or to one just above it."""
    parent = os.path.dirname(folder)
    name = min((shown_path(span.path, top) for top in (folder, parent, os.path.dirname(parent))), key=len)
    return f"{name}:{span.line}" if span.line else name
