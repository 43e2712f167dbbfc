"""What a folder of VOC annotations holds."""

from __future__ import annotations

from typing import Iterable, Mapping, Sequence

from mmlint.datasets.facts import FileFault, FileFaults, Size, TextLines, large_enough
from mmlint.records import NamedTuple


class ObjectName(NamedTuple):
    objects: int
    first_file: str
    images: Sequence[int]
    """The indices, in the id list, of the images that hold it."""
    fault: FileFault | None
    """Files where such an object has a missing or bad `bndbox` or `difficult`. mmdet reads only its classes'."""


class Voc(NamedTuple):
    ids: TextLines
    names: Mapping[str, ObjectName]
    """By the exact text of `<name>`, in order of first use. An empty `<name>` is under ""."""
    sizes: tuple[Size | None, ...]
    """One for each id: what `<size>` states, if the file has it and was read."""
    absent: FileFaults
    """XML files that are not there."""
    faults: FileFaults
    """XML files that do not parse, and under STRUCTURE those with a bad `<size>`."""
    nameless: FileFault | None
    """Files with an `<object>` that has no `<name>`."""
    unreached: int

    def surviving_images(self, classes: Iterable[str], filter_empty: bool, min_size: float) -> list[int]:
        """The indices of the ids that mmdet's training filter keeps. An image of unstated size counts as kept."""
        indices: Iterable[int] = range(len(self.sizes))
        if filter_empty:
            indices = sorted(set().union(*(self.names[name].images for name in classes if name in self.names)))
        return large_enough(indices, self.sizes, min_size)
