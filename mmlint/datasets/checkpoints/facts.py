"""What a checkpoint holds."""

from __future__ import annotations

from types import MappingProxyType
from typing import Mapping

from mmlint.records import NamedTuple


class SavedOptimizer(NamedTuple):
    groups: int
    settings: frozenset[str]
    """The names of those of its first group, such as "momentum"."""
    shapes: frozenset[tuple[int, ...]]
    """Of the tensors that it keeps for the weights."""


class SavedWeights(NamedTuple):
    path: str
    keys: tuple[str, ...]
    """The keys of the saved dict, and of its `meta` as in "meta.epoch"; or the weights' own names."""
    weights: Mapping[str, tuple[int, ...] | None]
    """What the loader takes: `state_dict` if there is one, else the whole dict. None for what is not a plain tensor."""
    globals: frozenset[str] = frozenset()
    """The classes and functions that unpickling would import."""
    layers: Mapping[str, tuple[int, ...]] = MappingProxyType({})
    """The shape of each layer's `weight`, or else of its `bias`, without a wrapper's "module." in front."""
    nested: str | None = None
    """Another key than `state_dict` under which there are weights."""
    epoch: int | None = None
    iteration: int | None = None
    classes: tuple[str, ...] = ()
    nameless: bool = False
    """Its `CLASSES` is None."""
    optimizer: SavedOptimizer | None = None
