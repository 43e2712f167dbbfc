"""Linting the config object of a running script."""

from __future__ import annotations

import ast
import contextlib
import os
import sys
import time
from dataclasses import replace
from typing import Any

from mmlint.config import Config, Node
from mmlint.config.generation import generation_of
from mmlint.config.options import apply_options
from mmlint.config.overlay import overlay
from mmlint.config.values import Symbol, Table, Unknown, Value, lift
from mmlint.engine import Linter, Result, Settings
from mmlint.findings import Finding, Place, Span, format_key
from mmlint.flags import Flags
from mmlint.project.script_reader import read_script
from mmlint.report.output import write_report
from mmlint.toolboxes import Invocation
from mmlint.training.prehook.live_classes import LiveClasses
from mmlint.training.prehook.observation import Defined, Foreign, Observation
from mmlint.training.switches import say

_NO_FILE = "<config>"


def check_and_report(seen: Observation, seconds: float, *, quiet: bool) -> Result:
    """Of a file that has failed to load, there is a report only if it explains the failure."""
    result = _check_loading(seen) if seen.values is None else _check_live(seen, seen.values, seconds)
    if not quiet and not (seen.values is None and result.ok):
        try:
            write_report(result, "full", sys.stdout or sys.stderr)
        except (OSError, ValueError, AttributeError) as error:  # the verdict holds all the same
            say(f"the report cannot be written: {error}")
    return result


def _check_live(seen: Observation, observed: dict[str, Any], seconds: float) -> Result:
    values, path = _readable(observed), seen.path
    generation = seen.generation or generation_of(lift(values, Span("")).data) or 2
    # The toolbox has been imported, and so has what the config imports.
    passed = ("missing-import", "incompatible-package")
    settings = Settings(
        launcher=seen.process.launcher,
        gpus=seen.process.world_size,
        python=seen.python,
        root=os.getcwd(),
        ignore=passed,
    )
    on_command_line = any(os.path.abspath(word.rpartition("=")[2]) == path for word in seen.arguments)
    options = _cfg_options(seen) if on_command_line else ()
    deadline = time.monotonic() + seconds
    linter = Linter(settings._replace(cfg_options=options), deadline=deadline, invocation=_invocation(seen))
    written = replace(linter.load(path), generation=generation) if path else _empty(generation)
    if path and options and not seen.final:
        values = _with_options(values, Linter(settings).load(path), options)
    _follow_registries(linter, written, values, LiveClasses(generation, seen.registries, observed))
    result = linter.lint_configs([overlay(written, values)])
    result.findings = [_naming_keys(finding) for finding in result.findings]
    return result


def _check_loading(seen: Observation) -> Result:
    settings = Settings(select=("loading", "missing-import"), python=seen.python, root=os.getcwd(), data=False)
    result = Linter(settings._replace(cfg_options=_cfg_options(seen))).lint([seen.path or ""])
    result.skipped.clear()
    result.checked = [checked._replace(what=(), class_count=None) for checked in result.checked]
    return result


def _cfg_options(seen: Observation) -> tuple[str, ...]:
    flags = Flags(seen.arguments)
    return tuple(word for word in flags.get("--cfg-options") or flags.get("--options") or () if "=" in word)


def _invocation(seen: Observation) -> Invocation:
    trees = []
    for source in seen.sources:
        with contextlib.suppress(SyntaxError, ValueError):  # a notebook's cell need not be plain Python
            trees.append(ast.parse(source))
    script = read_script(None, trees)._replace(names=seen.names)
    return Invocation(
        flags=Flags(seen.arguments), script=script, edited=seen.final, testing=seen.testing, checkpoint=seen.checkpoint
    )


def _readable(value: Any) -> Any:
    """A copy in the terms of the config reader."""
    if isinstance(value, dict):
        return {key: _readable(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(map(_readable, value))
    if isinstance(value, Defined):
        return Symbol(f"{value.module}.{value.qualified_name}")
    return Unknown(f"it is a `{value.kind}` object", computed=False) if isinstance(value, Foreign) else value


def _empty(generation: int) -> Config:
    path = os.path.abspath(_NO_FILE)
    return Config(path, generation, Node(Value(Table(), Span(path))))


def _with_options(values: dict[str, Any], bare: Config, options: tuple[str, ...]) -> dict[str, Any]:
    """Apply the overrides, if every key that they name still has the file's value."""
    live = overlay(bare, values).root
    for override in options:
        key = tuple(int(part) if part.isdecimal() else part for part in override.partition("=")[0].split("."))
        if not bare.root.follow(key).unknown and live.follow(key).plain != bare.root.follow(key).plain:
            return values
    merged = apply_options(lift(values, live.span).data, options, [])
    return {key: value.plain for key, value in merged.items()}


def _follow_registries(linter: Linter, written: Config, values: dict[str, Any], classes: LiveClasses) -> None:
    script = linter.invocation or Invocation()
    config = overlay(written, values)
    run = linter.describe(config)
    if modules := classes.modules_to_read(run, values):
        linter.invocation = script._replace(imports=modules)
        run = linter.describe(config)
        # A module that cannot be found would put every misspelt type in doubt.
        missing = {entry.module for entry in run.context.catalog.missing_imports}
        linter.invocation = script._replace(imports=tuple(module for module in modules if module not in missing))
    classes.hide_misread(run, values)


def _naming_keys(finding: Finding) -> Finding:
    """A value that was set in code has no line to show, so its key is told."""

    def named(place: Place) -> Place:
        if not place.key or place.span != Span(finding.config):
            return place
        origin = f"`{format_key(place.key)}`, set in code"
        return place._replace(message=f"{place.message} ({origin})" if place.message else origin)

    return replace(finding, at=named(finding.at), related=tuple(map(named, finding.related)))
