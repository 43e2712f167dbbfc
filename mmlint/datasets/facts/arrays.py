"""Facts about checkpoints and point clouds."""

from __future__ import annotations

from typing import Mapping, NamedTuple

from mmlint.datasets.facts.common import FileFaults


class Checkpoint(NamedTuple):
    path: str
    keys: tuple[str, ...]
    """The keys of the saved dict: ("meta", "state_dict"), or the weights' own names."""
    weights: Mapping[str, tuple[int, ...] | None]
    """What the loader takes: `state_dict` if there is one, else the whole dict. None for what is not a plain tensor."""


class PointLabels(NamedTuple):
    path: str
    points: int
    values: Mapping[float, int]
    """Points by label, in ascending order. Whole numbers are ints, whatever type the file stores."""


class PointLabelFiles(NamedTuple):
    files: tuple[PointLabels, ...]
    faults: FileFaults
    unreached: int


class Scene(NamedTuple):
    """One entry of an mmdet3d info file. The names are relative to their `data_prefix` entries."""

    points: str | None
    labels: str | None
