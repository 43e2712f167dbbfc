"""What an mmdet detector expects of its `train_cfg` and `test_cfg`."""

from __future__ import annotations

from typing import Iterator

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape, unmet
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.record import Behaviour
from mmlint.toolboxes.behaviour.shapes import DICT, NUMBER, OFF, WHOLE, never, one_of, optional

_NMS = Keys(allowed=tuple("type iou_threshold iou_thr score_threshold max_num offset split_thr class_agnostic".split()))
_ASSIGNS, _SUPPRESSES = Keys(("assigner", "allowed_border", "pos_weight")), Keys(("nms", "max_per_img"))
_EVERY_BOX = 0.001
"""A `score_thr` that even an untrained head passes."""
_HARD_EXAMPLES, _RANDOM = Behaviour("OHEMSampler", "__init__"), Behaviour("RandomSampler", "sample")
_NO_TUPLE = Shape("a dict or a list", lambda node: not isinstance(node.data, tuple))
_FOR_ANCHORS = never("a sampler for anchors, such as 'RandomSampler'")
_ADDS_NO_BOXES = OFF._replace(description="False for anchors", outcome="ValueError: gt_labels must be given")
_DETECTOR_SETTINGS = {
    "assigner": DICT,
    "nms": optional(DICT),
    **dict.fromkeys(("pos_weight", "nms_pre", "allowed_border", "pos_iou_thr"), NUMBER),
}


def detector_settings(model: Component) -> Iterator[Expectation]:
    """`train_cfg` and `test_cfg` of an mmdet detector are read key by key, during the run."""
    train, test = model.node["train_cfg"], model.node["test_cfg"]
    yield from (*_anywhere_in(train), *_anywhere_in(test))
    roi_head, dense_head, rpn_head = map(model.part, ("roi_head", "bbox_head", "rpn_head"))
    if roi_head and roi_head in heads.PLAIN_ROI:
        yield from _of_regions(roi_head, train["rcnn"], test["rcnn"])
    if rpn_head and rpn_head in heads.PROPOSALS:
        yield from _of_proposals(rpn_head, train, test)
    if roi_head in heads.PLAIN_ROI and rpn_head in heads.PROPOSALS:
        yield from (Expectation(settings, Keys(("rpn", "rcnn"))) for settings in (train, test))
        yield from (Expectation(node, DICT) for node in (train, test, train["rpn"], test["rpn"], test["rcnn"]))
    if dense_head in heads.ASSIGNS_ANCHORS:
        yield from (Expectation(train, shape) for shape in (DICT, _ASSIGNS))
    if dense_head in heads.SUPPRESSES_BOXES:
        yield from (Expectation(test, shape) for shape in (DICT, _SUPPRESSES))
        yield Expectation(test["score_thr"], NUMBER)
        yield from _overlap(test)
        if test["score_thr"].number is not None and test["score_thr"].data <= _EVERY_BOX:
            yield Expectation(test["max_per_img"], optional(WHOLE))
        yield from [Expectation(test["min_bbox_size"], NUMBER)] if model.catalog.generation == 2 else []
    yield from _roi_sizes(roi_head)
    if model in models.ONE_STAGE:
        yield Expectation(model.node, Keys(("bbox_head",)))
        yield Expectation(model.node["bbox_head"], DICT)
    for head in (dense_head, rpn_head):
        if head and head.info and head.info.signature.closed and not head.accepts("train_cfg"):
            outcome = f"TypeError: {head.name}() got an unexpected keyword argument 'train_cfg'"
            yield Expectation(head.node["type"], never("a head for whole feature maps", outcome=outcome))


@unmet
def _anywhere_in(settings: Node) -> Iterator[Expectation]:
    for stage in settings.dicts():
        for name in stage.data.keys() & _DETECTOR_SETTINGS.keys():
            yield Expectation(stage[name], _DETECTOR_SETTINGS[name])
        if stage.name == "nms":
            yield Expectation(stage["type"], one_of("nms", "soft_nms", "nms_match", "nms_rotated", "nms_quadri"))
            yield Expectation(stage, _NMS if stage["type"].defaulting_to("nms").text == "nms" else Keys())


