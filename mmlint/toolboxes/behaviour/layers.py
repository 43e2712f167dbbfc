"""What the weights of the common heads and backbones are called, and what those backbones need of an image."""

from __future__ import annotations

from typing import Callable, Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.inputs import SideLimits
from mmlint.experiment.weights import Landmark
from mmlint.records import dataclass
from mmlint.toolboxes.behaviour import losses
from mmlint.toolboxes.behaviour.record import Behaviour, Records

WHOLE_MODEL = Behaviour(
    "ImageClassifier EncoderDecoder SingleStageDetector TwoStageDetector", "__init__ _load_from_state_dict", family=True
)
"""Each of its parts is an attribute of the name that the config gives it."""


@dataclass(frozen=True, eq=False)
class LastLayer(Behaviour):
    rests_on: str = "__init__ _init_layers _init_predictor"
    check: str = "the checkpoint's layers"
    name: str = ""
    rows: Callable[[Component, int], int | None] = lambda head, count: count
    width: str = ""
    """The argument that gives the number of its inputs."""


def _with_background(head: Component, count: int) -> int | None:
    loss = head.part("loss_cls")
    if loss in losses.SEESAW:
        return count + 2
    return count + 1 if loss in losses.CROSS_ENTROPY or loss in losses.FOCAL else None


def _by_activation(head: Component, count: int) -> int | None:
    loss = head.part("loss_cls")
    if loss is None or loss.node["use_sigmoid"].unknown:
        return None
    return count if loss.node["use_sigmoid"].on else count + 1


def _for_each_anchor(head: Component, count: int) -> int | None:
    anchors, scores = head["anchor_generator"], _by_activation(head, count)
    scales = anchors["scales"].length or anchors["scales_per_octave"].integer
    if anchors["type"].text != "AnchorGenerator" or not (scores and scales and anchors["ratios"].length):
        return None
    return scores * scales * (anchors["ratios"].length or 0)


def _maps(head: Component, count: int) -> int | None:
    return count if head.node["out_channels"].unset else head.node["out_channels"].integer


def _masks(head: Component, count: int) -> int | None:
    return count if head["class_agnostic"].off else None


LAST_LAYERS = Records(
    LastLayer("LinearClsHead MultiLabelLinearClsHead", name="fc"),
    LastLayer("VisionTransformerClsHead DeiTClsHead", name="layers.head"),
    LastLayer("BaseDecodeHead", family=True, name="conv_seg", rows=_maps, width="channels"),
    LastLayer(
        "Shared2FCBBoxHead Shared4Conv1FCBBoxHead", name="fc_cls", rows=_with_background, width="fc_out_channels"
    ),
    LastLayer("BBoxHead ConvFCBBoxHead", name="fc_cls", rows=_with_background),
    LastLayer("FCNMaskHead HTCMaskHead", name="conv_logits", rows=_masks),
    LastLayer("RetinaHead", name="retina_cls", rows=_for_each_anchor, width="feat_channels"),
    LastLayer("ATSSHead PAAHead", name="atss_cls", rows=_for_each_anchor, width="feat_channels"),
    LastLayer("GFLHead", name="gfl_cls", rows=_by_activation),
    LastLayer("TOODHead", name="tood_cls", rows=_for_each_anchor),
    LastLayer("FCOSHead FoveaHead", name="conv_cls", width="feat_channels"),
    LastLayer("VFNetHead", name="vfnet_cls"),
    LastLayer("YOLOXHead YOLOXHeadModule", name="multi_level_conv_cls.0"),
    LastLayer("RTMDetSepBNHead RTMDetInsSepBNHead RTMDetSepBNHeadModule", name="rtm_cls.0"),
    LastLayer("YOLOv8HeadModule", name="cls_preds.0.2"),
    LastLayer("YOLOv6HeadModule PPYOLOEHeadModule", name="cls_preds.0"),
    LastLayer("CenterNetHead", name="heatmap_head.2"),
    LastLayer("DETRHead", name="fc_cls", rows=_by_activation),
    LastLayer("DeformableDETRHead DINOHead", name="cls_branches.0", rows=_by_activation),
)
PLAIN_LAST_LAYER = Behaviour(
    """FCNHead PSPHead ASPPHead UPerHead DepthwiseSeparableASPPHead SegformerHead Shared2FCBBoxHead
    Shared4Conv1FCBBoxHead RetinaHead ATSSHead FCOSHead""",
    LastLayer.rests_on,
    check=LastLayer.check,
)


