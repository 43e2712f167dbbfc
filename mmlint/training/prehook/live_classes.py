"""Holding the catalog, which is read from source, to the registries of the running process."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from types import ModuleType
from typing import Any, Iterator, Mapping

from mmlint.catalog import ClassInfo, vocabulary
from mmlint.catalog.interpreter import is_site_folder
from mmlint.catalog.summary import is_framework_name
from mmlint.config import Unknown
from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment
from mmlint.findings import KeyPath
from mmlint.training.guard.hook import HOOK_NAME

_REGISTRY_MODULES = {1: "mmcv.utils.registry", 2: "mmengine.registry.registry"}
_FOUNDATION = ("mmcv", "mmengine", "torch", "torchvision")


class LiveClasses:
    """Reads the registries' tables. `Registry.get` would import modules, and so change the run."""

    def __init__(self, generation: int) -> None:
        self._generation = generation
        self._tables: dict[tuple[str, str], Mapping[str, Any]] = {}
        self._own: dict[str, list[Any]] = defaultdict(list)
        seen = set()
        for package, variable, registry in _registries(generation):
            self._tables.setdefault((package, variable), registry.module_dict)
            if id(registry) not in seen:
                seen.add(id(registry))
                for name, entry in registry.module_dict.items():
                    self._own[name] += [] if _is_stock(entry) else [entry]

    def modules_to_read(self, run: Experiment, values: dict[str, Any]) -> tuple[str, ...]:
        """Those that define what the config names and that the script, rather than the config, may have imported."""
        entries = [entry for _, kind in _types(values) for entry in self._own_classes(kind)]
        entries += [
            self._registered(component) for component, _, _, _ in run.demands.built if self._is_misread(component)
        ]
        names = (_module_name(entry, run.context.root) for entry in entries if entry is not None)
        return tuple(dict.fromkeys(name for name in names if name and not name.startswith("mmlint.")))

    def hide_misread(self, run: Experiment, values: dict[str, Any]) -> None:
        """Make each `type` unknown whose real class is not the one that the catalog describes."""
        components = {component.node.key: component for component, _, _, _ in run.demands.built}
        misread = {key: part.name for key, part in components.items() if self._is_misread(part)}
        for key, kind in _types(values):
            own = self._own_classes(kind)
            name = str(getattr(kind, "__name__", kind))
            if own and not _describes(
                components[key].info if key in components else run.context.catalog.find("any", name), *own
            ):
                misread[key] = name
        for key, name in misread.items():
            # mmlint's own hook is made at run time too, and has nothing to check.
            if name != HOOK_NAME and isinstance(entry := _follow(values, key), dict):
                entry["type"] = Unknown(f"`{name}` is defined or changed as the script runs", computed=False)

    def _own_classes(self, kind: object) -> list[Any]:
        if isinstance(kind, str):
            return self._own.get(kind.rpartition(".")[2], [])
        return [kind] if isinstance(kind, type) and not _is_stock(kind) else []

    def _registered(self, component: Component) -> Any:
        prefix, _, name = (component.type_name or "").rpartition(".")
        core, words = ("mmcv", vocabulary.MMCV) if self._generation == 1 else ("mmengine", vocabulary.MMENGINE)
        packages = [prefix] if prefix else [component.scope or component.catalog.toolbox, core]
        variables = words.get(component.registry, ())
        tables = (self._tables.get((package, variable), {}) for package in packages for variable in variables)
        return next((table[name] for table in tables if name in table), None)

    def _is_misread(self, component: Component) -> bool:
        live, info = self._registered(component), component.info
        if live is None or info is None:
            return live is not None
        if _describes(info, live):
            return _names_changed(info, live)
        # mmengine fills a toolbox's registries on first use; until then a namesake in a parent registry answers.
        return _package(live) not in _FOUNDATION or getattr(live, "__name__", None) not in (info.name, component.name)


def _registries(generation: int) -> Iterator[tuple[str, str, Any]]:
    """Each module-level registry, with the package and the variable that hold it."""
    registry_class = getattr(sys.modules.get(_REGISTRY_MODULES[generation]), "Registry", None)
    if registry_class is None:
        return
    for name, module in list(sys.modules.items()):
        # Lazy modules import on any attribute access, `__dict__` and `__class__` included.
        if issubclass(type(module), ModuleType):
            for variable, value in list(object.__getattribute__(module, "__dict__").items()):
                if issubclass(type(value), registry_class):
                    yield name.partition(".")[0], variable, value


def _is_stock(entry: object) -> bool:
    """A plugin may be called `mmdet_extras`, but only a toolbox has a `version` module."""
    package = _package(entry)
    return package in _FOUNDATION or (is_framework_name(package) and f"{package}.version" in sys.modules)


def _package(entry: object) -> str:
    return str(getattr(entry, "__module__", "")).partition(".")[0]


def _source_file(entry: object) -> str | None:
    path = getattr(sys.modules.get(getattr(entry, "__module__", "")), "__file__", None)
    return os.path.abspath(path) if path else None


def _module_name(entry: Any, root: str) -> str | None:
    """As seen from the working directory, so that the script and the modules beside it can be read too."""
    path = _source_file(entry)
    if path is None:
        return None
    parts = os.path.splitext(path)[0][len(os.path.join(root, "")) :].split(os.sep)
    in_project = path.startswith(os.path.join(root, "")) and not any(map(is_site_folder, parts))
    if in_project and all(part.isidentifier() for part in parts):
        return ".".join(part for part in parts if part != "__init__")
    return None if entry.__module__ == "__main__" else str(entry.__module__)


def _describes(info: ClassInfo | None, *entries: Any) -> bool:
    if info is None or info.span is None:
        return False
    read = (os.path.realpath(info.span.path), info.name)
    return all(
        (os.path.realpath(_source_file(entry) or ""), getattr(entry, "__qualname__", None)) == read for entry in entries
    )


def _names_changed(info: ClassInfo, live: object) -> bool:
    """Scripts often assign to `CocoDataset.CLASSES` or to `METAINFO`."""
    for attribute in ("CLASSES", "METAINFO"):
        constant = info.attribute(attribute)
        if constant and constant.known and _class_names(constant.value) != _class_names(getattr(live, attribute, None)):
            return True
    return False


def _class_names(value: object) -> list[object] | None:
    names = value.get("classes") if isinstance(value, dict) else value
    return list(names) if isinstance(names, (list, tuple)) else None


def _types(value: object, key: KeyPath = ()) -> Iterator[tuple[KeyPath, object]]:
    if isinstance(value, dict):
        if "type" in value:
            yield key, value["type"]
        for name, entry in value.items():
            yield from _types(entry, (*key, name))
    elif isinstance(value, (list, tuple)):
        for index, entry in enumerate(value):
            yield from _types(entry, (*key, index))


def _follow(value: Any, key: KeyPath) -> object:
    try:
        for part in key:
            value = value[part]
    except (LookupError, TypeError):
        return None  # a part that its class supplies by default
    return value
