"""The real `Config`, and its values as JSON."""

from __future__ import annotations

import argparse
import importlib
from typing import Any, Sequence

_MOST_DEPTH = 100


class MissingPackage(Exception):
    """Its arguments are the package and what is wrong with it."""


def require(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except Exception as error:
        raise MissingPackage(package, f"{type(error).__name__}: {error}") from error


def first_library(generations: Sequence[int]) -> tuple[int, Any]:
    """The first of these generations that is installed, and the package that has its `Config`."""
    errors = []
    for generation in generations:
        try:
            return generation, require("mmengine") if generation == 2 else _old_mmcv()
        except MissingPackage as error:
            errors.append(error)
    raise errors[0]


def _old_mmcv() -> Any:
    mmcv = require("mmcv")
    if not hasattr(mmcv, "Config"):
        raise MissingPackage("mmcv", f"version {getattr(mmcv, '__version__', 2)} has no `Config`")
    return mmcv


def apply_options(library: Any, cfg: Any, options: Sequence[str]) -> None:
    if options:
        parsed = argparse.Namespace()
        library.DictAction(["--cfg-options"], "options")(None, parsed, options)
        cfg.merge_from_dict(parsed.options)


def encode_config(cfg: Any) -> Any:
    imported = vars(cfg).get("_imported_names", ())
    return _encode({key: value for key, value in dict.items(cfg._cfg_dict) if key not in imported}, 0)


def _encode(value: Any, depth: int) -> Any:
    """JSON's own scalars stay; all else becomes a pair of a kind and its content."""
    kind = type(value).__name__
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if depth > _MOST_DEPTH:
        return ["object", kind]
    if isinstance(value, dict):
        # mmengine's own `items` would import what a pure-Python config only names.
        return ["dict", [[_encode(key, depth + 1), _encode(item, depth + 1)] for key, item in dict.items(value)]]
    for container in (list, tuple, set):
        if isinstance(value, container):
            return [container.__name__, [_encode(item, depth + 1) for item in value]]
    if isinstance(value, range):
        return ["range", [value.start, value.stop, value.step]]
    if isinstance(value, bytes):
        return ["bytes", list(value)]
    if isinstance(value, type):
        return ["symbol", f"{value.__module__}.{value.__qualname__}"]
    if kind in ("LazyObject", "LazyAttr"):
        return ["symbol", f"{value.module}.{value}"]
    return ["object", kind]
