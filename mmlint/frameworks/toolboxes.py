"""The adapters, and which one a config needs."""

from __future__ import annotations

from collections import Counter

from mmlint.catalog import toolboxes_defining
from mmlint.config import Config, Node
from mmlint.frameworks.adapter import Adapter
from mmlint.frameworks.classification import Mmcls0, Mmpretrain1
from mmlint.frameworks.detection import Mmdet2, Mmdet3, Mmrotate0, Mmrotate1, Mmyolo
from mmlint.frameworks.mmcv_run import MmcvAdapter
from mmlint.frameworks.mmengine_run import MmengineAdapter
from mmlint.frameworks.points import Mmdet3d
from mmlint.frameworks.segmentation import Mmseg0, Mmseg1
from mmlint.wording import is_typo

_BY_PACKAGE: dict[tuple[str, int], type[Adapter]] = {
    ("mmcls", 1): Mmcls0,
    ("mmpretrain", 2): Mmpretrain1,
    ("mmcls", 2): Mmpretrain1,
    ("mmseg", 1): Mmseg0,
    ("mmseg", 2): Mmseg1,
    ("mmdet", 1): Mmdet2,
    ("mmdet", 2): Mmdet3,
    ("mmyolo", 2): Mmyolo,
    ("mmrotate", 1): Mmrotate0,
    ("mmrotate", 2): Mmrotate1,
    ("mmdet3d", 2): Mmdet3d,
}
ADAPTERS = {adapter.name: adapter for adapter in _BY_PACKAGE.values()}
_SHAPES = {"decode_head": "mmseg", "bbox_head": "mmdet", "roi_head": "mmdet", "panoptic_head": "mmdet"}
_TELLING_KEYS = ("pipeline", "train", "dataset", "backbone", "neck")
_UNKNOWN_PACKAGE = "a toolbox"


def choose_adapter(config: Config, framework: str | None) -> tuple[type[Adapter], str]:
    """The adapter, and the package whose registries the run uses."""
    generation, scope = config.generation, config.root["default_scope"].text
    if framework:
        packages = [package for (package, _), adapter in _BY_PACKAGE.items() if adapter is ADAPTERS[framework]]
        return ADAPTERS[framework], scope if scope in packages else packages[0]
    if scope and (scope, generation) not in _BY_PACKAGE:
        # A scope that is a toolbox's name but for a slip is a mistake, which the adapter of that toolbox reports.
        meant = _by_types(config.root, generation)
        scope = meant if meant and is_typo(scope, meant) else scope
    package = scope if generation == 2 and scope else _by_types(config.root, generation) or _UNKNOWN_PACKAGE
    return _BY_PACKAGE.get((package, generation), MmcvAdapter if generation == 1 else MmengineAdapter), package


def _by_types(root: Node, generation: int) -> str | None:
    """The toolbox that defines the model, or failing that the one that the config looks like."""
    model = root["model"]
    kind = model["type"].text or ""
    prefix = model["_scope_"].text or kind.partition(".")[0]
    if (prefix, generation) in _BY_PACKAGE:
        return prefix
    packages = [package for package, its in _BY_PACKAGE if its == generation]
    parts = [node["type"].text for node in model.children() if node.is_dict]
    if any(_definers(name, generation) == ["mmrotate"] for name in (kind, *parts, root["data"]["train"]["type"].text)):
        return "mmrotate"
    if definers := _definers(kind, generation):
        return min(definers, key=packages.index)
    return _by_looks(root, generation, packages)


def _by_looks(root: Node, generation: int, packages: list[str]) -> str | None:
    parts = (node for key in ("model", "data", "train_dataloader") for node in root[key].dicts())
    names = {node["type"].text for node in parts if node.name in _TELLING_KEYS or node.name.endswith("head")}
    definers = [_definers(name, generation) for name in names if name]
    # A typo or a class of the user's is a name or two; another toolbox brings many.
    if definers.count([]) > 2 and root["custom_imports"].unset:
        return None
    model = root["model"]
    for key, package in {**_SHAPES, "head": packages[0]}.items():
        if model[key].given:
            return package
    votes = Counter(package for found in definers for package in found)
    return max(packages, key=votes.__getitem__) if votes else None


def _definers(name: str | None, generation: int) -> list[str]:
    defined = toolboxes_defining(name.rpartition(".")[2]) if name else []
    return [package for package, its in defined if its == generation and (package, its) in _BY_PACKAGE]
