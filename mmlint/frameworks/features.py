"""Following feature widths from a backbone through its necks to the heads."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment, Levels, Link, Pick
from mmlint.frameworks.backbones import backbone_widths

_POOLS = ("GlobalAveragePooling", "GeneralizedMeanPooling")
_PYRAMIDS = ("FPN", "PAFPN")
_DENSE_HEADS = ("AnchorHead", "AnchorFreeHead", "YOLOXHead", "RTMDetHead")


class Features(NamedTuple):
    widths: Sequence[int]
    producer: Component
    deciders: tuple[Node, ...]
    """The settings that decide the widths; the last also decides how many there are."""


def trace_features(run: Experiment, model: Component) -> None:
    backbone = model.part("backbone")
    if backbone is None or not model.is_a(
        "ImageClassifier", "EncoderDecoder", "SingleStageDetector", "TwoStageDetector"
    ):
        return
    if backbone.stock and backbone["in_channels"].integer:
        run.input_channels = backbone["in_channels"]
    known = backbone_widths(backbone) if backbone.stock else None
    features = known and Features(known[0], backbone, known[1])
    if features is None:
        run.skip("feature widths", f"mmlint does not know the outputs of `{backbone.name}`")
    for neck in model.parts("neck") if not model.node["neck"].unset else ():
        features = _through(run, neck, features)
    if features is None or not features.widths or model.definer("extract_feat") is None:
        return
    if (
        (head := model.part("head"))
        and head.stock
        and head.is_a("LinearClsHead", "MultiLabelLinearClsHead", "StackedLinearClsHead")
    ):
        _link(run, head, head["in_channels"], features.widths[-1], features)
    for head in (*model.parts("decode_head"), *model.parts("auxiliary_head")) if model.is_a("EncoderDecoder") else ():
        if head.stock and head.is_a("BaseDecodeHead") and head.definer("_transform_inputs") == "BaseDecodeHead":
            _link_decode_head(run, head, features)
    if model.is_a("BaseDetector") and len(set(features.widths)) == 1:
        _link_detector(run, model, features)


def _link(run: Experiment, part: Component, expects: Node, gets: int | Sequence[int], features: Features) -> None:
    run.links.append(Link(part, expects, gets, features.producer, features.deciders))


def _through(run: Experiment, neck: Component, features: Features | None) -> Features | None:
    if neck.is_stock(*_POOLS):
        return features
    if not neck.is_stock(*_PYRAMIDS, "LinearNeck", "ChannelMapper", "YOLOXPAFPN"):
        return None
    expects, width = neck["in_channels"], neck["out_channels"]
    if features and features.widths:
        gets = list(features.widths)
        written, start = expects.list_of(int), neck["start_level"].integer or 0
        # A pyramid never looks at the levels before its `start_level`.
        if written and len(written) == len(gets):
            gets[:start] = written[:start]
        if neck["end_level"].unset or neck["end_level"].integer == -1:
            _link(run, neck, expects, gets[-1] if neck.name == "LinearNeck" else gets, features)
    count = neck["num_outs"]
    levels = count.integer or expects.length or 1
    if width.integer is None or count.unknown or levels > 100:
        return None
    return Features([width.integer] * levels, neck, (width, count if count.given else expects))


def _link_decode_head(run: Experiment, head: Component, features: Features) -> None:
    indices = head["in_index"].each()
    widths = features.widths
    run.picks.extend(Pick(head, index, features.producer, len(widths), features.deciders[-1]) for index in indices)
    if indices and all(index.integer is not None and -len(widths) <= index.integer < len(widths) for index in indices):
        gets = [widths[index.data] for index in indices]
        expects = head["in_channels"]
        summed = head["input_transform"].text == "resize_concat" and sum(expects.list_of(int) or ()) == sum(gets)
        if not summed:
            _link(run, head, expects, gets if head["in_index"].is_list else gets[0], features)


def _link_detector(run: Experiment, model: Component, features: Features) -> None:
    width = features.widths[0]
    for head in (*model.parts("rpn_head"), *model.parts("bbox_head")):
        if head.stock and head.is_a(*_DENSE_HEADS) and not head.is_a("DETRHead") and head["in_channels"].integer:
            _link(run, head, head["in_channels"], width, features)
            strides = head["anchor_generator"]["strides"] if head.is_a("AnchorHead") else head["strides"]
            exact = head.is_stock("RPNHead", "RetinaHead")
            run.levels.append(Levels(head, strides, len(features.widths), features.deciders[-1], exact))
    roi = model.part("roi_head")
    if roi and roi.is_stock("StandardRoIHead", "CascadeRoIHead") and roi.node["shared_head"].unset:
        for kind in ("bbox", "mask"):
            for extractor in roi.parts(f"{kind}_roi_extractor"):
                if extractor.is_stock("SingleRoIExtractor"):
                    _link(run, extractor, extractor["out_channels"], width, features)
                    for head in roi.parts(f"{kind}_head"):
                        if head.stock and head.is_a("BBoxHead", "FCNMaskHead"):
                            _link(run, head, head["in_channels"], width, features)
