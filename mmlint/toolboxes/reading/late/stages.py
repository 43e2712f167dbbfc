"""Hooks that change a run on its way, the phases of a workflow, and what wrappers ask of their datasets."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Iterator

from mmlint.catalog import Catalog
from mmlint.catalog.interpreter import read_source
from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Shape
from mmlint.experiment.schedule import Schedule, Switch
from mmlint.experiment.sources.base import Role, Source
from mmlint.experiment.stages import DecayFactors, LossPhase, Reliance, Stages
from mmlint.records import replace
from mmlint.toolboxes.behaviour import datasets, hooks, transforms
from mmlint.toolboxes.behaviour.changes import is_published
from mmlint.toolboxes.behaviour.shapes import DICT, DICTS, optional

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_PHASES = Shape(
    "a 'train' phase, with at most one other",
    lambda node: not node.length or (node.length < 3 and any(phase[0].text == "train" for phase in node.children())),
)
_SECOND_IS_VAL = Shape(
    "one 'train' phase, or that and a 'val' phase",
    lambda node: node.length != 2 or any(phase[0].text == "val" for phase in node.children()),
)
_READS_SAVING = b"\n    meta.update(cfg.checkpoint_config.meta)"
_INSISTS_ON_VAL = b"assert 'val' in"
_COPIES_PIPELINE = rb"(?m)val_dataset\.pipeline = cfg\.data\.train\.(pipeline\s*$|get\()"
_LOOKS_INSIDE = b"'pipeline', cfg.data.train.dataset.get('pipeline'))"


def read_stages(reader: Reader, schedule: Schedule | None) -> tuple[Stages, list[Switch]]:
    if reader.toolbox.generation == 1 and not reader.testing and reader.config["checkpoint_config"].unset:
        reader.expects(
            DICT, *([reader.config["checkpoint_config"]] if _READS_SAVING in (_script_source(reader) or b"") else [])
        )
    later: list[Source] = []
    reliances, switches = list(_of_wrappers(reader)), []
    for hook in reader.acting_hooks if schedule else ():
        switch = schedule and _switch(reader, hook, schedule)
        switches += [switch] if switch else []
        if schedule and switch and switch.at is not None:
            when = schedule.after(switch.at)
            if hook in hooks.ENDS_MIXING:
                reliances += _of_mixing_hook(reader, hook, when)
            else:
                later += _switched(reader, hook, when, reliances)
    phase = _loss_phase(reader, reliances, later) if schedule and reader.toolbox.generation == 1 else None
    return Stages(later, reliances, phase, _decay_factors(reader) if schedule else None), switches


def _outermost(reader: Reader, role: Role) -> Component:
    config = reader.config
    old = reader.toolbox.generation == 1
    return reader.component(
        config["data"][role.value] if old else config[f"{role.value}_dataloader"]["dataset"], "dataset"
    )


def _lacks(part: Component, method: str) -> bool:
    """Bases out of sight are torch's, which have none of the methods in question."""
    if part.info is None or not (is_published(part.info) or part.info.lineage_complete):
        return False
    return not any(ancestor.methods & {method, "__getattr__"} for ancestor in part.info.mro)


def _of_wrappers(reader: Reader) -> Iterator[Reliance]:
    for wrapper, inner, *_ in (wrapper for split in (reader.train, reader.val) if split for wrapper in split.wrappers):
        dataset = wrapper.beside(inner, "dataset")
        if wrapper in datasets.BALANCES and dataset in datasets.WITHOUT_CATEGORIES:
            outcome = "NotImplementedError: the dataset must implement `get_cat_ids`"
            lacks = f"the classes of each image, which `{dataset.name}` does not give"
            yield Reliance(
                wrapper.node["type"], f"`{wrapper.name}`", inner["type"], lacks, outcome, "remove the wrapper"
            )
    if (
        reader.toolbox.generation == 1
        and reader.runs_as_usual()
        and reader.val
        and reader.config["evaluation"]["metric"].length != 0
    ):
        outer = _outermost(reader, reader.scored)
        if outer in datasets.CANNOT_SCORE:
            outcome = "AttributeError or NotImplementedError, for `evaluate`"
            lacks = f"a dataset that can score itself, which `{outer.name}` cannot"
            yield Reliance(outer.node["type"], "the evaluation", outer.node, lacks, outcome, "remove the wrapper")


def _switch(reader: Reader, hook: Component, schedule: Schedule) -> Switch | None:
    epochs, old = schedule.total if schedule.by_epoch else 1, reader.toolbox.generation == 1
    if hook in hooks.ENDS_MIXING and (last := hook["num_last_epochs"].integer) is not None:
        setting, at = hook["num_last_epochs"], epochs - last - 1
    elif hook in hooks.SWITCHES_PIPELINE and hook["switch_epoch"].integer is not None:
        setting, at = hook["switch_epoch"], hook["switch_epoch"].data
    else:
        return None
    begun = schedule.start if schedule.by_epoch else 0
    if not old and reader.toolbox.switches_catch_up:
        at = max(at, begun)
    return Switch(hook, setting, at if begun <= at < epochs and (schedule.by_epoch or not old) else None)


