"""The parts of models."""

from __future__ import annotations

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.toolboxes.behaviour.arguments.record import Arguments, Expectations, each
from mmlint.toolboxes.behaviour.record import Behaviour, kin
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    DICTS,
    NUMBER,
    POSITIVE,
    WHOLE,
    list_of_length,
    never,
    one_of,
    optional,
)

_WIDTH = Shape("a whole number", lambda node: node.is_list or node.is_dict or isinstance(node.data, int))
_ONE_OR_MORE = Shape("a dict", lambda node: node.is_dict or DICTS.fits(node))
_BY_ARGUMENT = {
    **dict.fromkeys("in_channels channels base_channels feat_channels embed_dims fc_out_channels".split(), _WIDTH),
    **dict.fromkeys("stacked_convs num_convs num_stages num_classes num_csp_blocks".split(), WHOLE),
    **dict.fromkeys("conv_out_channels c1_in_channels c1_channels".split(), WHOLE),
    **dict.fromkeys("stem_channels out_channels".split(), _WIDTH),
    **dict.fromkeys("loss loss_cls loss_bbox loss_mask anchor_generator bbox_coder".split(), DICT),
    **dict.fromkeys("norm_cfg act_cfg conv_cfg rpn_head roi_head head".split(), optional(DICT)),
    **dict.fromkeys("backbone loss_decode".split(), _ONE_OR_MORE),
}
_PLAIN_PARTS = """ImageClassifier EncoderDecoder FasterRCNN MaskRCNN CascadeRCNN RetinaNet FCOS ATSS YOLOX ResNet
ResNetV1c ResNetV1d ResNet_CIFAR ResNeXt FPN ChannelMapper YOLOXPAFPN LinearClsHead MultiLabelLinearClsHead FCNHead
PSPHead ASPPHead UPerHead SegformerHead DepthwiseSeparableASPPHead RPNHead RetinaHead FCOSHead ATSSHead YOLOXHead
Shared2FCBBoxHead FCNMaskHead SingleRoIExtractor StackedLinearClsHead RTMDet mmdet.CSPNeXtPAFPN RTMDetSepBNHead"""
_ALWAYS_NORMALISES = kin("ResNet BaseDecodeHead FPN")
_ONE_SIZE_OF_MAP = kin("FCNHead")
_RESNET = kin("ResNet")
_NORMALISES_ITS_STACK = kin("FCOSHead")
_ROI_LAYERS = one_of(
    *"RoIAlign RoIPool SimpleRoIAlign DeformRoIPoolPack ModulatedDeformRoIPoolPack RoIAlignRotated".split(),
    *"RiRoIAlignRotated PrRoIPool DeformRoIPool BezierAlign".split(),
)
_ANY_NORM = ("type", "requires_grad", "_scope_", "eps", "affine")
_BATCH_NORM = Keys(allowed=(*_ANY_NORM, "momentum", "track_running_stats", "process_group"))
_NORMS = {"BN": _BATCH_NORM, "BN2d": _BATCH_NORM, "SyncBN": _BATCH_NORM, "GN": Keys(("num_groups",), _ANY_NORM)}


def _plain_part(part: Component) -> Expectations:
    node = part.node
    for name in sorted(node.data.keys() & _BY_ARGUMENT.keys()):
        # Where None is the default, the class knows what to do with it.
        if node.data[name].data is not None or (part.default(name) is not None and part.accepts(name)):
            yield Expectation(node[name], _BY_ARGUMENT[name])
    if part in _RESNET:
        yield Expectation(node["norm_cfg"], DICT)
    if part in _ALWAYS_NORMALISES or (part in _NORMALISES_ITS_STACK and part["stacked_convs"].on):
        yield from _norm(part)


def _norm(owner: Component) -> Expectations:
    norm, kind = owner.node["norm_cfg"], owner.node["norm_cfg"]["type"].text
    yield Expectation(norm, Keys(("type",)))
    # LN takes a map that happens to be as wide as it has channels, which cannot hold for several sizes of map.
    if kind in ("BN1d", "BN3d") or (kind == "LN" and owner not in _ONE_SIZE_OF_MAP):
        auxiliary = "auxiliary_head" in norm.key
        yield Expectation(
            norm["type"], never("a norm for 2D feature maps, such as 'BN' or 'GN'", only_trains=auxiliary)
        )
    elif kind in _NORMS:
        yield Expectation(norm, _NORMS[kind])
        yield Expectation(norm["requires_grad"], Shape("True or False", lambda node: isinstance(node.data, bool)))


