"""Which checkpoints a run loads, whether it resumes, and what its model calls its weights."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Iterator, Sequence

from mmlint.catalog.interpreter import matching
from mmlint.config import Node
from mmlint.datasets.facts import Problem
from mmlint.experiment.components import Component
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.sources.base import DataPath
from mmlint.experiment.weights import Checkpoint, ClassLayer, Layout, Purpose, Resuming, WeightUse
from mmlint.toolboxes.behaviour import hooks, models
from mmlint.toolboxes.behaviour.layers import LAST_LAYERS, PLAIN_LAST_LAYER, TRUNKS, WHOLE_MODEL, renames_weights

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_PROGRESS = ("meta.epoch", "meta.iter")


def read_weights(reader: Reader, spaces: Sequence[LabelSpace]) -> tuple[list[Checkpoint], WeightUse]:
    config, old = reader.config, reader.toolbox.generation == 1
    if reader.testing:
        use = WeightUse(_layout(reader, spaces), writes_names=_writes_names(reader))
        return list(_local(reader, config["load_from"], Purpose.TEST)), use
    switch, named = (config["auto_resume"], config["resume_from"]) if old else (config["resume"], config["load_from"])
    searched = None
    if switch.on and named.off and reader.runs_as_usual():
        named, searched = _latest(reader, switch)
    resumes = named.on and (old or switch.on)
    checkpoints = list(_local(reader, named, Purpose.RESUME) if resumes else _local(reader, config["load_from"]))
    for init in (part for part in reader.parts_from("initializer") if part in models.PRETRAINED):
        owner = init.beside(config.follow(init.node.key[: init.node.key.index("init_cfg")]))
        found = _local(reader, init["checkpoint"])
        checkpoints += (checkpoint._replace(prefix=init.node["prefix"], into=owner) for checkpoint in found)
    resuming = _resuming(reader, named if old and resumes else switch, searched) if resumes or searched else None
    layout = _layout(reader, spaces) if checkpoints else Layout()
    return checkpoints, WeightUse(layout, resuming if reader.runs_as_usual() else None, _overwritten(reader, switch))


def _writes_names(reader: Reader) -> bool:
    flags, stock = reader.invocation.flags, reader.invocation.script is None
    writes = bool(flags.get("--out")) and "none" not in (flags.get("--out-items") or ())
    return stock and writes and reader.toolbox.scripts.out_has_names


def resumed_at(reader: Reader, checkpoints: Sequence[Checkpoint], by_epoch: bool) -> int:
    for checkpoint in checkpoints:
        if checkpoint.purpose is Purpose.RESUME and reader.scanner:
            saved = reader.scanner.checkpoint(checkpoint.file.path)
            return 0 if isinstance(saved, Problem) else (saved.epoch if by_epoch else saved.iteration) or 0
    return 0


def _local(reader: Reader, node: Node, purpose: Purpose = Purpose.START) -> Iterator[Checkpoint]:
    if node.on and reader.path(node):
        path = os.path.abspath(os.path.join(reader.root, os.path.expanduser(node.data)))
        yield Checkpoint(DataPath(path, node), purpose=purpose)
    elif node.text:
        reader.skip("checkpoints", "they are downloaded")


def _latest(reader: Reader, switch: Node) -> tuple[Node, str | None]:
    """The checkpoint that the run finds in its folder; failing that, the folder."""
    name = os.path.splitext(os.path.basename(reader.loaded.path))[0]
    folder = reader.path(reader.config["work_dir"].defaulting_to(None))
    nothing = Node(None, switch.key, reader.config.owner(switch))
    if folder is None or reader.scanner is None:
        return nothing, None
    path = folder.path if folder.node.on else os.path.join(reader.root, "work_dirs", name)
    if reader.toolbox.generation == 1:
        found = os.path.join(path, "latest.pth") if os.path.exists(os.path.join(path, "latest.pth")) else None
        if found is None and matching(path, "*.pth"):
            return nothing, None
    else:
        lines = reader.scanner.text_lines(os.path.join(path, "last_checkpoint"))
        found = None if isinstance(lines, Problem) else "\n".join(lines.lines).strip()
    return (nothing.defaulting_to(found, switch.span), None) if found else (nothing, path)


def _before_the_script(reader: Reader, node: Node) -> Node:
    """A running script's config has lost the value that it replaced, but for its trace."""
    written = reader.written.follow(node.key)
    if reader.invocation.edited and written.value and written.value.replaced and written.span.line is None:
        return Node(written.value.replaced, node.key)
    return written


def _overwritten(reader: Reader, switch: Node) -> tuple[Node, str] | None:
    asked = _before_the_script(reader, switch)
    flag = "--" + switch.name.replace("_", "-")
    return (asked, flag) if asked.on and switch.off and reader.config["resume_from"].off else None


def _resuming(reader: Reader, switch: Node, searched: str | None) -> Resuming:
    config, old = reader.config, reader.toolbox.generation == 1
    owner = config["optimizer" if old else "optim_wrapper"]
    optimizer = reader.part_at(*(owner if old else owner["optimizer"]).key)
    start = _before_the_script(reader, config["load_from"])
    return Resuming(
        switch,
        _PROGRESS if old else (*_PROGRESS, "message_hub"),
        optimizer,
        next((name for kind, name in hooks.OPTIMIZER_READS.items() if optimizer in kind), None),
        owner["paramwise_cfg"] if optimizer and not owner["paramwise_cfg"].unknown else None,
        searched,
        start if start.on and config["load_from"].off else None,
        optimizer in hooks.ADAM,
    )


def _layout(reader: Reader, spaces: Sequence[LabelSpace]) -> Layout:
    model = reader.model
    if model is None or model not in WHOLE_MODEL:
        return Layout()
    backbone = model.part("backbone")
    trunk = None if backbone and renames_weights(backbone) else TRUNKS.of(backbone)
    return Layout(
        frozenset(node.name for node in model.node.children() if node.is_dict or node.is_list or node.unknown),
        backbone,
        frozenset(trunk.parts.split() if trunk else ()),
        list(trunk.landmarks(backbone)) if trunk and backbone else [],
        [layer for space in spaces for layer in _class_layers(space)],
    )


def _class_layers(space: LabelSpace) -> Iterator[ClassLayer]:
    for head in space.heads:
        part: Component = head.component
        record = LAST_LAYERS.of(part)
        rows = record.rows(part, head.count) if record and head.node.name == "num_classes" else None
        if record and rows:
            # Some decode heads put a last layer of another width in the place of their base's.
            plain = record.width and part in PLAIN_LAST_LAYER and part["stacked_convs"].data != 0
            name = ".".join(map(str, (*part.node.key[1:], record.name)))
            yield ClassLayer(head, name, rows, part[record.width] if plain else None)