@dataclass(frozen=True, eq=False)
class Trunk(Behaviour):
    rests_on: str = "__init__ forward _load_from_state_dict"
    check: str = "the checkpoint's layers"
    parts: str = ""
    """First words of the weights of its stages."""
    landmarks: Callable[[Component], Iterator[Landmark]] = lambda backbone: iter(())
    limits: Callable[[Component], SideLimits | None] = lambda backbone: None


_SWIN_OVERRIDES = ("window_size", "pad_small_map", "downsample", "downsample_cfg")
_THIRD_STAGE = {18: 2, 34: 6, 50: 6, 101: 23, 152: 36}


def _resnet(backbone: Component) -> Iterator[Landmark]:
    depth, width = backbone["depth"], backbone["base_channels"]
    if depth.integer not in _THIRD_STAGE:
        return
    yield Landmark("layer1.0.conv3", depth, depth.data >= 50, implied_by="layer1.0.conv2")
    if backbone.name.startswith("ResNet") and backbone.node["expansion"].unset:
        yield Landmark("layer1.0.conv1", width, rows=width.integer)
        stem = backbone["stem_channels"]
        yield from (Landmark(name, stem, rows=stem.integer) for name in ("conv1", "stem.6", "stem.2.conv"))
        if width.integer and backbone["strides"][0].integer == 1 and backbone["avg_down"].off:
            entering = width.integer if stem.unset else stem.integer
            widens = entering != width.integer * (4 if depth.data >= 50 else 1)
            changed = stem if stem.value and stem.value.replaced else width
            yield from [Landmark("layer1.0.downsample.0", changed, widens, None, "layer1.0.conv2")] if entering else []
    if (backbone["num_stages"].integer or 0) > 1:
        yield Landmark("layer1.2.conv1", depth, depth.data > 18, implied_by="layer2.0.conv1")
    if (backbone["num_stages"].integer or 0) > 2:
        blocks = _THIRD_STAGE[depth.data]
        yield Landmark(f"layer3.{blocks - 1}.conv1", depth, implied_by="layer4.0.conv1")
        yield Landmark(f"layer3.{blocks}.conv1", depth, present=False)


def _unet(backbone: Component) -> SideLimits | None:
    strides, pools = backbone["strides"].list_of(int), backbone["downsamples"].list_of(int)
    if strides is None or pools is None or len(strides) != len(pools) + 1 or len(pools) > 20:
        return None
    divisor = 2 ** sum(stride == 2 or bool(pool) for stride, pool in zip(strides[1:], pools))
    crash = f"AssertionError: The input image size should be divisible by the whole downsample rate {divisor}"
    return SideLimits(backbone, backbone["downsamples"], divisor, crash=crash)


def _swin_limits(backbone: Component) -> SideLimits | None:
    """mmdet's and mmseg's classes of this name always pad."""
    arch, window, patch = backbone["arch"], backbone["window_size"], backbone["patch_size"].integer
    layout = backbone.attribute("arch_zoo")[arch.text.lower()] if arch.text else arch
    stages = min(layout["depths"].length or 0, layout["num_heads"].length or 0)
    plain = backbone.accepts("pad_small_map") and all(backbone[name].off for name in ("pad_small_map", "patch_cfg"))
    overrides = [entry for entry in backbone["stage_cfgs"].walk() if entry.unknown or entry.name in _SWIN_OVERRIDES]
    if not (plain and stages and stages < 10 and patch and window.integer) or overrides:
        return None
    # Each halving rounds up.
    least = (window.integer - 1) * patch * 2 ** (stages - 1) + 1
    crash = f"AssertionError: The input shape is smaller than the window size ({window.integer})"
    return SideLimits(backbone, window, least=least, crash=crash, cure="set `pad_small_map=True` on the backbone")


TRUNKS = Records(
    Trunk("ResNet ResNetV1c ResNetV1d ResNeXt ResNet_CIFAR", parts="conv1 bn1 gn1 stem layer1", landmarks=_resnet),
    Trunk("Res2Net ResNeSt SEResNet MobileNetV2", parts="conv1 bn1 stem layer1"),
    Trunk("SwinTransformer", parts="patch_embed stages", limits=_swin_limits),
    Trunk("ConvNeXt", parts="downsample_layers stages"),
    Trunk("CSPDarknet CSPNeXt", parts="stem stage1"),
    Trunk("MixVisionTransformer", parts="layers"),
    Trunk("VisionTransformer", parts="patch_embed layers"),
    Trunk("UNet", parts="encoder decoder", limits=_unet),
)


def renames_weights(backbone: Component) -> bool:
    """The transformers of mmseg before 0.18 convert a checkpoint's names as they load it, or have other names."""
    return backbone.accepts("pretrain_style") or backbone.accepts("embed_dim")