def _roi_extractor(part: Component) -> Expectations:
    layer = part.node["roi_layer"]
    yield Expectation(layer, DICT)
    yield Expectation(layer["type"], _ROI_LAYERS)
    if layer["type"].text == "RoIAlign" and layer["sampling_ratio"].data is None:
        yield Expectation(layer["sampling_ratio"], NUMBER)
    yield Expectation(layer, Keys(("type", "output_size") if layer["out_size"].absent else ()))


def _grouped(owner: Component, *widths: str) -> Expectations:
    groups = owner["norm_cfg"]["num_groups"].integer if owner["norm_cfg"]["type"].text == "GN" else None
    if groups and groups > 0:
        shape = Shape(f"a multiple of the {groups} groups of its norm", lambda node: (node.integer or 0) % groups == 0)
        yield from (Expectation(owner[name], shape) for name in widths)


def _resnet(backbone: Component) -> Expectations:
    yield from (
        Expectation(step, POSITIVE) for name in ("strides", "dilations") for step in backbone.node[name].children()
    )
    yield from _grouped(backbone, "base_channels")
    if stages := backbone["num_stages"].integer:
        frozen = Shape(f"at most {stages}, the number of stages", lambda node: (node.integer or 0) <= stages)
        yield Expectation(backbone.node["frozen_stages"], frozen)
    if (backbone["depth"].integer or 0) >= 50:
        yield Expectation(backbone.node["style"], one_of("pytorch", "caffe"))
    if backbone["deep_stem"].on:
        halved = Shape("2 or more, as a deep stem halves it", lambda node: node.integer != 1)
        yield Expectation(backbone.node["stem_channels"], halved)


def _swin(backbone: Component) -> Expectations:
    arch = backbone.node["arch"]
    width, heads = arch["embed_dims"], arch["num_heads"]
    yield Expectation(width, POSITIVE)
    for stage, count in enumerate(heads.children()[: min(arch["depths"].length or 0, 10)] if width.integer else ()):
        yield Expectation(count, _divisor_of(width.data * 2**stage))
    yield Expectation(backbone.node["out_indices"], _NOT_EMPTY)
    last = max(backbone["out_indices"].list_of(int) or [-1])
    enough = Shape(f"a list of {last + 1} or more, for `out_indices`", lambda node: (node.length or 0) > last)
    yield from (Expectation(stages, enough) for stages in (arch["depths"], heads))


def _divisor_of(width: int) -> Shape:
    return Shape(
        f"a divisor of its stage's width, {width}", lambda node: bool(node.integer and not width % node.integer)
    )


def _convolutions(head: Component) -> Expectations:
    width = head.node["in_channels"].integer
    if head["num_convs"].integer == 0 and width and head["input_transform"].unset:
        same = Shape(f"{width}, as there is no convolution to change it", lambda node: node.integer == width)
        yield Expectation(head.node["channels"], same._replace(outcome="AssertionError, in the head's constructor"))
    elif head["num_convs"].on:
        yield from _grouped(head, "channels")


def _on_a_vector(part: Component) -> Expectations:
    flat = Shape("a norm for vectors, such as 'BN1d'", lambda node: node.text not in ("BN", "BN2d", "BN3d"))
    yield Expectation(part.node["norm_cfg"]["type"], flat)
    if part.node["norm_cfg"]["type"].text == "GN":
        yield Expectation(part.node["norm_cfg"], Keys(("num_groups",)))


def _towers(head: Component) -> Expectations:
    yield from _grouped(head, "feat_channels") if head["stacked_convs"].on else ()
    if head.accepts("regress_ranges") and (levels := head["strides"].length):
        yield Expectation(
            head["regress_ranges"], list_of_length(levels, "one for each stride")._replace(only_trains=True)
        )
        yield from (Expectation(pair, _BOUNDS) for pair in head.node["regress_ranges"].children())


def _weighs_boxes(head: Component) -> Expectations:
    if head.part("loss_bbox") in _BY_COORDINATE:
        yield Expectation(head.node["loss_bbox"]["type"], _ONE_FOR_EACH_BOX)


