"""What the framework's own classes expect of their arguments, where their constructors check nothing."""

from __future__ import annotations

from typing import Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import (
    DICT,
    DICTS,
    INTERVAL,
    NUMBER,
    POSITIVE,
    WHOLE,
    Expectation,
    Shape,
    one_of,
    optional,
)
from mmlint.wording import listing

_WIDTH = Shape("a whole number", lambda node: node.is_list or node.is_dict or isinstance(node.data, int))
_LISTS_TOO = Shape("a dict", lambda node: node.is_dict or DICTS.fits(node))
_BATCH_NORM = ("eps", "momentum", "affine", "track_running_stats")
_NORM_KEYS = {
    "BN": _BATCH_NORM,
    "BN2d": _BATCH_NORM,
    "SyncBN": (*_BATCH_NORM, "process_group"),
    "GN": ("num_groups", "eps", "affine"),
}
_NOT_THE_LAYERS = frozenset(("type", "requires_grad", "_scope_"))
_NMS_KEYS = ("type", "iou_threshold", "iou_thr", "score_threshold", "max_num", "offset", "split_thr", "class_agnostic")
_DETECTOR_SETTINGS = {
    "assigner": DICT,
    **dict.fromkeys(("pos_weight", "nms_pre", "allowed_border", "pos_iou_thr"), NUMBER),
}
ALWAYS_USED = frozenset(
    """lr momentum weight_decay prob flip_ratio flip_prob loss_weight dropout_ratio alpha depth frozen_stages in_index
    num_outs start_level gamma power warmup_iters warmup_ratio pad_size_divisor size_divisor label_smooth_val""".split()
)
"""Arguments that every class which takes them computes with."""
_BY_ARGUMENT = {
    **dict.fromkeys("in_channels channels base_channels feat_channels embed_dims".split(), _WIDTH),
    **dict.fromkeys("stacked_convs num_convs num_stages num_classes".split(), WHOLE),
    **dict.fromkeys("stem_channels out_channels".split(), optional(_WIDTH)),
    **dict.fromkeys("loss_cls loss_bbox loss_mask anchor_generator bbox_coder".split(), DICT),
    **dict.fromkeys("norm_cfg act_cfg conv_cfg rpn_head roi_head head".split(), optional(DICT)),
    **dict.fromkeys("backbone loss_decode".split(), _LISTS_TOO),
    "loss": DICT,
}
_PLAIN_PARTS = (
    *(
        "ImageClassifier",
        "EncoderDecoder",
        "FasterRCNN",
        "MaskRCNN",
        "CascadeRCNN",
        "RetinaNet",
        "FCOS",
        "ATSS",
        "YOLOX",
    ),
    *(
        "ResNet",
        "ResNetV1c",
        "ResNetV1d",
        "ResNet_CIFAR",
        "ResNeXt",
        "FPN",
        "ChannelMapper",
        "YOLOXPAFPN",
        "LinearClsHead",
        "MultiLabelLinearClsHead",
    ),
    *("FCNHead", "PSPHead", "ASPPHead", "UPerHead", "SegformerHead", "DepthwiseSeparableASPPHead", "RPNHead"),
    *("RetinaHead", "FCOSHead", "ATSSHead", "YOLOXHead", "Shared2FCBBoxHead", "FCNMaskHead"),
)
_ROI_LAYERS = one_of(
    *"RoIAlign RoIPool SimpleRoIAlign DeformRoIPoolPack ModulatedDeformRoIPoolPack RoIAlignRotated".split(),
    *"RiRoIAlignRotated PrRoIPool DeformRoIPool BezierAlign".split(),
)


def expectations_of(part: Component) -> Iterator[Expectation]:
    info, node = part.info, part.node
    if info is None or not info.stock or not node.is_dict:
        return
    if part.registry in ("model", "optimizer"):
        yield from _numbers(part)
    if info.name == "EncoderDecoder":
        yield Expectation(node["decode_head"], DICT)
    if info.name in _PLAIN_PARTS:
        for name in node.data.keys() & _BY_ARGUMENT.keys():
            # Where None is the default, the class knows what to do with it.
            if node.data[name].data is not None or part.default(name) is not None:
                yield Expectation(node[name], _BY_ARGUMENT[name])
        yield from _norm(part)
    elif info.name == "SingleRoIExtractor":
        yield Expectation(node["roi_layer"]["type"], _ROI_LAYERS)
    elif info.name == "IoUMetric":
        yield from (Expectation(name, one_of("mIoU", "mDice", "mFscore")) for name in node["iou_metrics"].each())
    elif info.name == "VOCMetric":
        yield Expectation(node["eval_mode"], one_of("area", "11points"))
    elif info.name in ("RepeatDataset", "EpochBasedTrainLoop", "IterBasedTrainLoop"):
        yield from (Expectation(node["times"], POSITIVE), Expectation(node["val_interval"], INTERVAL))
    elif "pipeline" in node.data and part.registry == "dataset":
        yield Expectation(node["pipeline"], optional(DICTS))
        if "data_prefix" in node.data and isinstance(part.default("data_prefix"), dict):
            yield Expectation(node["data_prefix"], DICT)


def _norm(owner: Component) -> Iterator[Expectation]:
    norm = owner.node["norm_cfg"]
    convolves = owner.is_a("ResNet", "BaseDecodeHead", "FPN") or (
        owner.is_a("AnchorFreeHead") and owner["stacked_convs"].on
    )
    if not convolves or not norm.is_complete or (kind := norm["type"].text) not in (*_NORM_KEYS, "LN"):
        return
    yield Expectation(norm["requires_grad"], Shape("True or False", lambda node: isinstance(node.data, bool)))
    if kind == "LN":
        yield Expectation(norm["type"], Shape("a norm for feature maps, such as 'BN' or 'GN'", lambda node: False))
        return
    needed, allowed = {"num_groups"} if kind == "GN" else set(), _NORM_KEYS[kind]
    description = f"made of the arguments of {kind}: {listing(allowed, 9)}" + (", with the first set" if needed else "")
    yield Expectation(
        norm, Shape(description, lambda node: needed <= node.data.keys() - _NOT_THE_LAYERS <= set(allowed))
    )


def _numbers(part: Component) -> Iterator[Expectation]:
    for name in part.node.data.keys() & ALWAYS_USED:
        if part.node.data[name].data is None and isinstance(part.default(name), (int, float)):
            yield Expectation(part.node[name], NUMBER)


def detector_settings(model: Component) -> Iterator[Expectation]:
    """`train_cfg` and `test_cfg` of a detector are read key by key, during the run."""
    for stage in (*model.node["train_cfg"].dicts(), *model.node["test_cfg"].dicts()):
        for name in stage.data.keys() & _DETECTOR_SETTINGS.keys():
            yield Expectation(stage[name], _DETECTOR_SETTINGS[name])
        if stage.name == "nms":
            yield Expectation(stage["type"], one_of("nms", "soft_nms", "nms_match", "nms_rotated", "nms_quadri"))
            if stage["type"].text == "nms":
                yield Expectation(
                    stage, Shape(f"made of {listing(_NMS_KEYS, 9)}", lambda node: node.data.keys() <= set(_NMS_KEYS))
                )
