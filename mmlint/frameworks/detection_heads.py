"""The heads of a detector that count the dataset's classes, and what each does with a label that it lacks."""

from __future__ import annotations

from typing import Iterator, NamedTuple

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, Sized, SizedSetting
from mmlint.frameworks.claims import HEAD_METHODS, WEIGHT_CRASH

# Proposals are class-agnostic, and a re-identification head counts people.
_OTHER_LABELS = ("rpn_head", "reid", "backbone", "neck", "train_cfg", "test_cfg")
# Stuff labels of another dataset, and slots for text tokens.
_OTHER_HEADS = ("FusedSemanticHead", "GroundingDINOHead", "ATSSVLFusionHead", "LinearReIDHead", "LinearClsHead")
_ONE_HOT_HEADS = ("YOLOXHead", "CenterNetHead", "CornerHead", "YOLOV3Head", "FCNMaskHead", "RTMDetHead", "TOODHead")
_SCORED_BY_QUERY = ("DETRHead", "DIIHead")
_SURPLUS_CRASH = "IndexError: list index out of range, in the COCO evaluation, once a surplus class is predicted"


class FoundHeads(NamedTuple):
    things: list[Head]
    stuff: list[Head]
    unknown: list[Component]


def find_heads(model: Component, *, enforced: bool, coco_evaluation: bool) -> FoundHeads:
    found = FoundHeads([], [], [])
    for part in _parts(model):
        panoptic = not part["num_things_classes"].absent and part.info is not None
        count = part["num_things_classes" if panoptic else "num_classes"]
        if count.absent or part.is_a(*_OTHER_HEADS) or (part["class_agnostic"].on and not enforced):
            continue
        if not part.keeps(*HEAD_METHODS) or not part.hands_on(count.name) or count.integer is None:
            found.unknown.append(part)
            continue
        head = Head(part, count, count.integer, _spare_labels(part), tie=_tie(part), losses=part.parts("loss_cls"))
        # Mask heads pick the channel of each box's label, and never predict one.
        if coco_evaluation and (head.losses or part.name.endswith("HeadModule")) and "teacher" not in part.node.name:
            head.surplus_crash = _SURPLUS_CRASH
        stuff = part["num_stuff_classes"] if panoptic else None
        if stuff and stuff.integer is not None:
            # A run with differing stuff counts can finish, so these heads are not tied.
            found.stuff.append(Head(part, stuff, stuff.integer, None))
        if stuff is None or stuff.integer is not None:
            head.sized_settings.extend(_sized_settings(head, stuff.data if stuff else 0))
        found.things.append(head)
    if found.things:
        found.things[0].sized_settings.extend(_assigner_counts(model))
    return found


def _parts(owner: Component) -> Iterator[Component]:
    for node in owner.node.children():
        if node.name.endswith(("head", "heads", "head_module")) and node.name not in _OTHER_LABELS:
            for part in (owner.beside(entry) for entry in node.each() if entry.is_dict or entry.unknown):
                if part.node["head_module"].absent:
                    yield part
                yield from _parts(part)


def _spare_labels(head: Component) -> int | None:
    """Most heads give the background the index after the last class, so that label passes as background."""
    loss = head.part("loss_cls")
    focal = loss is not None and loss.is_stock("FocalLoss")
    if head.is_a(*_ONE_HOT_HEADS) or (focal and head.is_a(*_SCORED_BY_QUERY)):
        return 0
    if head.name.endswith("HeadModule"):
        return 0 if head["num_classes"].data != 1 else None  # with one class, YOLO has no class loss
    softmax = loss is not None and loss.is_stock("CrossEntropyLoss", "SeesawLoss") and loss["use_sigmoid"].off
    return 1 if focal or softmax else None


def _tie(head: Component) -> str | None:
    if head.node.name == "bbox_head" and isinstance(head.node.key[-1], int) and not head.is_a("DIIHead"):
        return "RuntimeError at validation, where the scores of the stages are averaged"
    if head.is_a("MaskFormerHead", "MaskFormerFusionHead"):
        return "an error at validation, where the fusion head reads the other's scores"
    return None


def _sized_settings(head: Head, stuff: int) -> Iterator[SizedSetting]:
    for loss in head.losses:
        count, weights = loss["num_classes"], loss.node["class_weight"]
        if loss.is_stock("SeesawLoss", "CrossEntropyCustomLoss", "FocalCustomLoss") and count.integer is not None:
            crash = "AssertionError, in the loss" if loss.name == "SeesawLoss" else None
            yield SizedSetting(Sized.LOSS, loss, count, count.integer, crash)
        if loss.is_stock("CrossEntropyLoss") and weights.length is not None and not head.component.is_a("DETRHead"):
            if loss["use_sigmoid"].off:
                yield SizedSetting(Sized.WEIGHTS, loss, weights, weights.length, WEIGHT_CRASH, extra=1 + stuff)
            elif weights.length > 1 and loss["use_sigmoid"].on and not head.component.is_a("BBoxHead"):
                yield SizedSetting(
                    Sized.WEIGHTS, loss, weights, weights.length, "RuntimeError: tensor sizes must match"
                )


def _assigner_counts(model: Component) -> Iterator[SizedSetting]:
    for name in ("assigner", "initial_assigner"):
        node: Node = model.node["train_cfg"][name]
        if (count := node["num_classes"].integer) is not None and (part := model.beside(node, "assigner")).stock:
            yield SizedSetting(Sized.LOSS, part, node["num_classes"], count, None)