def _of_mixing_hook(reader: Reader, hook: Component, when: str) -> Iterator[Reliance]:
    dataset, model, who = _outermost(reader, Role.TRAIN), reader.model, f"`{hook.name}`"
    if _lacks(dataset, "update_skip_type_keys"):
        outcome = f"AttributeError: '{dataset.name}' object has no attribute 'update_skip_type_keys', {when}"
        lacks = f"a `{datasets.MIX}` around the train set"
        yield Reliance(hook.node["type"], who, dataset.node["type"], lacks, outcome, "remove the hook")
    elif model and model.stock and model.node["bbox_head"].unset and model.node["roi_head"].given:
        outcome = f"AttributeError: '{model.name}' object has no attribute 'bbox_head', {when}"
        yield Reliance(hook.node["type"], who, model.node["type"], "a one-stage detector", outcome, "remove the hook")


def _switched(reader: Reader, hook: Component, when: str, reliances: list[Reliance]) -> list[Source]:
    dataset, node = _outermost(reader, Role.TRAIN), hook.node["switch_pipeline"]
    reader.expects(optional(DICTS), node)
    steps = reader.steps_in(hook, "switch_pipeline")
    if dataset in datasets.WRAPPERS:
        if dataset.stock and dataset not in datasets.HAS_OWN_PIPELINE:
            lacks = f"a train set with a pipeline of its own, which `{dataset.name}` is not"
            outcome, help = "training finishes with the first pipeline", "remove the wrapper, or the hook"
            user = hook.node["type"]
            reliances.append(Reliance(user, f"`{hook.name}`", dataset.node["type"], lacks, outcome, help, fails=False))
        return []
    pipeline = replace(transforms.make_pipeline(node, steps, ()), starts=when)
    return [replace(source, pipeline=pipeline, scanner=None) for source in reader.train.sources] if reader.train else []


def _script_source(reader: Reader) -> bytes | None:
    script = reader.invocation.script
    return (
        None if script and not script.path else _source(reader.catalog, reader.toolbox_package, script and script.path)
    )


@shared
def _source(catalog: Catalog, package: str, script: str | None) -> bytes | None:
    folder = catalog.folder_of(package)
    path = script or (folder and os.path.join(folder, ".mim", "tools", "train.py"))
    return read_source(path) if path else None


def _loss_phase(reader: Reader, reliances: list[Reliance], later: list[Source]) -> LossPhase | None:
    """The script gives a second phase the validation files with the training pipeline and the training loader."""
    workflow, train, val = reader.config["workflow"], reader.train, reader.val
    source = _script_source(reader)
    stock = reader.invocation.script is None and bool(reader.toolbox.packages)
    if not (stock or (source and re.search(_COPIES_PIPELINE, source))) or train is None:
        return None
    reader.expects(_PHASES, workflow)
    if source and _INSISTS_ON_VAL in source:
        reader.expects(_SECOND_IS_VAL, workflow)
    if workflow.length != 2:
        return None
    outer, inside = _outermost(reader, Role.TRAIN), reader.toolbox.scripts.looks_inside_wrapper
    inside = inside if source is None else _LOOKS_INSIDE in source
    needed = outer.node["dataset" if inside else "pipeline"]
    if needed.absent:
        certain = source is not None or not inside
        outcome = f"AttributeError: 'ConfigDict' object has no attribute '{needed.name}'"
        outcome += "" if certain else ", in the script of the last releases"
        who = "the 'val' phase" if workflow[1][0].text == "val" else "the second phase"
        help = f"remove {who}; `evaluation` validates without it"
        reliances.append(Reliance(workflow, who, outer.node, f"`{needed.path}`", outcome, help, certain))
        return None
    if val is None or val.wrappers or workflow[1][0].text != "val":
        return None
    if outer.node["pipeline"].given and train.wrappers and train.sources:
        steps = train.sources[0].pipeline.outer_steps
        pipeline = replace(transforms.make_pipeline(outer.node["pipeline"], steps, ()), starts="in the 'val' phase")
        later += [replace(part, role=Role.TRAIN, pipeline=pipeline, scanner=None) for part in val.sources]
    return LossPhase(workflow, replace(val, loader=train.loader), needs_a_batch=not train.loader.by_epoch)


def _decay_factors(reader: Reader) -> DecayFactors | None:
    old = reader.toolbox.generation == 1
    owner: Node = reader.config["optimizer" if old else "optim_wrapper"]
    optimizer, settings = reader.part_at(*(owner if old else owner["optimizer"]).key), owner["paramwise_cfg"]
    if optimizer is None or settings.unset:
        return None
    reader.expects(DICT, settings, settings["custom_keys"], *settings["custom_keys"].children())
    factors = [
        *(settings[name] for name in hooks.DECAY_FACTORS),
        *(entry["decay_mult"] for entry in settings["custom_keys"].children()),
    ]
    return DecayFactors(optimizer, optimizer.node["weight_decay"], [factor for factor in factors if factor.written])
