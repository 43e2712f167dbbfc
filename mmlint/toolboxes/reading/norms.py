"""The BatchNorm layers of a model: those that are synchronised, and those that see one value for each channel."""

from __future__ import annotations

import math
from typing import Iterator, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.network import PooledNorm
from mmlint.experiment.sources.base import Source
from mmlint.toolboxes.behaviour import heads, models
from mmlint.toolboxes.behaviour.backbones import BACKBONES

_SYNC_NAMES = ("SyncBN", "SyncBatchNorm")
_BATCH_NORMS = ("BN", "BN1d", "BN2d", "SyncBN", "BatchNorm1d", "BatchNorm2d")


def _kind(norm: Node) -> str:
    return (norm["type"].text or "").rpartition(".")[2]


@shared
def _sync_norms_in(node: Node) -> Sequence[Node]:
    return [norm for norm in node.dicts() if "type" in norm.data and _kind(norm) in _SYNC_NAMES]


def sync_norms(model: Component) -> list[Node]:
    norms = (norm for part in model.node.children() for norm in _sync_norms_in(part))
    return [norm["type"] for norm in norms if not _lacks_convolutions(model.beside(model.node.owner(norm)))]


def _lacks_convolutions(head: Component) -> bool:
    """Such a head never builds its `norm_cfg`."""
    optional = head in heads.OPTIONAL_CONVOLUTIONS and head not in heads.FIXED_CONVOLUTIONS
    return optional and all(head[f"num_{part}_convs"].off for part in ("shared", "cls", "reg"))


def _pooled(part: Component, why: str) -> Iterator[PooledNorm]:
    norm = part["norm_cfg"]
    if _kind(norm) in _BATCH_NORMS:
        yield PooledNorm(part, norm, why, _kind(norm) in _SYNC_NAMES)


def pooled_in_segmentor(model: Component) -> Iterator[PooledNorm]:
    outer = [*model.parts("decode_head"), *model.parts("auxiliary_head")]
    nesting = [head for head in outer if head.node["kernel_generate_head"].is_dict]
    for part in (
        *outer,
        *(inner for head in nesting for inner in head.parts("kernel_generate_head")),
        *model.parts("backbone"),
    ):
        if part in heads.POOLS_BY_SCALES and 1 in (part["pool_scales"].list_of(int) or ()):
            yield from _pooled(part, "pools its features to 1x1, as `pool_scales` holds a 1")
        elif part in models.POOLS_TO_ONE:
            yield from _pooled(part, "pools its features to 1x1")


def pooled_in_classifier(model: Component, source: Source | None) -> Iterator[PooledNorm]:
    for part in (*model.parts("neck"), *model.parts("head")):
        if part in models.NORMALISES_A_VECTOR:
            yield from _pooled(part, "normalises a flat vector")
    backbone = model.part("backbone")
    record = BACKBONES.of(backbone)
    if source is None or backbone is None or record is None or record.stem_stride is None:
        return
    strides, stages = backbone["strides"].list_of(int), backbone["num_stages"].integer
    frozen = backbone["frozen_stages"].integer
    if not strides or not stages or frozen is None or frozen >= stages or not backbone["norm_eval"].off:
        return
    reduction = record.stem_stride * math.prod(strides)
    known = source.pipeline.sizes_after(None) or source.pipeline.sizes_after(source.images and source.images.sizes)
    if known and known.sizes and all(max(size) <= reduction for size in known.sizes):
        yield from _pooled(backbone, f"shrinks images by {reduction}, down to 1x1")
