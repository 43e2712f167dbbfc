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
    TEXT,
    WHOLE,
    Expectation,
    Keys,
    Shape,
    one_of,
    optional,
)

ALWAYS_USED = frozenset(
    """lr momentum weight_decay prob flip_ratio flip_prob loss_weight dropout_ratio alpha depth frozen_stages in_index
    num_outs start_level gamma power warmup_iters warmup_ratio pad_size_divisor size_divisor label_smooth_val""".split()
)
"""Arguments that every class which takes them computes with."""

_WIDTH = Shape("a whole number", lambda node: node.is_list or node.is_dict or isinstance(node.data, int))
_ONE_OR_MORE = Shape("a dict", lambda node: node.is_dict or DICTS.fits(node))
_SIZE = Shape("a number, or two", lambda node: node.list_of(int) is None or node.length == 2)
_BY_ARGUMENT = {
    **dict.fromkeys("in_channels channels base_channels feat_channels embed_dims fc_out_channels".split(), _WIDTH),
    **dict.fromkeys("stacked_convs num_convs num_stages num_classes num_csp_blocks".split(), WHOLE),
    **dict.fromkeys("stem_channels out_channels".split(), optional(_WIDTH)),
    **dict.fromkeys("loss loss_cls loss_bbox loss_mask anchor_generator bbox_coder".split(), DICT),
    **dict.fromkeys("norm_cfg act_cfg conv_cfg rpn_head roi_head head".split(), optional(DICT)),
    **dict.fromkeys("backbone loss_decode".split(), _ONE_OR_MORE),
}
_PLAIN_PARTS = frozenset(
    """ImageClassifier EncoderDecoder FasterRCNN MaskRCNN CascadeRCNN RetinaNet FCOS ATSS YOLOX ResNet ResNetV1c
    ResNetV1d ResNet_CIFAR ResNeXt FPN ChannelMapper YOLOXPAFPN LinearClsHead MultiLabelLinearClsHead FCNHead PSPHead
    ASPPHead UPerHead SegformerHead DepthwiseSeparableASPPHead RPNHead RetinaHead FCOSHead ATSSHead YOLOXHead
    Shared2FCBBoxHead FCNMaskHead""".split()
)
_ROI_LAYERS = one_of(
    *"RoIAlign RoIPool SimpleRoIAlign DeformRoIPoolPack ModulatedDeformRoIPoolPack RoIAlignRotated".split(),
    *"RiRoIAlignRotated PrRoIPool DeformRoIPool BezierAlign".split(),
)
_ANY_NORM = ("type", "requires_grad", "_scope_", "eps", "affine")
_BATCH_NORM = Keys(allowed=(*_ANY_NORM, "momentum", "track_running_stats", "process_group"))
_NORMS = {"BN": _BATCH_NORM, "BN2d": _BATCH_NORM, "SyncBN": _BATCH_NORM, "GN": Keys(("num_groups",), _ANY_NORM)}
_NMS = Keys(allowed=tuple("type iou_threshold iou_thr score_threshold max_num offset split_thr class_agnostic".split()))
_DETECTOR_SETTINGS = {
    "assigner": DICT,
    **dict.fromkeys(("pos_weight", "nms_pre", "allowed_border", "pos_iou_thr"), NUMBER),
}


def expectations_of(part: Component) -> Iterator[Expectation]:
    info, node = part.info, part.node
    if info is None or not info.stock or not node.is_dict:
        return
    if part.registry in ("model", "optimizer"):
        yield from _numbers(part)
    if info.name in _PLAIN_PARTS:
        for name in node.data.keys() & _BY_ARGUMENT.keys():
            # Where None is the default, the class knows what to do with it.
            if node.data[name].data is not None or part.default(name) is not None:
                yield Expectation(node[name], _BY_ARGUMENT[name])
        yield from _norm(part)
        yield from (
            Expectation(stride, POSITIVE) for stride in (node["strides"].children() if part.is_a("ResNet") else ())
        )
    if info.name == "Resize" and part.accepts("scale_factor") and node["scale_factor"].unset and node["scale"].unset:
        yield Expectation(node, Keys(("scale",)))
    if info.name in ("Resize", "RandomCrop", "CenterCrop", "Pad"):
        # A resize that keeps the ratio takes only the largest and the smallest number.
        exact = ("scale", "img_scale") if info.name == "Resize" and part["keep_ratio"].off else ()
        yield from (Expectation(node[name], _SIZE) for name in ("crop_size", "size", *exact))
    elif info.name == "Normalize":
        same = Shape(
            "as long as `mean`",
            lambda std: std.length in (1, None, node["mean"].length) or node["mean"].length in (1, None),
        )
        yield Expectation(node["std"], same)
    elif info.name == "EncoderDecoder":
        yield Expectation(node["decode_head"], DICT)
    elif info.name == "SingleRoIExtractor":
        yield Expectation(node["roi_layer"]["type"], _ROI_LAYERS)
        yield Expectation(node["roi_layer"], Keys(("type", "output_size") * node["roi_layer"]["out_size"].absent))
    elif info.name == "IoUMetric":
        yield from (Expectation(name, one_of("mIoU", "mDice", "mFscore")) for name in node["iou_metrics"].each())
    elif info.name == "VOCMetric":
        yield Expectation(node["eval_mode"], one_of("area", "11points"))
    elif info.name in ("RepeatDataset", "EpochBasedTrainLoop", "IterBasedTrainLoop"):
        yield from (Expectation(node["times"], POSITIVE), Expectation(node["val_interval"], INTERVAL))
    elif "pipeline" in node.data and part.registry == "dataset":
        yield from _dataset(part)


