"""The report for programs. Fields are added, never changed or removed."""

from __future__ import annotations

from typing import Any

from mmlint.engine import Checked, Result
from mmlint.experiment.memory import MemoryUse
from mmlint.findings import Finding, Place, format_key
from mmlint.report.json_text import json_text
from mmlint.report.text import relative


def render(result: Result) -> str:
    report = {
        "version": 1,
        "findings": [_finding(finding) for finding in result.findings],
        "skipped": [
            {"config": relative(entry.config), "what": entry.what, "why": entry.why} for entry in result.skipped
        ],
        "checked": [_checked(entry) for entry in result.checked],
        "memory": [_memory(entry.config, entry.memory) for entry in result.checked if entry.memory],
        "failures": [{**failure._asdict(), "config": relative(failure.config)} for failure in result.failures],
    }
    return json_text(report, 1 if len(result.checked) < 20 else None)


def _checked(entry: Checked) -> dict[str, Any]:
    toolbox = entry.toolbox
    return {
        "config": relative(entry.config),
        "framework": entry.framework,
        "what": list(entry.what),
        "class_count": entry.class_count,
        "script": entry.script and relative(entry.script),
        "python": entry.python and relative(entry.python),
        "toolbox": toolbox
        and {
            "package": toolbox.package,
            "version": toolbox.number,
            "path": toolbox.folder and relative(toolbox.folder),
        },
    }


def _memory(config: str, use: MemoryUse) -> dict[str, Any]:
    sizes = {"peak": use.peak, "low": use.low, "high": use.high, **use.parts}
    return {
        "config": relative(config),
        **{f"{name}_bytes": size for name, size in sizes.items()},
        "batch_size": use.batch_size,
        "image_size": list(use.image) or None,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "config": relative(finding.config),
        "rule": finding.rule,
        "severity": finding.level.value,
        "message": finding.message,
        "help": finding.help,
        "outcome": finding.outcome,
        **_place(finding.at),
        "related": [{"message": place.message, **_place(place)} for place in finding.related],
        "files": [relative(path) for path in finding.files],
        "fix": ("safe" if finding.fix_is_safe else "unsafe") if finding.fix else None,
        "also_in": [relative(path) for path in finding.also_in],
    }


def _place(place: Place) -> dict[str, Any]:
    span = place.span
    return {**span._asdict(), "path": relative(span.path), "key": format_key(place.key) if place.key else None}
