"""The widths of the common backbones' outputs. Their constructors compute these, so the catalog cannot tell."""

from __future__ import annotations

from typing import Callable, Optional, Sequence, Tuple

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.records import dataclass
from mmlint.toolboxes.behaviour.record import Behaviour, Records

Stages = Optional[Tuple[Sequence[int], Tuple[Node, ...]]]
"""The width of each stage, and the settings that decide it."""


@dataclass(frozen=True, eq=False)
class Backbone(Behaviour):
    rests_on: str = "__init__ forward"
    check: str = "the feature widths"
    stages: Callable[[Component], Stages] = lambda backbone: None
    counts_from_end: bool = True
    """`out_indices` may be negative."""
    stem_stride: int | None = None
    """Set for those whose whole stride is this times their `strides`."""
    returns_maps: bool = False
    """It never pools its output to a vector."""


@shared
def backbone_widths(backbone: Component) -> Stages:
    """The widths of the tuple that the backbone returns. The last setting named is `out_indices`."""
    record = BACKBONES.of(backbone)
    stages = record.stages(backbone) if record else None
    wanted = backbone["out_indices"]
    indices = [wanted.integer] if wanted.integer is not None else wanted.list_of(int)
    if record is None or stages is None or not indices:
        return None
    widths, deciders = stages
    if record.counts_from_end:
        indices = [index + len(widths) if index < 0 else index for index in indices]
    if min(indices) < 0 or max(indices) >= len(widths):
        return None
    return [width for stage, width in enumerate(widths) if stage in indices], (*deciders, wanted)


def _resnet(backbone: Component) -> Stages:
    depth, base, stages = backbone["depth"], backbone["base_channels"], backbone["num_stages"].integer
    if depth.integer not in (18, 34, 50, 101, 152, 200) or not base.integer or not stages or not 0 < stages <= 4:
        return None
    expansion = backbone.node["expansion"]
    factor = expansion.integer if not expansion.unset else 1 if depth.integer < 50 else 4
    return ([base.integer * factor * 2**stage for stage in range(stages)], (depth, base)) if factor else None


def _mobilenet_v2(backbone: Component) -> Stages:
    factor = backbone["widen_factor"]
    if not factor.number or not 0 < factor.number < 100:
        return None
    widths = [_divisible_by_8(width * factor.number) for width in (16, 24, 32, 64, 96, 160, 320)]
    # mmseg's copy has no final convolution.
    last = [] if backbone.info and backbone.info.package == "mmseg" else [int(1280 * max(factor.number, 1))]
    return [*widths, *last], (backbone.node["type"], factor)


def _divisible_by_8(width: float) -> int:
    rounded = max(8, int(width + 4) // 8 * 8)
    return rounded + 8 if rounded < 0.9 * width else rounded


def _csp_darknet(backbone: Component) -> Stages:
    factor = backbone["widen_factor"]
    widths = {"P5": (64, 128, 256, 512, 1024), "P6": (64, 128, 256, 512, 768, 1024)}.get(backbone["arch"].text or "")
    if not factor.number or not 0 < factor.number < 100 or not widths or not backbone["arch_ovewrite"].unset:
        return None
    return [int(width * factor.number) for width in widths], (factor,)


def _by_arch(key: str, widths_of: Callable[[Node], Sequence[int] | None]) -> Callable[[Component], Stages]:
    """For backbones that keep a table of named sizes in the class attribute `key`."""

    def read(backbone: Component) -> Stages:
        arch = backbone["arch"]
        widths = widths_of(backbone.attribute(key)[arch.text.lower()] if arch.text else arch)
        return (widths, (arch,)) if widths else None

    return read


def _doubling(settings: Node | Component) -> Sequence[int] | None:
    width, stages = settings["embed_dims"].integer, settings["depths"].length
    return [width * 2**stage for stage in range(stages)] if width and stages and stages < 10 else None


def _swin(backbone: Component) -> Stages:
    if backbone["arch"].unset:
        widths = _doubling(backbone)
        return (widths, (backbone["embed_dims"],)) if widths else None
    stages = None if backbone["out_after_downsample"].on else _by_arch("arch_zoo", _doubling)(backbone)
    if stages is None or backbone.accepts("out_after_downsample"):
        return stages
    # Before it had that switch, each stage's output was taken after the merging of patches.
    return [*stages[0][1:], stages[0][-1]], stages[1]


def _mix_vision_transformer(backbone: Component) -> Stages:
    width, heads = backbone["embed_dims"], backbone["num_heads"].list_of(int)
    return ([width.integer * count for count in heads], (width,)) if width.integer and heads else None


_RESNETS = "ResNet ResNetV1c ResNetV1d ResNeXt ResNeSt Res2Net SEResNet"
BACKBONES = Records(
    Backbone(_RESNETS, stages=_resnet, counts_from_end=False, stem_stride=4, returns_maps=True),
    Backbone("ResNet_CIFAR", stages=_resnet, counts_from_end=False, stem_stride=1, returns_maps=True),
    Backbone("MobileNetV2", stages=_mobilenet_v2, counts_from_end=False, returns_maps=True),
    Backbone("CSPDarknet mmdet.CSPNeXt", stages=_csp_darknet, counts_from_end=False),
    Backbone("SwinTransformer", stages=_swin),
    Backbone("ConvNeXt", stages=_by_arch("arch_settings", lambda arch: arch["channels"].list_of(int))),
    Backbone("MixVisionTransformer", stages=_mix_vision_transformer),
)
