"""The model's layers, as far as their sizes and their normalisation go."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.records import NamedTuple


class Link(NamedTuple):
    """What a part of the model expects of the features before it, and what it gets."""

    consumer: Component
    expects: Node
    gets: int | Sequence[int]
    producer: Component
    deciders: tuple[Node, ...]
    """The producer's settings that decide the widths."""


class Pick(NamedTuple):
    """An index into a backbone's or a neck's outputs."""

    consumer: Component
    position: Node
    producer: Component
    available: int
    decider: Node


class Levels(NamedTuple):
    """A head's strides, which have to number the levels of the pyramid below it."""

    head: Component
    strides: Node
    available: int
    decider: Node
    exact: bool
    """False where the head just leaves spare levels unused."""


class PooledNorm(NamedTuple):
    """BatchNorm that sees one value for each channel of a sample."""

    owner: Component
    norm: Node
    why: str
    synchronised: bool


class Features(NamedTuple):
    """The widths and the levels that the parts of a model hand to each other."""

    input_channels: Node | None = None
    links: Sequence[Link] = ()
    picks: Sequence[Pick] = ()
    levels: Sequence[Levels] = ()


class Network(NamedTuple):
    features: Features = Features()
    pooled_norms: Sequence[PooledNorm] = ()
    sync_norms: Sequence[Node] = ()
    """The `type` of each SyncBN that is built."""
    mask_head: Node | None = None
    """The part that learns from instance masks."""
    boxes_only: Component | None = None
    """The model, if it certainly predicts no masks."""