def _dataset(dataset: Component) -> Iterator[Expectation]:
    prefix = dataset.node["data_prefix"]
    yield Expectation(dataset.node["pipeline"], optional(DICTS))
    if isinstance(dataset.default("data_prefix"), dict):
        yield Expectation(prefix, DICT)
    elif dataset.definer("load_annotations") == "CustomDataset" and dataset.accepts("data_prefix"):
        yield Expectation(prefix, TEXT)
    reader = dataset.definer("load_data_list")
    if reader == "CocoDataset":
        yield Expectation(prefix, Keys(("img",)))
    elif reader == "BaseSegDataset" and any(
        step["type"].text == "LoadAnnotations" for step in dataset.node["pipeline"].each()
    ):
        yield Expectation(prefix, Keys(("img_path", "seg_map_path")))


def _norm(owner: Component) -> Iterator[Expectation]:
    norm, kind = owner.node["norm_cfg"], owner.node["norm_cfg"]["type"].text
    if not owner.is_a("ResNet", "BaseDecodeHead", "FPN") and not (owner.is_a("FCOSHead") and owner["stacked_convs"].on):
        return
    if kind in ("LN", "BN1d", "BN3d"):
        yield Expectation(norm["type"], Shape("a norm for 2D feature maps, such as 'BN' or 'GN'", lambda node: False))
    elif kind in _NORMS:
        yield Expectation(norm, _NORMS[kind])
        yield Expectation(norm["requires_grad"], Shape("True or False", lambda node: isinstance(node.data, bool)))


def _numbers(part: Component) -> Iterator[Expectation]:
    for name in part.node.data.keys() & ALWAYS_USED:
        if part.node.data[name].data is None and isinstance(part.default(name), (int, float)):
            yield Expectation(part.node[name], NUMBER)


def detector_settings(model: Component) -> Iterator[Expectation]:
    """`train_cfg` and `test_cfg` of an mmdet detector are read key by key, during the run."""
    train, test = model.node["train_cfg"], model.node["test_cfg"]
    for stage in (*train.dicts(), *test.dicts()):
        for name in stage.data.keys() & _DETECTOR_SETTINGS.keys():
            yield Expectation(stage[name], _DETECTOR_SETTINGS[name])
        if stage.name == "nms":
            yield Expectation(stage["type"], one_of("nms", "soft_nms", "nms_match", "nms_rotated", "nms_quadri"))
            yield Expectation(stage, _NMS if stage["type"].text == "nms" else Keys())
    roi_head, dense_head = model.part("roi_head"), model.part("bbox_head")
    if roi_head and roi_head.is_stock("StandardRoIHead", "CascadeRoIHead"):
        yield Expectation(test["rcnn"], Keys(("score_thr", "nms", "max_per_img")))
        yield from (Expectation(stage, Keys(("assigner", "sampler", "pos_weight"))) for stage in train["rcnn"].each())
    if (rpn_head := model.part("rpn_head")) and rpn_head.is_stock("RPNHead"):
        yield Expectation(train["rpn"], Keys(("assigner", "allowed_border", "pos_weight")))
        yield from (Expectation(stage, Keys(("nms", "max_per_img"))) for stage in (test["rpn"], train["rpn_proposal"]))
    if dense_head and dense_head.is_stock("RetinaHead", "ATSSHead"):
        yield Expectation(train, Keys(("assigner", "allowed_border", "pos_weight")))
    if dense_head and dense_head.is_stock("RetinaHead", "ATSSHead", "FCOSHead"):
        yield Expectation(test, Keys(("nms", "max_per_img")))
    yield from _roi_sizes(roi_head)


def _roi_sizes(roi_head: Component | None) -> Iterator[Expectation]:
    extractor = roi_head.part("bbox_roi_extractor") if roi_head and roi_head.node["shared_head"].unset else None
    size = extractor.node["roi_layer"]["output_size"].integer if extractor else None
    for head in roi_head.parts("bbox_head") if roi_head and size else ():
        if head.is_stock("Shared2FCBBoxHead") and head["with_avg_pool"].off:
            shape = Shape(f"{size}, the `output_size` of its RoI layer", lambda node: node.integer in (size, None))
            yield Expectation(head["roi_feat_size"], shape)
