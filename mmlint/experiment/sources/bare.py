"""Data that is named without a config, as plain PyTorch code would read it."""

from __future__ import annotations

import os
import re
from typing import ClassVar, Hashable, Iterable, Iterator, Mapping, Sequence

from mmlint.datasets.classification.facts import LabelList
from mmlint.datasets.facts import Cause, Listing, Names, Problem
from mmlint.datasets.masks.facts import Mask, Masks, SizeMismatch
from mmlint.datasets.masks.pairs import pair_by_name
from mmlint.datasets.points.facts import PointLabelFiles, PointLabels
from mmlint.datasets.scanning.files import FaultLog
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.experiment.sources.base import DataPath, FileGroup, Numbering, Role, Source, fact, problems_of
from mmlint.experiment.sources.classification import FolderSource, ListSource
from mmlint.experiment.sources.detection import CocoSource
from mmlint.experiment.sources.segmentation import MaskFiles, PointSource
from mmlint.findings import Place
from mmlint.records import cached_property, dataclass
from mmlint.wording import listing

TABLE_SUFFIXES = (".csv", ".tsv")
POINT_SUFFIXES = (".npy", ".bin")


def role_of(folder: str) -> Role | None:
    """The split that a folder's name stands for."""
    match = re.fullmatch(r"(?:(train(?:ing)?)|val(?:id(?:ation)?)?)(?:[-_ ]?(?:set|data|\d{4}))?", folder.lower())
    return match and (Role.TRAIN if match[1] else Role.VAL)


class BareFolders(FolderSource):
    """As torchvision's ImageFolder reads them."""

    bare = True


@dataclass(frozen=True, eq=False)
class BareList(ListSource):
    column: str | None = None
    """Of a table, as the user names it."""
    bare = True
    unit = "sample"

    @cached_property
    def _scan(self) -> LabelList | Problem | None:
        if self.scanner and self.file.path.lower().endswith(TABLE_SUFFIXES):
            return self.scanner.label_table(self.file.path, self.column)
        return super()._scan

    def image_files(self) -> None:
        return None

    def numbering(self) -> Numbering | None:
        return Numbering(self.lines.class_names, self.file.place()) if self.lines and self.lines.class_names else None


class BareCoco(CocoSource):
    """Every category is a class."""

    bare = True

    @cached_property
    def category_ids(self) -> Sequence[Hashable] | None:
        return self.coco and [category.id for category in self.coco.categories]

    @property
    def should_show_every_class(self) -> bool:
        return self.coco is not None and not self.coco.faults and not self.coco.undeclared_categories()

    def size(self) -> int | None:
        return self.coco.annotations if self.coco and not self.coco.missing_lists else None

    def numbering(self) -> Numbering | None:
        return self.coco and Numbering([f"{name} (id {key})" for key, name in self.coco.categories], self.file.place())

    def why_empty(self) -> tuple[Place, str]:
        return self.file.place(), "its list `annotations` is empty"


class _LabelFiles(Source):
    """One file of labels, or all below a folder."""

    bare = True
    suffixes: ClassVar[Sequence[str]]

    @property
    def location(self) -> DataPath:
        return DataPath(self.dataset.node.data, self.dataset.node)

    @cached_property
    def _found(self) -> Listing | Problem:
        if self.scanner and os.path.isdir(self.location.path):
            return self.scanner.files(self.location.path, self.suffixes)
        folder, name = os.path.split(self.location.path)
        return Listing(folder, Names([name]), {})

    @property
    def should_show_every_class(self) -> bool:
        return not any(group.faults or group.absent for group in self.file_groups())

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.location, self._found))

    def file_groups(self) -> Iterator[FileGroup]:
        if found := fact(self._found):
            yield FileGroup("folder", self.location, found.faults)
        yield from super().file_groups()

    def size(self) -> int | None:
        return len(found.names) if (found := fact(self._found)) else None

    def index(self) -> None:
        return None

    def locations(self) -> tuple[Place, ...]:
        return (self.location.node.place(),)

    def why_empty(self) -> tuple[Place, str]:
        return self.location.place(), f"it needs files that end in {listing(self.suffixes, conjunction='or')}"


