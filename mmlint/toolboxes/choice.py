"""The toolboxes, and which one a config is for."""

from __future__ import annotations

import importlib
import os
from collections import Counter

from mmlint.catalog import toolboxes_defining
from mmlint.config import Config, Node
from mmlint.toolboxes import known
from mmlint.toolboxes.generations import MMCV, MMENGINE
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
_TELLING_KEYS = ("pipeline", "train", "dataset", "backbone", "neck")
_UNKNOWN_PACKAGE = "a toolbox"


def choose_toolbox(config: Config, framework: str | None) -> tuple[Toolbox, str]:
    """The record, and the package whose registries the run uses."""
    generation, scope = config.generation, config.root["default_scope"].text
    if framework:
        record = TOOLBOXES[framework]
        return record, scope if scope in record.packages else record.packages[0]
    if scope and (scope, generation) not in _BY_PACKAGE:
        # A scope that is a toolbox's name but for a slip is a mistake, which the reader of that toolbox reports.
        meant = _by_types(config.root, generation)
        scope = meant if meant and is_typo(scope, meant) else scope
    package = scope if generation == 2 and scope else _by_types(config.root, generation) or _UNKNOWN_PACKAGE
    return _BY_PACKAGE.get((package, generation), MMCV if generation == 1 else MMENGINE), package


def _by_types(root: Node, generation: int) -> str | None:
    """The toolbox that defines the model, or failing that the one that the config looks like."""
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
    return next(iter(_homes(kind, generation)), None) or _by_looks(root, generation)


def _by_looks(root: Node, generation: int) -> str | None:
    parts = (node for key in ("model", "data", "train_dataloader") for node in root[key].dicts())
    names = {node["type"].text for node in parts if node.name in _TELLING_KEYS or node.name.endswith("head")}
    homes = [_homes(name, generation) for name in names if name]
    # A typo or a class of the user's is a name or two; another toolbox brings many.
    if homes.count([]) > 2 and root["custom_imports"].unset:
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
