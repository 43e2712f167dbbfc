"""The toolboxes, and which one a config is for."""

from __future__ import annotations

import importlib
import os
from collections import Counter

from mmlint.catalog import toolboxes_defining
from mmlint.catalog.versions import version_key
from mmlint.config import Config, Node
from mmlint.config.bases import OPENMMLAB_PACKAGES
from mmlint.experiment.components import Component
from mmlint.project import Project, Script
from mmlint.toolboxes import known
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.notes import custom_imports
from mmlint.toolboxes.record import Toolbox
from mmlint.wording import is_typo


def _find_records() -> dict[str, Toolbox]:
    files = sorted(name for name in os.listdir(known.__path__[0]) if name.endswith(".py") and name[0].isalpha())
    modules = (importlib.import_module(f"{known.__name__}.{name[:-3]}") for name in files)
    records = [value for module in modules for value in vars(module).values() if isinstance(value, Toolbox)]
    # Of two that have a class of one name, the one that the other builds on is meant.
    return {record.name: record for record in sorted(records, key=lambda r: bool(r.builds_on)) if record.packages}


TOOLBOXES = _find_records()
_BY_PACKAGE = {(package, record.generation): record for record in TOOLBOXES.values() for package in record.packages}
_DISTRIBUTIONS = {"mmsegmentation": "mmseg", "mmdetection": "mmdet", "mmclassification": "mmcls"}
_TELLING_KEYS = ("pipeline", "train", "dataset", "backbone", "neck")


def named_toolbox(framework: str) -> tuple[Toolbox | None, str | None, str | None]:
    """For a record's name or `package==release`: the record, the package and the release."""
    name, _, release = (part.strip() for part in framework.partition("=="))
    if not release:
        return TOOLBOXES.get(framework), None, None
    package, number = _DISTRIBUTIONS.get(name, name), version_key(release)
    records = [_BY_PACKAGE[package, generation] for generation in (1, 2) if (package, generation) in _BY_PACKAGE]
    # A record's name ends in the major number that it starts at.
    started = [record for record in records if number and int(record.name.partition("-")[2] or 1) <= number[0]]
    return (started[-1] if started else records[0] if records and number else None), package, release


def choose_toolbox(
    config: Config, framework: str | None, project: Project, script: Script | None
) -> tuple[Toolbox, str]:
    """The record, and the package whose registries the run uses; that is empty if it is not known."""
    generation, root = config.generation, config.root
    scope = root["default_scope"].text if generation == 2 else None
    if scope and (scope, generation) not in _BY_PACKAGE:
        # A scope that is a toolbox's name but for a slip is a mistake, which the reader of that toolbox reports.
        meant = _by_types(root, generation) or _by_looks(root, generation)
        scope = meant if meant and is_typo(scope, meant) else scope
    record, named, _ = named_toolbox(framework or "")
    if record:
        own_scope = scope and (scope, generation) not in _BY_PACKAGE and project.environment.package_dir(scope)
        return record, scope if scope and (own_scope or scope in record.packages) else named or record.packages[0]
    package = scope or _by_project(config, project, script) or ""
    generic = MMCV if generation == 1 else MMENGINE
    if (package, generation) in _BY_PACKAGE or not package:
        return _BY_PACKAGE.get((package, generation), generic), package
    return _BY_PACKAGE.get((_extended_by(package, config, project), generation), generic), package


def _by_project(config: Config, project: Project, script: Script | None) -> str | None:
    generation, root = config.generation, config.root
    if told := _by_telltales(root, generation):
        return told
    imported = [name for name in (script.packages if script else ()) if name in OPENMMLAB_PACKAGES]
    recorded = [name for name in imported if (name, generation) in _BY_PACKAGE]
    # A toolbox on top of another trains that one's models too.
    on_top = next((name for name in recorded if _BY_PACKAGE[name, generation].builds_on), None)
    by_types = _by_types(root, generation)
    if on_top and by_types in (None, _BY_PACKAGE[on_top, generation].builds_on):
        return on_top
    inherited = (name for name in config.unseen_bases.values() if (name, generation) in _BY_PACKAGE)
    if by_types or (by_types := next(inherited, None)):
        return by_types
    # Without a stock model, the script and the checkout say more than the looks of the config.
    packages = [package for package, its in _BY_PACKAGE if its == generation]
    nearby = recorded or [name for name in packages if project.has_checkout_of(name)]
    looks = _by_looks(root, generation, lenient=bool(nearby))
    if len(nearby) == 1:
        return nearby[0]
    return imported[0] if imported and not nearby else looks


def _by_telltales(root: Node, generation: int) -> str | None:
    records = [record for record in TOOLBOXES.values() if record.telltales and record.generation == generation]
    parts = (root["model"], *root["data"]["train"].dicts()) if records else ()
    types = {node["type"].text for node in parts}
    return next((record.packages[0] for record in records if types.intersection(record.telltales)), None)


def _extended_by(package: str, config: Config, project: Project) -> str:
    """The toolbox whose datasets a package with registries of its own uses."""
    catalog = project.catalog(package, config.generation, custom_imports(config))
    dataset = Component(config.root["train_dataloader"]["dataset"], "dataset", catalog)
    for node in dataset.node.dicts():
        info = dataset.beside(node, "dataset").info if "pipeline" in node.data else None
        homes = (ancestor.package for ancestor in (info.mro if info else ()))
        if home := next((name for name in homes if (name, config.generation) in _BY_PACKAGE), None):
            return home
    return ""


def _by_types(root: Node, generation: int) -> str | None:
    """The toolbox that defines the model."""
    model = root["model"]
    kind = model["type"].text or ""
    prefix = model["_scope_"].text or kind.partition(".")[0]
    if (prefix, generation) in _BY_PACKAGE:
        return prefix
    # mmcv 1.x has no scope to show that a part belongs to a toolbox on top of the model's.
    parts = [node["type"].text for node in (*model.children(), root["data"]["train"]) if node.is_dict]
    for homes in (_homes(name, generation) for name in (kind, *parts) if generation == 1):
        if len(homes) == 1 and _BY_PACKAGE[homes[0], generation].builds_on:
            return homes[0]
    return next(iter(_homes(kind, generation)), None)


def _by_looks(root: Node, generation: int, *, lenient: bool = False) -> str | None:
    parts = (node for key in ("model", "data", "train_dataloader") for node in root[key].dicts())
    names = {node["type"].text for node in parts if node.name in _TELLING_KEYS or node.name.endswith("head")}
    homes = [_homes(name, generation) for name in names if name]
    # A typo or a class of the user's is a name or two; another toolbox brings many.
    if homes.count([]) > 2 and root["custom_imports"].unset and not lenient:
        return None
    records = [record for record in TOOLBOXES.values() if record.generation == generation]
    for record in reversed(records):
        if any(root["model"][key].given for key in record.model_keys):
            return record.packages[0]
    votes = Counter(package for found in homes for package in found)
    return max((record.packages[0] for record in records), key=votes.__getitem__) if votes else None


def _homes(name: str | None, generation: int) -> list[str]:
    defined = toolboxes_defining(name.rpartition(".")[2]) if name else []
    return [package for package, its in _BY_PACKAGE if its == generation and (package, its) in defined]