@dataclass(frozen=True, eq=False)
class BareMasks(_LabelFiles, MaskFiles):
    """With the values of `np.array(Image.open(path))`, which mmseg would cast to 8 bits."""

    suffixes = PICTURE_SUFFIXES

    @cached_property
    def masks(self) -> Masks | None:
        found = fact(self._found)
        masks = self.scanner.masks(found.folder, found.names) if found and self.scanner else None
        return masks and masks._replace(files=tuple(map(_uncast, masks.files)))

    @property
    def should_show_every_class(self) -> bool:
        return super().should_show_every_class and all(mask.values for mask in (self.masks.files if self.masks else ()))

    def first_position(self, mask: Mask, value: int) -> tuple[int, int] | None:
        # Positions are known by the low byte, so they are given only where no other value shares it.
        is_alone = sum(other % 256 == value % 256 for other in mask.values) == 1
        return super().first_position(mask, value % 256) if is_alone and not mask.raw_values else None


@dataclass(frozen=True, eq=False)
class BarePairs(BareMasks):
    """Masks beside a folder of images. Which belong together is told from their names."""

    image_folder: DataPath

    @property
    def location(self) -> DataPath:
        return self.mask_folder

    @cached_property
    def _found(self) -> Listing | Problem:
        found = super()._found
        if isinstance(found, Problem):
            return found
        # Cityscapes has several pictures for each image.
        return found._replace(names=Names(name for name in found.names if "labelTrainIds" in name) or found.names)

    @cached_property
    def _pictures(self) -> Listing | None:
        return fact(self.scanner.files(self.image_folder.path, PICTURE_SUFFIXES)) if self.scanner else None

    @cached_property
    def mask_of(self) -> Mapping[str, str | None] | None:
        """For each image's name. None if the names do not tell."""
        found = fact(self._found)
        return pair_by_name(self._pictures.names, found.names) if found and self._pictures else None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        return self._pictures and (self.image_folder, self._pictures.names)

    @cached_property
    def size_mismatches(self) -> tuple[SizeMismatch, ...]:
        if not (self.mask_of and self.masks and self.images):
            return ()
        sizes = {mask.path: mask.size for mask in self.masks.files}
        pairs = (
            (
                os.path.join(self.image_folder.path, name),
                size,
                os.path.join(self.masks.folder, self.mask_of[name] or ""),
            )
            for name, size in sorted(self.images.size_by_name().items())
        )
        return tuple(
            SizeMismatch(image, size, mask, sizes[mask]) for image, size, mask in pairs if sizes.get(mask, size) != size
        )


def _uncast(mask: Mask) -> Mask:
    if mask.raw_values is None:
        return mask
    whole = {int(value): pixels for value, pixels in mask.raw_values.items() if value % 1 == 0}
    fractions = {value: pixels for value, pixels in mask.raw_values.items() if value not in whole}
    return mask._replace(values=whole, raw_values=fractions or None)


@dataclass(frozen=True, eq=False)
class BarePoints(_LabelFiles, PointSource):
    """Every number is a label."""

    suffixes = POINT_SUFFIXES

    @cached_property
    def _arrays(self) -> PointLabelFiles | None:
        found = fact(self._found)
        return self.scanner.point_labels(found.folder, found.names, self.dtype) if found and self.scanner else None

    @cached_property
    def files(self) -> PointLabelFiles | None:
        return self._arrays and self._arrays._replace(files=tuple(filter(_holds_labels, self._arrays.files)))

    def file_groups(self) -> Iterator[FileGroup]:
        yield from super().file_groups()
        others = (file for file in (self._arrays.files if self._arrays else ()) if not _holds_labels(file))
        detail = "it holds values that are not whole numbers, such as coordinates"
        log = FaultLog(Problem(file.path, Cause.STRUCTURE, detail) for file in others)
        yield FileGroup("label file", self.location, log.faults())

    @property
    def caveat(self) -> str:
        found = fact(self._found)
        is_raw = found and not all(name.endswith(".npy") for name in found.names)
        return f"; raw files were read as {self.dtype}, and --dtype names another type" if is_raw else ""


def _holds_labels(file: PointLabels) -> bool:
    return all(isinstance(value, int) for value in file.values)
