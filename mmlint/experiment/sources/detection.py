"""COCO files and VOC folders."""

from __future__ import annotations

from typing import Hashable, Iterable, Iterator, Mapping, Sequence

from mmlint.datasets.coco.facts import BoxFault, Coco
from mmlint.datasets.facts import Problem
from mmlint.datasets.voc.facts import Voc
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import DataPath, FileGroup, LabelSeen, Naming, Numbering, Source, fact, problems_of
from mmlint.findings import Place, Span
from mmlint.records import NamedTuple, cached_property, dataclass, field


class ImageFilter(NamedTuple):
    drops_empty: bool
    min_size: float


@dataclass(frozen=True, eq=False)
class CocoSource(Source):
    file: DataPath
    prefix: DataPath
    filter: ImageFilter | None
    """None if unknown."""
    evaluated: bool
    """The COCO evaluation reads this file."""
    mask_loader: Component | None = None
    """The step that loads instance masks."""
    mask_crashes: Mapping[BoxFault, str] = field(default_factory=dict)
    """The faults of a `segmentation` that this step cannot survive, each with its error."""
    parses_boxes: bool = True
    """Its annotations are parsed, rather than only handed to the evaluation."""
    filters_before_parsing: bool = False
    unit = "box"

    @cached_property
    def _scan(self) -> Coco | Problem | None:
        return self.scanner.coco(self.file.path, segmentations=self.mask_loader is not None) if self.scanner else None

    @property
    def coco(self) -> Coco | None:
        return fact(self._scan)

    @cached_property
    def category_ids(self) -> Sequence[Hashable] | None:
        """A label is a position in this list."""
        if self.coco is None or self.names is None:
            return None
        if self.names.naming is Naming.BARE_STRING and self.names.tolerated:
            # pycocotools then looks for each category's name inside the string.
            return [c.id for c in self.coco.categories if str(c.name) in self.names.node.data]
        return None if self.class_names is None else self.coco.category_ids(self.class_names)

    @cached_property
    def kept_images(self) -> Sequence[int] | None:
        if self.coco is None or self.filter is None or (self.filter.drops_empty and self.category_ids is None):
            return None
        return self.coco.surviving_images(self.category_ids or (), *self.filter)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        return problems_of((self.file, self._scan))

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        if self.coco is None or self.category_ids is None or self.relabelled:
            return None
        uses = ((label, self.coco.uses.get(key)) for label, key in enumerate(self.category_ids))
        return {
            label: LabelSeen(use.boxes, self.file.place(f"annotations[{use.first}]"))
            for label, use in uses
            if use and use.boxes
        }

    def size(self) -> int | None:
        return None if self.kept_images is None else len(self.kept_images)

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        if self.coco is None or self.kept_images is None:
            return None
        names = self.coco.file_names
        return self.prefix, names if len(self.kept_images) == len(names) else names.pick(self.kept_images)

    def index(self) -> DataPath:
        return self.file

    def numbering(self) -> Numbering | None:
        if self.coco is None or not self.category_ids:
            return None
        used = set(self.category_ids)
        return Numbering(
            [str(category.name) for category in self.coco.categories if category.id in used], self.file.place()
        )

    def why_empty(self) -> tuple[Place, str]:
        return _why_filtered(self.file, self.filter) if self.coco and self.coco.image_ids else super().why_empty()

    def coverage(self) -> list[tuple[int, str]]:
        return [(self.coco.annotations, "annotation")] if self.coco else []


@dataclass(frozen=True, eq=False)
class VocSource(Source):
    id_list: DataPath
    xml_folder: DataPath
    image_folder: DataPath
    filter: ImageFilter | None
    needs_year: bool
    unit = "box"

    @cached_property
    def _scan(self) -> Voc | Problem | None:
        return self.scanner.voc(self.id_list.path, self.xml_folder.path) if self.scanner else None

    @property
    def voc(self) -> Voc | None:
        return fact(self._scan)

    @cached_property
    def kept_images(self) -> Sequence[int] | None:
        if self.voc is None or self.filter is None or self.class_names is None or self.voc.absent or self.voc.faults:
            return None
        return None if self.voc.unreached else self.voc.surviving_images(self.class_names, *self.filter)

    def problems(self) -> list[tuple[DataPath, Problem]]:
        folder = self.scanner and self.voc and self.scanner.folder_problem(self.xml_folder.path)
        return problems_of((self.id_list, self._scan), (self.xml_folder, folder))

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        if self.voc is None or self.class_names is None or self.relabelled:
            return None
        found = ((label, self.voc.names.get(name)) for label, name in enumerate(self.class_names))
        key = self.id_list.node.key
        return {label: LabelSeen(use.objects, Place("", Span(use.first_file), key)) for label, use in found if use}

    def size(self) -> int | None:
        return None if self.kept_images is None else len(self.kept_images)

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        if self.voc is None or self.kept_images is None:
            return None
        ids = self.voc.ids.lines
        return self.image_folder, (f"{ids[index]}.jpg" for index in self.kept_images)

    def index(self) -> DataPath:
        return self.id_list

    def file_groups(self) -> Iterator[FileGroup]:
        yield from super().file_groups()
        if self.voc:
            absent = {} if self.problems() else self.voc.absent
            yield FileGroup("XML file", self.xml_folder, self.voc.faults, len(self.voc.ids.lines), absent)

    def unreached(self) -> int:
        return super().unreached() + (self.voc.unreached if self.voc else 0)

    def coverage(self) -> list[tuple[int, str]]:
        return [(len(self.voc.ids.lines) - self.voc.unreached, "XML file")] if self.voc else []

    def why_empty(self) -> tuple[Place, str]:
        return _why_filtered(self.id_list, self.filter) if self.voc and self.voc.ids.lines else super().why_empty()


def _why_filtered(file: DataPath, filter: ImageFilter | None) -> tuple[Place, str]:
    smallest = filter.min_size if filter else 0
    help = f"images are dropped if they have no object of the classes, or a side under {smallest:g} pixels"
    return file.place("every image is filtered out"), help
