"""Holding the catalog, which is read from source, to the registries of the running process."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Any, Iterable, Iterator, Mapping

from mmlint.catalog import ClassInfo, vocabulary
from mmlint.catalog.interpreter import is_site_folder
from mmlint.catalog.summary import is_framework_name
from mmlint.config import Unknown
from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment
from mmlint.findings import KeyPath
from mmlint.training.guard.hook import HOOK_NAME
from mmlint.training.prehook.observation import Defined, LiveRegistry, class_names

_FOUNDATION = ("mmcv", "mmengine", "torch", "torchvision")


class LiveClasses:
    def __init__(self, generation: int, registries: Iterable[LiveRegistry], values: dict[str, Any]) -> None:
        """`values` is the config as it was observed."""
        self._generation = generation
        self._tables: dict[tuple[str, str], Mapping[str, Defined]] = {}
        self._own: dict[str, list[Defined]] = defaultdict(list)
        seen = set()
        for _, package, variable, entries in (entry for entry in registries if entry.generation == generation):
            self._tables.setdefault((package, variable), entries)
            if id(entries) not in seen:
                seen.add(id(entries))
                for name, entry in entries.items():
                    self._own[name] += [] if _is_stock(entry) else [entry]
        classes = (kind for _, kind in _types(values) if isinstance(kind, Defined))
        self._given = {f"{kind.module}.{kind.qualified_name}": kind for kind in classes}
        """The classes that stand in the config themselves."""

    def modules_to_read(self, run: Experiment, values: dict[str, Any]) -> tuple[str, ...]:
        """Those that define what the config names and that the script, rather than the config, may have imported."""
        entries: list[Defined | None] = [entry for _, kind in _types(values) for entry in self._own_classes(kind)]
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
            name = self._given[kind].name if isinstance(kind, str) and kind in self._given else str(kind)
            if own and not _describes(
                components[key].info if key in components else run.context.catalog.find("any", name), *own
            ):
                misread[key] = name
        for key, name in misread.items():
            # mmlint's own hook is made at run time too, and has nothing to check.
            if name != HOOK_NAME and isinstance(entry := _follow(values, key), dict):
                entry["type"] = Unknown(f"`{name}` is defined or changed as the script runs", computed=False)

    def _own_classes(self, kind: object) -> list[Defined]:
        if not isinstance(kind, str):
            return []
        if kind in self._given:
            return [] if _is_stock(self._given[kind]) else [self._given[kind]]
        return self._own.get(kind.rpartition(".")[2], [])

    def _registered(self, component: Component) -> Defined | None:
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
        return live.package not in _FOUNDATION or live.name not in (info.name, component.name)


def _is_stock(entry: Defined) -> bool:
    """A plugin may be called `mmdet_extras`, but only a toolbox has a `version` module."""
    return entry.package in _FOUNDATION or (is_framework_name(entry.package) and entry.in_release)


def _module_name(entry: Defined, root: str) -> str | None:
    """As seen from the working directory, so that the script and the modules beside it can be read too."""
    path = entry.file
    if path is None:
        return None
    parts = os.path.splitext(path)[0][len(os.path.join(root, "")) :].split(os.sep)
    in_project = path.startswith(os.path.join(root, "")) and not any(map(is_site_folder, parts))
    if in_project and all(part.isidentifier() for part in parts):
        return ".".join(part for part in parts if part != "__init__")
    return None if entry.module == "__main__" else entry.module


def _describes(info: ClassInfo | None, *entries: Defined) -> bool:
    if info is None or info.span is None:
        return False
    read = (os.path.realpath(info.span.path), info.name)
    return all((os.path.realpath(entry.file or ""), entry.qualified_name) == read for entry in entries)


def _names_changed(info: ClassInfo, live: Defined) -> bool:
    """Scripts often assign to `CocoDataset.CLASSES` or to `METAINFO`."""
    constants = ((info.attribute(attribute), names) for attribute, names in live.class_names.items())
    return any(constant and constant.known and class_names(constant.value) != names for constant, names in constants)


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
