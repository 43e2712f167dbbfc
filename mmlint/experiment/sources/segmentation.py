"""Images with masks, and point clouds with a label for each point."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Iterable, Mapping, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Problem
from mmlint.datasets.masks.facts import Masks, SegmentationPairs, SizeMismatch
from mmlint.datasets.points.facts import PointLabelFiles, Scene
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import DataPath, LabelSeen, Source, fact, problems_of
from mmlint.findings import Place, Span

IGNORED = 255


@dataclass(frozen=True, eq=False)
class MaskSource(Source):
    image_folder: DataPath
    mask_folder: DataPath
    split_file: DataPath | None
    image_suffix: Node
    mask_suffix: Node
    replaces_everywhere: bool
    """The mask's name comes from `str.replace`, rather than from swapping the end of the image's."""
    reduces_zero: Node
    """The flag that decides for this split whether 0 is ignored and the other labels move down."""
    table: Sequence[int] | None
    """The label for each of the 256 mask values. None if masks are not loaded in a way that mmlint knows."""
    loads_masks: Component | None
    """The step that loads masks; None where the evaluation reads them itself."""
    unit = "pixel"

    @cached_property
    def _scan(self) -> SegmentationPairs | Problem | None:
        if self.scanner is None:
            return None
        folders, split = (self.image_folder.path, self.mask_folder.path), self.split_file and self.split_file.path
        suffixes = self.image_suffix.data, self.mask_suffix.data
        return self.scanner.segmentation_pairs(*folders, *suffixes, split, self.replaces_everywhere)

    @property
    def pairs(self) -> SegmentationPairs | None:
        return fact(self._scan)

    @cached_property
    def masks(self) -> Masks | None:
        if self.scanner is None or self.pairs is None or self.table is None or self.is_subset or self.problems():
            return None
        return self.scanner.masks(self.mask_folder.path, self.pairs.masks)

    @property
    def relabelled(self) -> str | None:
        if self.table is not None:
            return super().relabelled
        return super().relabelled or "mmlint cannot tell how its masks are read"

    @cached_property
    def size_mismatches(self) -> tuple[SizeMismatch, ...]:
        return (
            self.scanner.size_mismatches(self.pairs)
            if self.scanner and self.pairs and self.masks and self.images
            else ()
        )

    def first_position(self, path: str, value: int) -> tuple[int, int] | None:
        return self.scanner.first_positions(path, [value]).get(value) if self.scanner else None

    def file_place(self, path: str, message: str = "") -> Place:
        return Place(message, Span(path), self.mask_folder.node.key)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        if self.scanner is None:
            return []
        folders = [self.image_folder, self.mask_folder] if self.table else [self.image_folder]
        absent = problems_of(*((folder, self.scanner.folder_problem(folder.path)) for folder in folders))
        return absent + problems_of((self.split_file or (None if absent else self.image_folder), self._scan))

    @cached_property
    def _labels(self) -> Mapping[int, LabelSeen] | None:
        if self.masks is None or self.table is None or self.relabelled:
            return None
        first: dict[int, str] = {}
        files: Counter[int] = Counter()
        for mask in self.masks.files:
            for label in {self.table[value] for value in mask.values}:
                files[label] += 1
                first.setdefault(label, mask.path)
        return {label: LabelSeen(files[label], self.file_place(first[label])) for label in sorted(files)}

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        return self._labels

    def amounts(self, task: str | None = None) -> Mapping[int, int]:
        amounts: Counter[int] = Counter()
        for value, pixels in self.masks.pixels().items() if self.masks and self.table and not self.relabelled else ():
            amounts[(self.table or ())[value]] += pixels
        return amounts

    def unreached(self) -> int:
        return super().unreached() + (self.masks.unreached if self.masks else 0)

    def size(self) -> int | None:
        return len(self.pairs.images) if self.pairs else None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        return self.pairs and (self.image_folder, self.pairs.images)

    def index(self) -> DataPath | None:
        return self.split_file

    def why_empty(self) -> tuple[Place, str]:
        if self.split_file:
            return super().why_empty()
        if self.pairs and self.pairs.other_images:
            suffix = max(self.pairs.other_images.items(), key=lambda item: len(item[1].names))[0]
            return self.image_suffix.place(
                f"no image ends in {self.image_suffix.text!r}"
            ), f"set `img_suffix={suffix!r}`"
        return self.image_folder.node.place(
            f"no image ends in {self.image_suffix.text!r}"
        ), "check the folder and `img_suffix`"

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.masks.files), "mask")] if self.masks else []


@dataclass(frozen=True, eq=False)
class PointSource(Source):
    infos: DataPath
    label_folder: DataPath
    dtype: str
    mapping: Component | None
    """The transform that turns ids into labels."""
    table: Sequence[int]
    """The label that it gives each id."""
    unit = "point"

    @cached_property
    def _scan(self) -> tuple[Scene, ...] | Problem | None:
        return self.scanner.scenes(self.infos.path) if self.scanner else None

    @cached_property
    def files(self) -> PointLabelFiles | None:
        scenes = fact(self._scan)
        if self.scanner is None or scenes is None or self.relabelled:
            return None
        return self.scanner.point_labels(self.label_folder.path, [s.labels for s in scenes if s.labels], self.dtype)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.infos, self._scan))

    def label_of(self, value: float) -> int | None:
        """None where the mapping itself fails."""
        if self.mapping is None:
            return int(value)
        return self.table[int(value)] if -len(self.table) <= value < len(self.table) else None

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        if self.files is None:
            return None
        seen: dict[int, LabelSeen] = {}
        for file in self.files.files:
            for label in {self.label_of(value) for value in file.values}:
                if label is not None:
                    earlier = seen.get(label) or LabelSeen(0, Place("", Span(file.path), self.infos.node.key))
                    seen[label] = earlier._replace(samples=earlier.samples + 1)
        return dict(sorted(seen.items()))

    def amounts(self, task: str | None = None) -> Mapping[int, int]:
        amounts: Counter[int] = Counter()
        for value, points in (
            entry for file in (self.files.files if self.files else ()) for entry in file.values.items()
        ):
            label = self.label_of(value)
            amounts[int(value) if label is None else label] += points
        return amounts

    def unreached(self) -> int:
        return self.files.unreached if self.files else 0

    def index(self) -> DataPath:
        return self.infos

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.files.files), "point label file")] if self.files else []
