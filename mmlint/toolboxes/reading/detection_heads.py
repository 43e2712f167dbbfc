"""The heads of a detector that count the dataset's classes, and what each does with a label that it lacks."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, Loss, Sized, SizedSetting
from mmlint.records import NamedTuple
from mmlint.toolboxes.behaviour import heads, losses
from mmlint.toolboxes.reading.trained import Trained, head_doubt, in_doubt

# Proposals are class-agnostic, and a re-identification head counts people.
_OTHER_LABELS = ("rpn_head", "reid", "backbone", "neck", "train_cfg", "test_cfg")
_MAIN_SLOTS = ("bbox_head", "mask_head", "query_head", "panoptic_head", "panoptic_fusion_head", "head_module")
_FOCAL_PRIOR, _USUAL_BOXES = 0.01, 100
SURPLUS_CRASH = "IndexError: list index out of range, in the COCO evaluation, once a surplus class is predicted"


class FoundHeads(NamedTuple):
    things: list[Head]
    stuff: list[Head]
    unknown: list[Component]


def find_heads(trained: Trained, *, enforced: bool, coco_evaluation: bool) -> FoundHeads:
    model, found = trained.model, FoundHeads([], [], [])
    for part in _parts(model):
        panoptic = part.accepts("num_things_classes") or (
            part.info is not None and part.node["num_things_classes"].given
        )
        count = part["num_things_classes" if panoptic else "num_classes"]
        if count.absent or part in heads.OTHER_OBJECT_TARGETS or (part["class_agnostic"].on and not enforced):
            continue
        doubt = head_doubt(part, count.name, trained)
        # A head of the user's in a slot of their own may count anything.
        if count.integer is None or (doubt and not part.stock and part.node.name not in _MAIN_SLOTS):
            found.unknown.append(part)
            continue
        used = [_loss(part, loss) for loss in part.parts("loss_cls")]
        # Mask heads pick the channel of each box's label, and never predict one.
        predicts = used and "teacher" not in part.node.name
        stuff = part["num_stuff_classes"].integer if panoptic else 0
        if panoptic and stuff is not None:
            # A run with differing stuff counts can finish, so these heads are not tied.
            found.stuff.append(Head(part, part["num_stuff_classes"], stuff, None, doubt=doubt))
        sized = [] if stuff is None else [setting for loss in used for setting in _sized_in_loss(part, loss, stuff)]
        head = Head(
            part,
            count,
            count.integer,
            _spare_labels(part),
            surplus_crash=SURPLUS_CRASH if coco_evaluation and predicts else None,
            keeps_few_boxes=_keeps_few_boxes(model),
            focal=any(loss.component in losses.FOCAL for loss in used),
            tie=_tie(part),
            losses=used,
            sized_settings=sized,
        )
        found.things.append(in_doubt(head, doubt))
    return found


def _keeps_few_boxes(model: Component) -> bool:
    settings = model.node["test_cfg"]
    most = settings["max_per_img"].integer or settings["max_per_image"].integer or _USUAL_BOXES
    return (settings["score_thr"].number or 0) > _FOCAL_PRIOR or most < _USUAL_BOXES


@shared
def _loss(head: Component, loss: Component) -> Loss:
    read = losses.read_loss(loss, background=True)
    takes_weights = head not in heads.DETR and (read.softmax or head not in heads.ROI_BOXES)
    return read if takes_weights else read._replace(extra_weights=None)


@shared
def _parts(owner: Component) -> Sequence[Component]:
    found: list[Component] = []
    for name in owner.node.data if owner.node.is_dict else ():
        if str(name).endswith(("head", "heads", "head_module")) and name not in _OTHER_LABELS:
            for part in (owner.beside(entry) for entry in owner.node[name].each() if entry.is_dict or entry.unknown):
                found += [part] if part.node["head_module"].absent else []
                found += _parts(part)
    return found


@shared
def _spare_labels(head: Component) -> int | None:
    """Most heads give the background the index after the last class, so that label passes as background."""
    loss = head.part("loss_cls")
    focal = loss in losses.FOCAL
    if head in heads.ONE_HOT_TARGETS or (focal and head in heads.SCORED_BY_QUERY):
        return 0
    softmax = loss is not None and (loss in losses.CROSS_ENTROPY or loss in losses.SEESAW) and loss["use_sigmoid"].off
    return 1 if focal or softmax else None


def _tie(head: Component) -> str | None:
    if head.node.name == "bbox_head" and isinstance(head.node.key[-1], int) and head not in heads.STAGE_ALONE:
        return "RuntimeError where the scores of the stages are averaged"
    if head in heads.PANOPTIC_FUSION:
        return "an error where the fusion head reads the other's scores"
    return None


def _sized_in_loss(head: Component, loss: Loss, stuff: int) -> Iterator[SizedSetting]:
    part = loss.component
    count, weights = part["num_classes"], part.node["class_weight"]
    if count.integer is not None and (part in losses.SEESAW or part in losses.COUNTS_LOOSELY):
        crash = "AssertionError, in the loss" if part in losses.SEESAW else None
        yield SizedSetting(Sized.LOSS, part, count, count.integer, crash)
    if part in losses.CROSS_ENTROPY and weights.length is not None and loss.extra_weights is not None:
        if loss.softmax:
            yield SizedSetting(Sized.WEIGHTS, part, weights, weights.length, losses.WEIGHT_CRASH, extra=1 + stuff)
        elif weights.length > 1 and part["use_sigmoid"].on:
            yield SizedSetting(Sized.WEIGHTS, part, weights, weights.length, "RuntimeError: tensor sizes must match")
