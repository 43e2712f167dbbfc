"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import quote

from mmlint import __version__
from mmlint.engine import Result
from mmlint.findings import COMMAND_LINE, Finding, Place, Span, format_key
from mmlint.report.annotation import annotation_text
from mmlint.report.concise import anchor
from mmlint.report.json_text import json_text
from mmlint.report.text import printable, relative
from mmlint.rules import Rule, all_rules

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "SRCROOT"
_MOST_RELATED = 100


def render(result: Result) -> str:
    names = sorted({finding.rule for finding in result.findings})
    run = {
        "tool": {
            "driver": {"name": "mmlint", "version": __version__, "rules": [_rule(all_rules()[name]) for name in names]}
        },
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "artifacts": [
            {"location": _file(config), "roles": ["analysisTarget"]}
            for config in dict.fromkeys(entry.config for entry in result.checked)
        ],
        "invocations": [
            {"executionSuccessful": not result.failures, "toolExecutionNotifications": list(_notifications(result))}
        ],
        "results": [_result(finding, names.index(finding.rule)) for finding in result.findings],
    }
    return json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, 1 if len(result.checked) < 20 else None)


def _rule(rule: Rule) -> dict[str, Any]:
    page = f"{rule.summary}\n\n{rule.explanation}".strip()
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": rule.severity.value},
        "properties": {"tags": [rule.topic]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    span = anchor(finding)
    others = [place for place in dict.fromkeys(finding.places) if place.span != span][:_MOST_RELATED]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.level.value,
        "message": _message(annotation_text(finding)),
        "locations": [_location(_in_a_file(Place("", span, finding.at.key), finding.config))],
        "relatedLocations": [
            {"id": number, **_location(_in_a_file(place, finding.config))} for number, place in enumerate(others, 1)
        ],
    }


def _notifications(result: Result) -> Iterator[dict[str, Any]]:
    failures = [("error", config, f"mmlint's own failure: {during} failed") for config, during, _ in result.failures]
    skipped = [("note", entry.config, f"not checked: {entry.what} ({entry.why})") for entry in result.skipped]
    for level, config, text in failures + skipped:
        yield {"level": level, "message": _message(printable(text)), "locations": [_location(Place("", Span(config)))]}


def _in_a_file(place: Place, config: str) -> Place:
    """Code scanning refuses the whole upload over one location without a file, so an override stands at its config."""
    if place.span.path != COMMAND_LINE:
        return place
    return place._replace(span=Span(config), message=f"{COMMAND_LINE}: {place.message}".rstrip(": "))


def _location(place: Place) -> dict[str, Any]:
    span = place.span
    # It also wants a line, even of a whole file.
    bounds = zip(("startLine", "startColumn", "endLine", "endColumn"), span[1:] if span.line else (1,))
    physical = {"artifactLocation": _file(span.path), "region": {name: number for name, number in bounds if number}}
    found: dict[str, Any] = {"physicalLocation": physical}
    if place.message:
        found["message"] = _message(printable(place.message))
    if place.key:
        found["logicalLocations"] = [{"fullyQualifiedName": printable(format_key(place.key))}]
    return found


def _file(path: str) -> dict[str, str]:
    shown = relative(path)
    if os.path.isabs(shown):
        return {"uri": Path(shown).as_uri()}
    return {"uri": quote(os.fsencode(shown.replace(os.sep, "/"))), "uriBaseId": _ROOT}


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads `[text](target)` as a link and `{0}` as a placeholder."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text)}
