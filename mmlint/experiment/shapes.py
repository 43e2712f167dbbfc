"""What the framework's own classes expect of their arguments, where their constructors check nothing."""

from __future__ import annotations

from typing import Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import DICT, DICTS, INTERVAL, POSITIVE, WHOLE, Expectation, Shape, one_of, optional

_WIDTH = Shape("a whole number", lambda node: node.is_list or node.is_dict or isinstance(node.data, int))
_LISTS_TOO = Shape("a dict", lambda node: node.is_dict or DICTS.fits(node))
_NORM_KEYS = frozenset("type requires_grad eps momentum affine track_running_stats _scope_".split())
_BY_ARGUMENT = {
    **dict.fromkeys("in_channels channels base_channels feat_channels embed_dims".split(), _WIDTH),
    **dict.fromkeys("stacked_convs num_convs num_stages num_classes".split(), WHOLE),
    **dict.fromkeys("stem_channels out_channels".split(), optional(_WIDTH)),
    **dict.fromkeys("loss_cls loss_bbox loss_mask anchor_generator bbox_coder".split(), DICT),
    **dict.fromkeys("norm_cfg act_cfg conv_cfg rpn_head roi_head head".split(), optional(DICT)),
    **dict.fromkeys("backbone decode_head loss_decode".split(), _LISTS_TOO),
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
    *("ResNet", "ResNetV1c", "ResNetV1d", "ResNet_CIFAR", "ResNeXt", "FPN", "LinearClsHead", "MultiLabelLinearClsHead"),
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
    if (
        "norm_cfg" in owner.node.data
        and norm["type"].text in ("BN", "SyncBN")
        and owner.is_a("ResNet", "BaseDecodeHead")
    ):
        if not norm.data.keys() <= _NORM_KEYS:
            names = ", ".join(sorted(_NORM_KEYS - {"type", "_scope_"}))
            yield Expectation(norm, Shape(f"made of BatchNorm's arguments: {names}", lambda node: False))
        yield Expectation(norm["requires_grad"], Shape("True or False", lambda node: isinstance(node.data, bool)))
