"""What an mmdet detector expects of its `train_cfg` and `test_cfg`."""

from __future__ import annotations

from typing import Iterator

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.shapes import DICT, NUMBER, one_of, optional

_NMS = Keys(allowed=tuple("type iou_threshold iou_thr score_threshold max_num offset split_thr class_agnostic".split()))


_DETECTOR_SETTINGS = {
    "assigner": DICT,
    "nms": optional(DICT),
    **dict.fromkeys(("pos_weight", "nms_pre", "allowed_border", "pos_iou_thr"), NUMBER),
}


def detector_settings(model: Component) -> Iterator[Expectation]:
    """`train_cfg` and `test_cfg` of an mmdet detector are read key by key, during the run."""
    train, test = model.node["train_cfg"], model.node["test_cfg"]
    for stage in (*train.dicts(), *test.dicts()):
        for name in stage.data.keys() & _DETECTOR_SETTINGS.keys():
            yield Expectation(stage[name], _DETECTOR_SETTINGS[name])
        if stage.name == "nms":
            yield Expectation(stage["type"], one_of("nms", "soft_nms", "nms_match", "nms_rotated", "nms_quadri"))
            yield Expectation(stage, _NMS if stage["type"].defaulting_to("nms").text == "nms" else Keys())
    roi_head, dense_head = model.part("roi_head"), model.part("bbox_head")
    if roi_head in heads.PLAIN_ROI:
        yield Expectation(test["rcnn"], Keys(("score_thr", "nms", "max_per_img")))
        yield from (Expectation(stage, Keys(("assigner", "sampler", "pos_weight"))) for stage in train["rcnn"].each())
    if roi_head in heads.PLAIN_ROI and model.part("rpn_head") in heads.PROPOSALS:
        yield from (Expectation(settings, Keys(("rpn", "rcnn"))) for settings in (train, test))
    if roi_head and roi_head in heads.PLAIN_ROI and roi_head.node["mask_head"].given:
        yield from (Expectation(stage, Keys(("mask_size",))) for stage in train["rcnn"].each())
    if model.part("rpn_head") in heads.PROPOSALS:
        yield Expectation(train["rpn"], Keys(("assigner", "allowed_border", "pos_weight")))
        yield from (Expectation(stage, Keys(("nms", "max_per_img"))) for stage in (test["rpn"], train["rpn_proposal"]))
    if dense_head in heads.ASSIGNS_ANCHORS:
        yield Expectation(train, Keys(("assigner", "allowed_border", "pos_weight")))
    if dense_head in heads.SUPPRESSES_BOXES:
        yield Expectation(test, Keys(("nms", "max_per_img")))
    yield from _roi_sizes(roi_head)
    if roi_head and roi_head in heads.IN_STAGES:
        yield from _one_for_each_stage(roi_head, train["rcnn"])
    elif roi_head in heads.PLAIN_ROI:
        yield Expectation(train["rcnn"], DICT)
    if model in models.ONE_STAGE:
        yield Expectation(model.node, Keys(("bbox_head",)))
        yield Expectation(model.node["bbox_head"], DICT)
    for head in (dense_head, model.part("rpn_head")):
        if head and head.info and head.info.signature.closed and not head.accepts("train_cfg"):
            outcome = f"TypeError: {head.name}() got an unexpected keyword argument 'train_cfg'"
            yield Expectation(
                head.node["type"], Shape("a head for whole feature maps", lambda node: False, (), outcome)
            )


def _one_for_each_stage(roi_head: Component, settings: Node) -> Iterator[Expectation]:
    if count := roi_head["num_stages"].integer:
        same = Shape(f"a list of {count}, as `num_stages` says", lambda node: node.length in (count, None))
        enough = same._replace(fits=lambda node: (node.length or 0) >= count)
        for name in ("bbox_head", "bbox_roi_extractor", "mask_head", "mask_roi_extractor"):
            yield Expectation(roi_head.node[name], same)
        yield from (Expectation(node, enough) for node in (settings, roi_head.node["stage_loss_weights"]))


def _roi_sizes(roi_head: Component | None) -> Iterator[Expectation]:
    extractor = roi_head.part("bbox_roi_extractor") if roi_head and roi_head.node["shared_head"].unset else None
    size = extractor.node["roi_layer"]["output_size"].integer if extractor else None
    for head in roi_head.parts("bbox_head") if roi_head and size else ():
        if head in heads.FULLY_CONNECTED and head["with_avg_pool"].off:
            shape = Shape(f"{size}, the `output_size` of its RoI layer", lambda node: node.integer in (size, None))
            yield Expectation(head["roi_feat_size"], shape)
