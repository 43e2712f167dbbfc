"""What the check needs to know of a running script, as data that another interpreter can unpickle."""

from __future__ import annotations

import linecache
import os
import sys
from types import ModuleType
from typing import Any, Iterator, Mapping, NamedTuple

from mmlint.training.prehook.ranks import Process
from mmlint.training.prehook.script import checkpoint_argument, names_in_callers, script_frames

_GENERATIONS = {"mmcv": 1, "mmengine": 2}
_REGISTRY_MODULES = {1: "mmcv.utils.registry", 2: "mmengine.registry.registry"}
_PLAIN = (type(None), bool, int, float, str, bytes, range)
_NAME_LISTS = ("CLASSES", "METAINFO")


class Foreign:
    """Stands for an object that is no plain value. It is no tuple, as a config's tuples are values."""

    def __init__(self, value: Any) -> None:
        self.kind = type(value).__name__


class Defined:
    """Stands for a class or a function."""

    def __init__(self, value: Any) -> None:
        self.module = str(getattr(value, "__module__", ""))
        self.package = self.module.partition(".")[0]
        self.name = str(getattr(value, "__name__", ""))
        self.qualified_name = str(getattr(value, "__qualname__", ""))
        path = getattr(sys.modules.get(self.module), "__file__", None)
        self.file = os.path.abspath(path) if path else None
        self.in_release = f"{self.package}.version" in sys.modules
        self.class_names = {name: plain(class_names(getattr(value, name, None))) for name in _NAME_LISTS}


class LiveRegistry(NamedTuple):
    generation: int
    package: str
    variable: str
    entries: Mapping[str, Defined]


class Observation(NamedTuple):
    python: str
    arguments: tuple[str, ...]
    path: str | None
    """Of the config's file."""
    values: dict[str, Any] | None = None
    """None if the file has failed to load."""
    generation: int | None = None
    process: Process = Process("none", 0, 1)
    final: bool = False
    """The script has applied its command line, and is about to build."""
    sources: tuple[str, ...] = ()
    """Of the files on the stack."""
    names: frozenset[str] = frozenset()
    registries: tuple[LiveRegistry, ...] = ()
    testing: bool = False
    checkpoint: str | None = None
    """The one that is tested."""


def observe_failure(path: str) -> Observation:
    return Observation(sys.executable, tuple(sys.argv[1:]), path)


def observe(cfg: Any, process: Process, *, final: bool, testing: bool) -> Observation:
    if not hasattr(cfg, "items"):
        raise TypeError(f"`preflight` takes a Config, not a {type(cfg).__name__}; `mmlint.check` takes a path")
    packages = (ancestor.__module__.partition(".")[0] for ancestor in type(cfg).__mro__)
    path = getattr(cfg, "filename", None)
    return Observation(
        sys.executable,
        tuple(sys.argv[1:]),
        # `Config.fromstring` names a temporary file that is gone.
        os.path.abspath(path) if path and os.path.isfile(path) else None,
        plain(dict(cfg.items())),
        next((_GENERATIONS[package] for package in packages if package in _GENERATIONS), None),
        process,
        final,
        tuple("".join(linecache.getlines(file)) for file in {frame.f_code.co_filename for frame in script_frames()}),
        frozenset(names_in_callers()),
        tuple(_registries()),
        testing,
        (checkpoint_argument() or cfg.get("load_from")) if testing else None,
    )


def plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key if type(key) in _PLAIN else repr(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(plain, value))
    if type(value) in _PLAIN or (type(value) is set and all(type(member) in _PLAIN for member in value)):
        return value
    return Defined(value) if isinstance(value, type) else Foreign(value)


def class_names(value: object) -> list[object] | None:
    names = value.get("classes") if isinstance(value, dict) else value
    return list(names) if isinstance(names, (list, tuple)) else None


def _registries() -> Iterator[LiveRegistry]:
    """Each module-level registry. Its table is read, as `Registry.get` would import modules and so change the run."""
    kinds = {
        generation: getattr(sys.modules.get(name), "Registry", ()) for generation, name in _REGISTRY_MODULES.items()
    }
    tables: dict[int, dict[str, Defined]] = {}
    for name, module in list(sys.modules.items()):
        # Lazy modules import on any attribute access, `__dict__` and `__class__` included.
        variables = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        for variable, value in list(variables.items()):
            for generation, kind in kinds.items():
                if issubclass(type(value), kind):
                    if id(value) not in tables:
                        tables[id(value)] = {key: Defined(entry) for key, entry in value.module_dict.items()}
                    yield LiveRegistry(generation, name.partition(".")[0], variable, tables[id(value)])
