"""Facts about point clouds."""

from __future__ import annotations

from typing import Mapping

from mmlint.datasets.facts import FileFaults
from mmlint.records import NamedTuple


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
