"""What a checkpoint holds."""

from __future__ import annotations

from typing import Mapping, NamedTuple


class SavedWeights(NamedTuple):
    path: str
    keys: tuple[str, ...]
    """The keys of the saved dict: ("meta", "state_dict"), or the weights' own names."""
    weights: Mapping[str, tuple[int, ...] | None]
    """What the loader takes: `state_dict` if there is one, else the whole dict. None for what is not a plain tensor."""
    globals: frozenset[str] = frozenset()
    """The classes and functions that unpickling would import."""
