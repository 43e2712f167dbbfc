"""What the framework's own classes expect of their arguments, where their constructors check nothing."""

from __future__ import annotations

from typing import Callable, Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.records import dataclass
from mmlint.toolboxes.behaviour.changes import unchanged, words_in
from mmlint.toolboxes.behaviour.metrics import SEGMENTATION_MEASURES
from mmlint.toolboxes.behaviour.record import Behaviour, Records, kin
from mmlint.toolboxes.behaviour.shapes import DICT, DICTS, INTERVAL, NUMBER, POSITIVE, TEXT, WHOLE, one_of, optional

Expectations = Iterator[Expectation]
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
_PLAIN_PARTS = """ImageClassifier EncoderDecoder FasterRCNN MaskRCNN CascadeRCNN RetinaNet FCOS ATSS YOLOX ResNet
ResNetV1c ResNetV1d ResNet_CIFAR ResNeXt FPN ChannelMapper YOLOXPAFPN LinearClsHead MultiLabelLinearClsHead FCNHead
PSPHead ASPPHead UPerHead SegformerHead DepthwiseSeparableASPPHead RPNHead RetinaHead FCOSHead ATSSHead YOLOXHead
Shared2FCBBoxHead FCNMaskHead"""
_RESNET = kin("ResNet")
_ALWAYS_NORMALISES = kin("ResNet BaseDecodeHead FPN")
_NORMALISES_ITS_STACK = kin("FCOSHead")
_ROI_LAYERS = one_of(
    *"RoIAlign RoIPool SimpleRoIAlign DeformRoIPoolPack ModulatedDeformRoIPoolPack RoIAlignRotated".split(),
    *"RiRoIAlignRotated PrRoIPool DeformRoIPool BezierAlign".split(),
)
_ANY_NORM = ("type", "requires_grad", "_scope_", "eps", "affine")
_BATCH_NORM = Keys(allowed=(*_ANY_NORM, "momentum", "track_running_stats", "process_group"))
_NORMS = {"BN": _BATCH_NORM, "BN2d": _BATCH_NORM, "SyncBN": _BATCH_NORM, "GN": Keys(("num_groups",), _ANY_NORM)}


@dataclass(frozen=True, eq=False)
class Arguments(Behaviour):
    rests_on: str = ""
    expect: Callable[[Component], Expectations] = lambda part: iter(())


def expectations_of(part: Component) -> Expectations:
    """Code of the user's that mentions an argument may take any value for it."""
    words = words_in(part.info) if part.info and part.node.is_dict and (part.stock or unchanged(part)) else None
    for expectation in () if words is None else _expectations(part):
        below = expectation.node.key[len(part.node.key) :]
        if not words or (below and below[0] not in words):
            yield expectation


def _expectations(part: Component) -> Expectations:
    if part.registry in ("model", "optimizer"):
        yield from _numbers(part)
    if part.registry == "dataset" and "pipeline" in part.node.data:
        yield Expectation(part.node["pipeline"], optional(DICTS))
        if isinstance(part.default("data_prefix"), dict):
            yield Expectation(part.node["data_prefix"], DICT)
    for record in ARGUMENTS.all_of(part):
        yield from record.expect(part)


def _plain_part(part: Component) -> Expectations:
    node = part.node
    for name in sorted(node.data.keys() & _BY_ARGUMENT.keys()):
        # Where None is the default, the class knows what to do with it.
        if node.data[name].data is not None or part.default(name) is not None:
            yield Expectation(node[name], _BY_ARGUMENT[name])
    if part in _ALWAYS_NORMALISES or (part in _NORMALISES_ITS_STACK and part["stacked_convs"].on):
        yield from _norm(part)
    if part in _RESNET:
        yield from (Expectation(stride, POSITIVE) for stride in node["strides"].children())


def _norm(owner: Component) -> Expectations:
    norm, kind = owner.node["norm_cfg"], owner.node["norm_cfg"]["type"].text
    if kind in ("LN", "BN1d", "BN3d"):
        yield Expectation(norm["type"], Shape("a norm for 2D feature maps, such as 'BN' or 'GN'", lambda node: False))
    elif kind in _NORMS:
        yield Expectation(norm, _NORMS[kind])
        yield Expectation(norm["requires_grad"], Shape("True or False", lambda node: isinstance(node.data, bool)))