@unmet
def _overlap(stage: Node) -> Iterator[Expectation]:
    nms = stage["nms"]
    if nms["type"].defaulting_to("nms").text == "nms" and nms["iou_thr"].absent:
        yield Expectation(nms, Keys(("iou_threshold",)))
        yield Expectation(nms["iou_threshold"], Shape("a number", lambda node: not node.unset))


@unmet
def _of_proposals(head: Component, train: Node, test: Node) -> Iterator[Expectation]:
    yield Expectation(train["rpn"], _ASSIGNS)
    for stage in (test["rpn"], train["rpn_proposal"]):
        yield Expectation(stage, _SUPPRESSES)
        yield from _overlap(stage)
        yield Expectation(stage["max_per_img"], optional(WHOLE))
        yield Expectation(stage["min_bbox_size"], NUMBER)
    if head.node["loss_cls"]["type"].text != "CrossEntropyLoss":
        return  # with a focal loss it may not sample
    sampler = head.beside(train["rpn"]["sampler"], "bbox_sampler")
    yield from (Expectation(sampler.node, shape) for shape in (optional(DICT), Keys(("type",))))
    if sampler in _HARD_EXAMPLES:
        yield Expectation(sampler.node["type"], _FOR_ANCHORS)
    elif sampler in _RANDOM and sampler.catalog.generation == 1:
        yield Expectation(sampler["add_gt_as_proposals"], _ADDS_NO_BOXES)


@unmet
def _of_regions(roi_head: Component, train: Node, test: Node) -> Iterator[Expectation]:
    yield Expectation(test, Keys(("score_thr", "nms", "max_per_img")))
    yield Expectation(test["score_thr"], NUMBER)
    yield from _overlap(test)
    yield from (Expectation(stage, Keys(("assigner", "sampler", "pos_weight"))) for stage in train.each())
    yield from (Expectation(stage[name], Keys(("type",))) for stage in train.each() for name in ("assigner", "sampler"))
    if roi_head.node["mask_head"].given:
        yield from (Expectation(stage, Keys(("mask_size",))) for stage in train.each())
        yield from _mask_sizes(roi_head, train)
    if roi_head in heads.IN_STAGES:
        yield from _one_for_each_stage(roi_head, train)
    elif roi_head in heads.ONE_ROI_STAGE:
        yield Expectation(train, DICT)


def _mask_sizes(roi_head: Component, stages: Node) -> Iterator[Expectation]:
    extractor, head = roi_head.part("mask_roi_extractor"), roi_head.part("mask_head")
    if head and extractor and head in heads.UPSAMPLES_MASKS and roi_head.node["shared_head"].unset:
        size, upsampling = extractor.node["roi_layer"]["output_size"].integer, head["upsample_cfg"]
        if size and upsampling["type"].text == "deconv" and (side := size * (upsampling["scale_factor"].integer or 0)):
            shape = Shape(f"{side}, the size of the head's masks", lambda node: node.integer in (side, None))
            yield from (Expectation(stage["mask_size"], shape) for stage in stages.each())


def _one_for_each_stage(roi_head: Component, settings: Node) -> Iterator[Expectation]:
    if count := roi_head["num_stages"].integer:
        same = Shape(f"a list of {count}, as `num_stages` says", lambda node: node.length in (count, None))
        enough = same._replace(fits=lambda node: (node.length or 0) >= count, only_trains=True)
        for name in ("bbox_head", "bbox_roi_extractor", "mask_head", "mask_roi_extractor"):
            yield from (Expectation(roi_head.node[name], shape) for shape in (same, _NO_TUPLE))
        yield from (Expectation(node, enough) for node in (settings, roi_head.node["stage_loss_weights"]))


@unmet
def _roi_sizes(roi_head: Component | None) -> Iterator[Expectation]:
    extractor = roi_head.part("bbox_roi_extractor") if roi_head and roi_head.node["shared_head"].unset else None
    size = extractor.node["roi_layer"]["output_size"].integer if extractor else None
    for head in roi_head.parts("bbox_head") if roi_head and size else ():
        if head in heads.FULLY_CONNECTED and head["with_avg_pool"].off:
            shape = Shape(f"{size}, the `output_size` of its RoI layer", lambda node: node.integer in (size, None))
            yield Expectation(head["roi_feat_size"], shape)
