"""Following feature widths from a backbone through its necks to the heads."""

from __future__ import annotations

from typing import Callable, Iterator, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.network import Features, Levels, Link, Pick
from mmlint.records import NamedTuple
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.backbones import backbone_widths
from mmlint.toolboxes.behaviour.changes import unchanged


class _Outputs(NamedTuple):
    widths: Sequence[int]
    producer: Component
    deciders: tuple[Node, ...]
    """The settings that decide the widths; the last also decides how many there are."""

    def link(self, part: Component, expects: Node, gets: int | Sequence[int]) -> Link:
        return Link(part, expects, gets, self.producer, self.deciders)


def trace_features(model: Component, skip: Callable[[str, str], None]) -> Features:
    backbone = model.part("backbone")
    if backbone is None or model not in models.CHAINED:
        return Features()
    known = backbone_widths(backbone)
    outputs = known and _Outputs(known[0], backbone, known[1])
    if outputs is None:
        skip("feature widths", f"mmlint does not know the outputs of `{backbone.name}`")
    found: list[Link | Pick | Levels] = []
    for neck in model.parts("neck") if not model.node["neck"].unset else ():
        found += _into_neck(neck, outputs) if outputs and outputs.widths else ()
        outputs = outputs if neck in models.POOL else _out_of_neck(neck)
    found += _into_heads(model, outputs) if outputs and outputs.widths else ()
    return Features(
        backbone["in_channels"] if unchanged(backbone) and backbone["in_channels"].integer else None,
        [entry for entry in found if isinstance(entry, Link)],
        [entry for entry in found if isinstance(entry, Pick)],
        [entry for entry in found if isinstance(entry, Levels)],
    )


def _into_neck(neck: Component, outputs: _Outputs) -> Iterator[Link]:
    expects, gets = neck["in_channels"], list(outputs.widths)
    if neck in models.LINEAR_NECK:
        yield outputs.link(neck, expects, gets[-1])
    elif neck in models.MAPS_LEVELS and (neck["end_level"].unset or neck["end_level"].integer == -1):
        written, start = expects.list_of(int), neck["start_level"].integer or 0
        # A pyramid never looks at the levels before its `start_level`.
        if written and len(written) == len(gets):
            gets[:start] = written[:start]
        yield outputs.link(neck, expects, gets)


@shared
def _out_of_neck(neck: Component) -> _Outputs | None:
    if neck not in models.LINEAR_NECK and neck not in models.MAPS_LEVELS:
        return None
    expects, width, count = neck["in_channels"], neck["out_channels"], neck["num_outs"]
    levels = count.integer or expects.length or 1
    if width.integer is None or count.unknown or levels > 100:
        return None
    return _Outputs([width.integer] * levels, neck, (width, count if count.given else expects))


def _into_heads(model: Component, outputs: _Outputs) -> Iterator[Link | Pick | Levels]:
    if (head := model.part("head")) and head in heads.TAKES_A_VECTOR:
        yield outputs.link(head, head["in_channels"], outputs.widths[-1])
    elif head and head in heads.MULTI_TASK and unchanged(head):
        for task in map(head.beside, head.node["task_heads"].children()):
            # The outer head's further keys are defaults for each task's.
            width = head.node["in_channels"] if task.node["in_channels"].absent else task["in_channels"]
            yield from [outputs.link(task, width, outputs.widths[-1])] if task in heads.TAKES_A_VECTOR else []
    for head in (*model.parts("decode_head"), *model.parts("auxiliary_head")):
        if model in models.ENCODER_DECODER and head in heads.PICKS_INPUTS:
            yield from _into_decode_head(head, outputs)
        elif model in models.ENCODER_DECODER and head in heads.TAKES_EVERY_LEVEL:
            yield outputs.link(head, head["in_channels"], list(outputs.widths))
    if model in models.STAGED_DETECTOR and len(set(outputs.widths)) == 1:
        yield from _into_dense_heads(model, outputs)
        yield from _into_roi_head(model.part("roi_head"), outputs)


def _into_decode_head(head: Component, outputs: _Outputs) -> Iterator[Link | Pick]:
    indices, widths = head["in_index"].each(), outputs.widths
    yield from (Pick(head, index, outputs.producer, len(widths), outputs.deciders[-1]) for index in indices)
    if head in heads.ADDS_FIRST_LEVEL and (head["c1_in_channels"].integer or 0) > 0:
        yield outputs.link(head, head["c1_in_channels"], widths[0])
    if indices and all(index.integer is not None and -len(widths) <= index.integer < len(widths) for index in indices):
        gets = [widths[index.data] for index in indices]
        expects = head["in_channels"]
        summed = head["input_transform"].text == "resize_concat" and sum(expects.list_of(int) or ()) == sum(gets)
        if not summed:
            yield outputs.link(head, expects, gets if head["in_index"].is_list else gets[0])


def _into_dense_heads(model: Component, outputs: _Outputs) -> Iterator[Link | Levels]:
    for head in (*model.parts("rpn_head"), *model.parts("bbox_head")):
        if head in heads.DENSE and head not in heads.DETR and head["in_channels"].integer:
            yield outputs.link(head, head["in_channels"], outputs.widths[0])
            strides = head["anchor_generator"]["strides"] if head in heads.ANCHORED else head["strides"]
            yield Levels(head, strides, len(outputs.widths), outputs.deciders[-1], head in heads.USES_EVERY_LEVEL)


def _into_roi_head(roi: Component | None, outputs: _Outputs) -> Iterator[Link]:
    if roi is None or roi not in heads.PLAIN_ROI or not roi.node["shared_head"].unset:
        return
    for kind in ("bbox", "mask"):
        for extractor in roi.parts(f"{kind}_roi_extractor"):
            if extractor in heads.ROI_EXTRACTOR:
                yield outputs.link(extractor, extractor["out_channels"], outputs.widths[0])
                takers = (head for head in roi.parts(f"{kind}_head") if head in heads.ROI_FEATURES)
                yield from (outputs.link(head, head["in_channels"], outputs.widths[0]) for head in takers)
