"""Images with masks, and point clouds with a label for each point."""

from __future__ import annotations

from collections import Counter
from typing import Collection, Iterable, Iterator, Mapping, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Problem
from mmlint.datasets.images.facts import Images
from mmlint.datasets.masks.facts import Mask, Masks, SegmentationPairs, SizeMismatch
from mmlint.datasets.points.facts import PointLabelFiles, Scene
from mmlint.experiment.components import Component
from mmlint.experiment.pipeline import Does
from mmlint.experiment.sources.base import DataPath, FileGroup, LabelSeen, Source, fact, problems_of
from mmlint.findings import Place, Span
from mmlint.records import cached_property, dataclass

IGNORED = 255


@dataclass(frozen=True, eq=False)
class MaskFiles(Source):
    """Masks, whatever finds them."""

    mask_folder: DataPath
    unit = "pixel"

    @cached_property
    def masks(self) -> Masks | None:
        raise NotImplementedError

    @cached_property
    def size_mismatches(self) -> tuple[SizeMismatch, ...]:
        return ()

    def label_of(self, value: int) -> int:
        return value

    def first_position(self, mask: Mask, value: int) -> tuple[int, int] | None:
        return self.scanner.first_positions(mask.path, [value]).get(value) if self.scanner else None

    def file_place(self, path: str, message: str = "") -> Place:
        return Place(message, Span(path), self.mask_folder.node.key)

    @cached_property
    def _labels(self) -> Mapping[int, LabelSeen] | None:
        if self.masks is None or self.relabelled:
            return None
        return _seen(((mask.path, map(self.label_of, mask.values)) for mask in self.masks.files), self.mask_folder)

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        return self._labels

    def amounts(self, task: str | None = None) -> Mapping[int, int]:
        amounts: Counter[int] = Counter()
        for value, pixels in self.masks.pixels().items() if self.masks and not self.relabelled else ():
            amounts[self.label_of(value)] += pixels
        return amounts

    def file_groups(self) -> Iterator[FileGroup]:
        yield from super().file_groups()
        if self.masks:
            # Missing images are the better finding.
            absent = {} if self.images and self.images.absent else self.masks.absent
            yield FileGroup("mask", self.mask_folder, self.masks.faults, self.masks.total, absent)

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.masks.files), "mask")] if self.masks else []


@dataclass(frozen=True, eq=False)
class MaskSource(MaskFiles):
    """Images, each with its mask."""

    image_folder: DataPath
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

    @cached_property
    def masks_as_images(self) -> Images | None:
        """The masks' headers, where another decoder than Pillow loads them. Their labels stay unknown."""
        steps = (step for step in self.pipeline.steps if step.component is self.loads_masks)
        decoding = next((step.decoding for step in steps), None)
        if (
            self.scanner is None
            or self.pairs is None
            or decoding is None
            or decoding.backend == "pillow"
            or self.is_subset
        ):
            return None
        return self.scanner.images(self.mask_folder.path, self.pairs.masks, decoding)

    def label_of(self, value: int) -> int:
        return self.table[value] if self.table else value

    @property
    def relabelled(self) -> str | None:
        if self.table is not None:
            return super().relabelled
        unloaded = self.loads_masks is None and self.pipeline.find(Does.PACK) is not None
        return super().relabelled or (
            "no masks are loaded" if unloaded else "mmlint cannot tell how its masks are read"
        )

    @cached_property
    def size_mismatches(self) -> tuple[SizeMismatch, ...]:
        return (
            self.scanner.size_mismatches(self.pairs, self.pipeline.decoding)
            if self.scanner and self.pairs and self.masks and self.images and self.pipeline.decoding
            else ()
        )

    def problems(self) -> list[tuple[DataPath, Problem]]:
        if self.scanner is None:
            return []
        folders = [self.image_folder, self.mask_folder] if self.table else [self.image_folder]
        absent = problems_of(*((folder, self.scanner.folder_problem(folder.path)) for folder in folders))
        return absent + problems_of((self.split_file or (None if absent else self.image_folder), self._scan))

    def file_groups(self) -> Iterator[FileGroup]:
        yield from super().file_groups()
        if probed := self.masks_as_images:
            absent = {} if self.images and self.images.absent else probed.absent
            yield FileGroup("mask", self.mask_folder, probed.faults, probed.total, absent)
        if self.masks and self.pairs:
            yield FileGroup("folder", self.image_folder, self.pairs.faults)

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
        remark = f"no image ends in {self.image_suffix.text!r}"
        if self.pairs and self.pairs.other_images:
            suffix = max(self.pairs.other_images.items(), key=lambda item: len(item[1].names))[0]
            return self.image_suffix.place(remark), f"set `img_suffix={suffix!r}`"
        return self.image_folder.node.place(remark), "check the folder and `img_suffix`"


@dataclass(frozen=True, eq=False)
class PointSource(Source):
    infos: DataPath
    label_folder: DataPath
    dtype: str
    mapping: Component | None = None
    """The transform that turns ids into labels."""
    table: Sequence[int] = ()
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
        return _seen(((file.path, map(self.label_of, file.values)) for file in self.files.files), self.infos)

    def files_with(self, labels: Collection[int]) -> Sequence[str]:
        files = self.files.files if self.files else ()
        return tuple(file.path for file in files if any(self.label_of(value) in labels for value in file.values))

    def file_groups(self) -> Iterator[FileGroup]:
        if self.files:
            yield FileGroup("label file", self.label_folder, self.files.faults)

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

    def index(self) -> DataPath | None:
        return self.infos

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.files.files), "point label file")] if self.files else []


def _seen(files: Iterable[tuple[str, Iterable[int | None]]], setting: DataPath) -> Mapping[int, LabelSeen]:
    """From the labels in each file."""
    first: dict[int, str] = {}
    counts: Counter[int] = Counter()
    for path, labels in files:
        for label in {label for label in labels if label is not None}:
            counts[label] += 1
            first.setdefault(label, path)
    return {label: LabelSeen(counts[label], Place("", Span(first[label]), setting.node.key)) for label in sorted(first)}
