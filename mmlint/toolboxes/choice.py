"""The toolboxes, and which one a config is for."""

from __future__ import annotations

from collections import Counter

from mmlint.catalog.snapshot import registers
from mmlint.catalog.versions import version_key
from mmlint.config import Config, Node
from mmlint.config.bases import OPENMMLAB_PACKAGES
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.project import Project, Script
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.known import all_toolboxes, toolbox_of
from mmlint.toolboxes.reading.notes import custom_imports
from mmlint.toolboxes.record import Toolbox
from mmlint.wording import is_typo

_DISTRIBUTIONS = {"mmsegmentation": "mmseg", "mmdetection": "mmdet", "mmclassification": "mmcls"}
_TELLING_KEYS = ("pipeline", "train", "dataset", "backbone", "neck")


def named_toolbox(framework: str) -> tuple[Toolbox | None, str | None, str | None]:
    """For a record's name or `package==release`: the record, the package and the release."""
    name, _, release = map(str.strip, framework.partition("=="))
    if not release:
        return all_toolboxes().get(framework) if framework else None, None, None
    package, number = _DISTRIBUTIONS.get(name, name), version_key(release)
    records = [record for generation in (1, 2) if (record := toolbox_of(package, generation))]
    # A record's name ends in the major number that it starts at.
    started = [record for record in records if number and int(record.name.partition("-")[2] or 1) <= number[0]]
    return (started[-1] if started else records[0] if records and number else None), package, release


def choose_toolbox(
    config: Config, framework: str | None, project: Project, script: Script | None
) -> tuple[Toolbox, str]:
    """The record, and the package whose registries the run uses; that is empty if it is not known."""
    generation, root = config.generation, config.root
    scope = root["default_scope"].text if generation == 2 else None
    if scope and not toolbox_of(scope, generation):
        # A scope that is a toolbox's name but for a slip is a mistake, which the reader of that toolbox reports.
        meant = _by_types(root, generation) or _by_looks(root, generation)
        scope = meant if meant and is_typo(scope, meant) else scope
    record, named, _ = named_toolbox(framework or "")
    if record:
        own_scope = scope and not toolbox_of(scope, generation) and project.environment.package_dir(scope)
        return record, scope if scope and (own_scope or scope in record.packages) else named or record.packages[0]
    package = scope or _by_project(config, project, script) or ""
    generic = MMCV if generation == 1 else MMENGINE
    if not package:
        return generic, package
    own = toolbox_of(package, generation)
    return own or toolbox_of(_extended_by(package, config, project), generation) or generic, package


def _by_project(config: Config, project: Project, script: Script | None) -> str | None:
    generation, root = config.generation, config.root
    if told := _by_telltales(root, generation):
        return told
    imported = [name for name in (script.packages if script else ()) if name in OPENMMLAB_PACKAGES]
    recorded = {name: record for name in imported if (record := toolbox_of(name, generation))}
    # A toolbox on top of another trains that one's models too.
    on_top = next((name for name in recorded if recorded[name].builds_on), None)
    by_types = _by_types(root, generation)
    if on_top and by_types in (None, recorded[on_top].builds_on):
        return on_top
    inherited = (name for name in config.unseen_bases.values() if toolbox_of(name, generation))
    if by_types or (by_types := next(inherited, None)):
        return by_types
    # Without a stock model, the script and the checkout say more than the looks of the config.
    nearby = list(recorded) or [name for name in _packages(generation) if project.has_checkout_of(name)]
    looks = _by_looks(root, generation, lenient=bool(nearby))
    if len(nearby) == 1:
        return nearby[0]
    return imported[0] if imported and not nearby else looks


def _by_telltales(root: Node, generation: int) -> str | None:
    records = [record for record in _packages(generation).values() if record.telltales]
    types = {root["model"]["type"].text, *_types_in(root["data"]["train"])} if records else set()
    return next((record.packages[0] for record in records if types.intersection(record.telltales)), None)


@shared
def _types_in(node: Node) -> list[str | None]:
    return [part["type"].text for part in node.dicts()]


def _extended_by(package: str, config: Config, project: Project) -> str:
    """The toolbox whose datasets a package with registries of its own uses."""
    catalog = project.catalog(package, config.generation, custom_imports(config))
    dataset = Component(config.root["train_dataloader"]["dataset"], "dataset", catalog)
    for node in dataset.node.dicts():
        info = dataset.beside(node, "dataset").info if "pipeline" in node.data else None
        homes = (ancestor.package for ancestor in (info.mro if info else ()))
        if home := next((name for name in homes if toolbox_of(name, config.generation)), None):
            return home
    return ""


def _by_types(root: Node, generation: int) -> str | None:
    """The toolbox that defines the model."""
    model = root["model"]
    kind = model["type"].text or ""
    prefix = model["_scope_"].text or kind.partition(".")[0]
    if toolbox_of(prefix, generation):
        return prefix
    # mmcv 1.x has no scope to show that a part belongs to a toolbox on top of the model's.
    parts = [node["type"].text for node in (*model.children(), root["data"]["train"]) if node.is_dict]
    for homes in (_homes(name, generation) for name in (kind, *parts) if generation == 1):
        if len(homes) == 1 and _packages(generation)[homes[0]].builds_on:
            return homes[0]
    return next(iter(_homes(kind, generation)), None)


def _by_looks(root: Node, generation: int, *, lenient: bool = False) -> str | None:
    parts = (node for key in ("model", "data", "train_dataloader") for node in root[key].dicts())
    names = {node["type"].text for node in parts if node.name in _TELLING_KEYS or node.name.endswith("head")}
    homes = [_homes(name, generation) for name in names if name]
    # A typo or a class of the user's is a name or two; another toolbox brings many.
    if homes.count([]) > 2 and root["custom_imports"].unset and not lenient:
        return None
    records = [record for record in all_toolboxes().values() if record.generation == generation]
    for record in reversed(records):
        if any(root["model"][key].given for key in record.model_keys):
            return record.packages[0]
    votes = Counter(package for found in homes for package in found)
    return max((record.packages[0] for record in records), key=votes.__getitem__) if votes else None


@shared
def _homes(name: str | None, generation: int) -> list[str]:
    bare = name and name.rpartition(".")[2]
    return [package for package in _packages(generation) if bare and registers(package, generation, bare)]


@shared
def _packages(generation: int) -> dict[str, Toolbox]:
    records = (record for record in all_toolboxes().values() if record.generation == generation)
    return {package: record for record in records for package in record.packages}
