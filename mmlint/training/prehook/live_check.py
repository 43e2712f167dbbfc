"""Linting the config object of a running script."""

from __future__ import annotations

import ast
import contextlib
import linecache
import os
import sys
from dataclasses import replace
from typing import Any, Mapping

from mmlint.config import Config, Node
from mmlint.config.generation import generation_of
from mmlint.config.options import apply_options
from mmlint.config.overlay import overlay
from mmlint.config.values import Table, Value, lift
from mmlint.engine import Linter, Result, Settings, UsageError
from mmlint.findings import Finding, Place, Span, format_key
from mmlint.project.script import read_script
from mmlint.toolboxes import Invocation
from mmlint.training.prehook.live_classes import LiveClasses
from mmlint.training.prehook.ranks import Process
from mmlint.training.prehook.script import cfg_options, flags, names_in_callers, script_frames

_GENERATIONS = {"mmcv": 1, "mmengine": 2}
_NO_FILE = "<config>"


def check_live(cfg: Any, process: Process, deadline: float, *, final: bool) -> Result:
    """Unless `cfg` is `final`, the script may have yet to apply its command line."""
    if not hasattr(cfg, "items"):
        raise UsageError(f"`preflight` takes a Config, not a {type(cfg).__name__}; `mmlint.check` takes a path")
    values = {key: _copy(value) for key, value in cfg.items()}
    generation = _generation(cfg, values)
    path = _file_of(cfg)
    # The toolbox has been imported, and so has what the config imports.
    passed = ("missing-import", "incompatible-package")
    settings = Settings(
        launcher=process.launcher, gpus=process.world_size, python=sys.executable, root=os.getcwd(), ignore=passed
    )
    options = cfg_options() if path and _is_on_command_line(path) else ()
    linter = Linter(settings._replace(cfg_options=options), deadline=deadline, invocation=_invocation(final=final))
    written = replace(linter.load(path), generation=generation) if path else _empty(generation)
    if path and options and not final:
        values = _with_options(values, Linter(settings).load(path), options)
    _follow_registries(linter, written, values)
    result = linter.lint_configs([overlay(written, values)])
    result.findings = [_naming_keys(finding) for finding in result.findings]
    return result


def check_loading(path: str) -> Result:
    """Why the framework could not load a file."""
    settings = Settings(select=("loading", "missing-import"), python=sys.executable, root=os.getcwd(), data=False)
    result = Linter(settings._replace(cfg_options=cfg_options())).lint([path])
    result.skipped.clear()
    result.checked = [checked._replace(what=(), class_count=None) for checked in result.checked]
    return result


def _invocation(*, final: bool) -> Invocation:
    trees = []
    for path in {frame.f_code.co_filename for frame in script_frames()}:
        with contextlib.suppress(SyntaxError, ValueError):  # a notebook's cell need not be plain Python
            trees.append(ast.parse("".join(linecache.getlines(path))))
    script = read_script(None, trees)._replace(names=frozenset(names_in_callers()))
    return Invocation(flags=flags(), script=script, edited=final)


def _copy(value: Any) -> Any:
    """Plain containers of mmlint's own. Other objects are shared, and only looked at."""
    if isinstance(value, Mapping):
        return {key: _copy(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(_copy, value))
    return value


def _generation(cfg: object, values: dict[str, Any]) -> int:
    packages = (ancestor.__module__.partition(".")[0] for ancestor in type(cfg).__mro__)
    by_class = next((_GENERATIONS[package] for package in packages if package in _GENERATIONS), None)
    return by_class or generation_of(lift(values, Span("")).data) or 2


def _file_of(cfg: object) -> str | None:
    """`Config.fromstring` names a temporary file that is gone."""
    path = getattr(cfg, "filename", None)
    return os.path.abspath(path) if path and os.path.isfile(path) else None


def _is_on_command_line(path: str) -> bool:
    return any(os.path.abspath(word.rpartition("=")[2]) == path for word in sys.argv[1:])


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


def _follow_registries(linter: Linter, written: Config, values: dict[str, Any]) -> None:
    script = linter.invocation or Invocation()
    classes, config = LiveClasses(written.generation), overlay(written, values)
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