def _by_index(head: Component) -> Expectations:
    if head.part("loss_cls") in _NEEDS_SCORES:
        yield Expectation(head.node["loss_cls"]["type"], _TAKES_INDICES)


def _on_points(head: Component) -> Expectations:
    points = Shape("'MlvlPointGenerator' in this head", lambda node: node.text != "AnchorGenerator", only_trains=True)
    yield Expectation(head.node["anchor_generator"]["type"], points)


def _proposals(head: Component) -> Expectations:
    loss = head.node["loss_cls"]
    if loss["type"].text == "CrossEntropyLoss" and loss["use_sigmoid"].on:
        yield Expectation(loss["class_weight"], optional(list_of_length(1, "as it scores only objectness")))


_NOT_EMPTY = Shape("a list of one entry or more", lambda node: node.length != 0)
_LISTED = _NOT_EMPTY._replace(fits=lambda node: node.is_list and node.on)
_BOUNDS = Shape("the least and the most", lambda node: node.length in (1, 2), only_trains=True)
_BY_COORDINATE = Behaviour("L1Loss SmoothL1Loss", "forward")
_NEEDS_SCORES = Behaviour("QualityFocalLoss VarifocalLoss mmdet.DiceLoss", "forward")
_ONE_FOR_EACH_BOX = never("an IoU loss, as this head weighs whole boxes", help="use `GIoULoss`")
_TAKES_INDICES = never("a loss that takes class indices, which this head gives", help="use `CrossEntropyLoss`")
_SIDES = Shape("a height and a width", lambda node: node.length != 1, only_trains=True)
_INITIALISERS = Shape("a dict, a list of dicts or None", lambda node: not node.text)
_DELTAS = Shape("a list of 4, for x, y, width and height", lambda node: node.length in (1, 4))
RECORDS = (
    Arguments(_PLAIN_PARTS, expect=_plain_part),
    Arguments("ResNet ResNetV1c ResNetV1d ResNeXt ResNet_CIFAR", relate=_resnet),
    Arguments("mmcls.SwinTransformer mmpretrain.SwinTransformer", relate=_swin),
    Arguments("StackedLinearClsHead LinearNeck LinearReduction", relate=_on_a_vector),
    Arguments("mmpretrain.ImageClassifier", expect=each(train_cfg=optional(DICT))),
    Arguments("EncoderDecoder", expect=each(decode_head=DICT)),
    Arguments("FCNHead", relate=_convolutions),
    Arguments("PSPHead ASPPHead UPerHead", relate=lambda head: _grouped(head, "channels")),
    Arguments("FPN", relate=lambda neck: _grouped(neck, "out_channels")),
    Arguments("FCOSHead ATSSHead", relate=_towers),
    Arguments("FCOSHead ATSSHead mmdet.RTMDetHead mmdet.RTMDetSepBNHead", relate=_weighs_boxes),
    Arguments("RPNHead", relate=_proposals),
    Arguments("BaseModule ResNet", defines="init_weights", relate=each(init_cfg=_INITIALISERS)),
    Arguments("RPNHead RetinaHead FCOSHead ATSSHead Shared2FCBBoxHead Shared4Conv1FCBBoxHead", relate=_by_index),
    Arguments("Shared2FCBBoxHead Shared4Conv1FCBBoxHead", expect=each(roi_feat_size=_WIDTH)),
    Arguments("mmdet.RTMDetHead mmdet.RTMDetSepBNHead", relate=_on_points),
    Arguments("YOLOX", relate=each(input_size=_SIDES)),
    Arguments("SegDataPreProcessor", relate=each(size=_SIDES)),
    Arguments("SingleRoIExtractor", expect=_roi_extractor),
    Arguments("AnchorGenerator", expect=each(scales=_NOT_EMPTY, ratios=_LISTED, scales_per_octave=optional(POSITIVE))),
    Arguments("DeltaXYWHBBoxCoder", expect=each(target_means=_DELTAS, target_stds=_DELTAS)),
    Arguments("RandomSampler", expect=each(num=NUMBER, pos_fraction=NUMBER)),
    Arguments("ATSSAssigner DynamicSoftLabelAssigner", expect=each(topk=WHOLE)),
    Arguments("DetDataPreprocessor", expect=each(pad_size_divisor=POSITIVE)),
)
