"""Linting a log's config where it stands in the log."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.engine import Linter, Result, Settings
from mmlint.explain.logged_config import LoggedConfig
from mmlint.explain.reading import Log
from mmlint.findings import Place, Skipped, Span
from mmlint.records import replace
from mmlint.rules import all_rules

_NO_ROOT = "--root names the folder where training started"
_OF_THE_GENERATION = {"dist_params": r"mmcv[/\\]runner|\bmmcls\b", "env_cfg": r"mmengine"}
"""A key that only one generation has, and what shows that generation in a log."""
_UNSEEN = "input()"
"""A value that the loader takes as unknown."""


def check_printed(log: Log, config: LoggedConfig, settings: Settings) -> Result | None:
    """None if it is cut off, or is not plain Python."""
    return _lint(log, config, settings._replace(launcher="pytorch" if config.distributed else None))


def check_pasted(log: Log, config: LoggedConfig, settings: Settings) -> Result | None:
    """As the child of a base that cannot be read, so that whatever was not pasted is unknown rather than missing."""
    settings = settings._replace(ignore=("loading", "environment"), launcher="pytorch")
    shown = [key for key, sign in _OF_THE_GENERATION.items() if any(re.search(sign, line) for line in log.lines)]
    results = []
    for key in shown[-1:] or _OF_THE_GENERATION:
        unknowns = (f"{name} = {_UNSEEN}" for name in (key, *config.undefined))
        if result := _lint(log, config, settings, ["_base_ = 'what was not pasted.py'", *unknowns]):
            results.append(replace(result, skipped=[Skipped("the rest of the config", "it was not pasted", log.path)]))
    # Under the wrong generation, types and arguments are unknown.
    return min(results, key=lambda r: sum(all_rules()[f.rule].topic == "building" for f in r.findings), default=None)


def _lint(log: Log, config: LoggedConfig, settings: Settings, preamble: Sequence[str] = ()) -> Result | None:
    stand_in = os.path.abspath(log.path) + ".py"
    linter = Linter(settings, {stand_in: "\n".join([*preamble, *(line.text for line in config.lines), ""])})
    loaded = linter.load(stand_in)
    if config.is_whole and loaded.problems:
        return None
    result = linter.lint_configs([loaded])

    def position(line: int | None, column: int | None) -> tuple[int | None, int | None]:
        if not line or not 0 < line - len(preamble) <= len(config.lines):
            return None, None
        _, row, margin = config.lines[line - len(preamble) - 1]
        return log.numbers[row], column and column + margin

    def moved(place: Place) -> Place:
        span = place.span
        if span.path != stand_in:
            return place
        return place._replace(span=Span(log.path, *position(*span[1:3]), *position(*span[3:])))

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
