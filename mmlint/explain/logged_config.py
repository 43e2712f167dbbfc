"""The merged config that both generations print before they train, linted where it stands in the log."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import NamedTuple

from mmlint.engine import Linter, Result, Settings
from mmlint.explain.reading import Log
from mmlint.findings import Place, Skipped

_NO_ROOT = "--root names the folder where training started"
_HEADING = " - INFO - Config:"
_STAMP = re.compile(r"(?:\d{4}[-/])?\d\d[-/]\d\d \d\d:\d\d:\d\d(?:,\d+)? - \w+$")
_CONFIG_LINE = re.compile(r"$|[ \t)\]}]|[^\W\d]\w* ?=")


class LoggedConfig(NamedTuple):
    start: int
    """The index of its first line."""
    margin: int
    """The width of what a launcher puts before each line, such as `[rank0]: `."""
    text: str
    distributed: bool


def find_config(log: Log) -> LoggedConfig | None:
    """The last one, where several runs share a log."""
    headings = [index for index, line in enumerate(log.lines) if line.rstrip().endswith(_HEADING)]
    if not headings:
        return None
    start = headings[-1] + 1
    lead = log.lines[start - 1].rstrip()[: -len(_HEADING)][:200]
    prefix = _STAMP.sub("", lead)
    prefix = prefix if "".join(log.lines[start : start + 1]).startswith(prefix) else ""
    lines = []
    for line in log.lines[start:]:
        if not (line.startswith(prefix.rstrip()) and _CONFIG_LINE.match(line[len(prefix) :])):
            break
        lines.append(line[len(prefix) :])
    distributed = any("Distributed training: True" in line for line in log.lines[max(0, start - 20) : start])
    return LoggedConfig(start, len(prefix), "\n".join(lines) + "\n", distributed)


def lint_config(log: Log, config: LoggedConfig | None, settings: Settings) -> Result:
    if config is None or not config.text.strip():
        return _unchecked(log, "the log does not hold one; run mmlint on the config file")
    stand_in = os.path.abspath(log.path) + ".py"
    linter = Linter(settings._replace(launcher="pytorch" if config.distributed else None), {stand_in: config.text})
    loaded = linter.load(stand_in)
    if loaded.problems:
        return _unchecked(log, "the log's copy is cut off or is not plain Python")
    result = linter.lint_configs([loaded])

    def moved(place: Place) -> Place:
        span = place.span
        if span.path != stand_in:
            return place
        first = log.numbers[config.start]
        span = span._replace(
            path=log.path,
            line=first + (span.line or 0) - 1,
            end_line=span.end_line and first + span.end_line - 1,
            column=span.column and span.column + config.margin,
            end_column=span.end_column and span.end_column + config.margin,
        )
        return place._replace(span=span)

    return Result(
        findings=[
            replace(finding, at=moved(finding.at), related=tuple(map(moved, finding.related)), fix=(), config=log.path)
            for finding in result.findings
        ],
        skipped=[
            replace(entry, why=_NO_ROOT if entry.switched_off else entry.why, config=log.path)
            for entry in result.skipped
        ],
        checked=[entry._replace(config=log.path) for entry in result.checked],
        failures=[entry._replace(config=log.path) for entry in result.failures],
    )


def _unchecked(log: Log, why: str) -> Result:
    return Result(skipped=[Skipped("the config", why, log.path)])
