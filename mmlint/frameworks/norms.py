"""Finding BatchNorm layers that see a single value for each channel of a sample."""

from __future__ import annotations

from typing import Iterator

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.run import PooledNorm
from mmlint.experiment.sources.base import Source
from mmlint.frameworks.backbones import RESNETS

_POOLING_BACKBONES = ("BiSeNetV1", "BiSeNetV2", "STDCContextPathNet", "FastSCNN", "ICNet")


def _is_batch_norm(norm: Node) -> bool:
    return (norm["type"].text or "").rpartition(".")[2] in (
        "BN",
        "BN1d",
        "BN2d",
        "SyncBN",
        "BatchNorm1d",
        "BatchNorm2d",
    )


def pooled_in_segmentor(model: Component) -> Iterator[PooledNorm]:
    heads = [*model.parts("decode_head"), *model.parts("auxiliary_head")]
    heads += [
        inner
        for head in heads
        if head.node["kernel_generate_head"].is_dict
        for inner in head.parts("kernel_generate_head")
    ]
    for part in (*heads, *model.parts("backbone")):
        if not part.stock or not _is_batch_norm(part["norm_cfg"]):
            continue
        if part.is_a("PSPHead", "UPerHead", "APCHead") and 1 in (part["pool_scales"].list_of(int) or ()):
            yield PooledNorm(part, part["norm_cfg"], "pools its features to 1x1, as `pool_scales` holds a 1")
        elif part.is_a("ASPPHead", *_POOLING_BACKBONES):
            yield PooledNorm(part, part["norm_cfg"], "pools its features to 1x1")


def pooled_in_classifier(model: Component, source: Source | None) -> Iterator[PooledNorm]:
    for part in (*model.parts("neck"), *model.parts("head")):
        if part.is_stock("LinearNeck", "NonLinearNeck", "StackedLinearClsHead") and _is_batch_norm(part["norm_cfg"]):
            yield PooledNorm(part, part["norm_cfg"], "normalises a flat vector")
    backbone = model.part("backbone")
    if (
        source is None
        or backbone is None
        or not backbone.is_stock(*RESNETS)
        or not _is_batch_norm(backbone["norm_cfg"])
    ):
        return
    strides, stages = backbone["strides"].list_of(int), backbone["num_stages"].integer
    frozen = backbone["frozen_stages"].integer
    if not strides or not stages or frozen is None or frozen >= stages or not backbone["norm_eval"].off:
        return
    reduction = 1 if backbone.name == "ResNet_CIFAR" else 4
    for stride in strides:
        reduction *= stride
    known = source.pipeline.sizes_after(None) or source.pipeline.sizes_after(source.images and source.images.sizes())
    if known and known.sizes and all(max(size) <= reduction for size in known.sizes):
        yield PooledNorm(backbone, backbone["norm_cfg"], f"shrinks images by {reduction}, down to 1x1")