def _resize(part: Component) -> Expectations:
    if part.accepts("scale_factor") and part.node["scale_factor"].unset and part.node["scale"].unset:
        yield Expectation(part.node, Keys(("scale",)))
    # One that keeps the ratio takes only the largest and the smallest number.
    if part["keep_ratio"].off:
        yield from (Expectation(part.node[name], _SIZE) for name in ("scale", "img_scale"))


def _normalize(part: Component) -> Expectations:
    mean = part.node["mean"].length
    same = Shape("as long as `mean`", lambda std: std.length in (1, None, mean) or mean in (1, None))
    yield Expectation(part.node["std"], same)


def _roi_extractor(part: Component) -> Expectations:
    layer = part.node["roi_layer"]
    yield Expectation(layer["type"], _ROI_LAYERS)
    if layer["type"].text == "RoIAlign" and layer["sampling_ratio"].data is None:
        yield Expectation(layer["sampling_ratio"], NUMBER)
    yield Expectation(layer, Keys(("type", "output_size") if layer["out_size"].absent else ()))


def _mask_folders(dataset: Component) -> Expectations:
    if any(step["type"].text == "LoadAnnotations" for step in dataset.node["pipeline"].each()):
        yield Expectation(dataset.node["data_prefix"], Keys(("img_path", "seg_map_path")))


def _old_prefix(dataset: Component) -> Expectations:
    if not dataset.accepts("metainfo"):
        yield Expectation(dataset.node["data_prefix"], TEXT)


def _each(**shapes: Shape | Keys) -> Callable[[Component], Expectations]:
    return lambda part: (Expectation(part.node[name], shape) for name, shape in shapes.items())


def _measures(part: Component) -> Expectations:
    return (Expectation(name, one_of(*SEGMENTATION_MEASURES)) for name in part.node["iou_metrics"].each())


def _one_floor(hook: Component) -> Expectations:
    lowest, ratio = hook.node["min_lr"], hook.node["min_lr_ratio"]
    outcome, help = "AssertionError, in the hook's constructor", "set `min_lr` or `min_lr_ratio`, but not both"
    if lowest.given:
        yield Expectation(ratio, Shape("None beside `min_lr`", lambda node: node.unset, (), outcome, help))
    elif lowest.unset and ratio.unset:
        yield Expectation(hook.node, Shape("one with a lowest rate", lambda node: False, (), outcome, help))


ARGUMENTS = Records(
    Arguments(
        """mmcv.CosineAnnealingLrUpdaterHook mmcv.FlatCosineAnnealingLrUpdaterHook mmcv.CosineRestartLrUpdaterHook
        mmcv.LinearAnnealingLrUpdaterHook""",
        expect=_one_floor,
    ),
    Arguments(_PLAIN_PARTS, expect=_plain_part),
    Arguments("Resize", expect=_resize),
    Arguments("Resize RandomCrop CenterCrop Pad", expect=_each(crop_size=_SIZE, size=_SIZE)),
    Arguments("Normalize", expect=_normalize),
    Arguments("EncoderDecoder", expect=_each(decode_head=DICT)),
    Arguments("SingleRoIExtractor", expect=_roi_extractor),
    Arguments("IoUMetric", expect=_measures),
    Arguments("VOCMetric", expect=_each(eval_mode=one_of("area", "11points"))),
    Arguments("RepeatDataset", expect=_each(times=POSITIVE)),
    Arguments("EpochBasedTrainLoop IterBasedTrainLoop", expect=_each(val_interval=INTERVAL)),
    Arguments("mmcls.CustomDataset", defines="load_annotations load_data_list", expect=_old_prefix),
    Arguments("CocoDataset", defines="load_data_list", expect=_each(data_prefix=Keys(("img",)))),
    Arguments("BaseSegDataset", defines="load_data_list", expect=_mask_folders),
)


def _numbers(part: Component) -> Expectations:
    for name in part.node.data.keys() & ALWAYS_USED:
        if part.node.data[name].data is None and isinstance(part.default(name), (int, float)):
            yield Expectation(part.node[name], NUMBER)
