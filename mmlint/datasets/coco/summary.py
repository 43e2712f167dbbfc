"""Going through a COCO file's records as mmdet's CocoDataset does, and keeping only counts and indices."""

from __future__ import annotations

from array import array
from typing import Any, Hashable, Sequence, Tuple

from msgspec import UNSET, Struct

from mmlint.datasets.coco.facts import BoxFault, Category, CategoryUse, Coco, CocoFault, Occurrences
from mmlint.datasets.coco.ids import AnnotationIds, as_table
from mmlint.datasets.coco.polygons import segmentation_faults
from mmlint.datasets.coco.records import Annotation, CategoryRecord, ImageRecord
from mmlint.datasets.facts import MAX_EXAMPLES, Cause, Example, Names, Size
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.datasets.scanning.tallies import MAX_EXAMPLE_LENGTH, Tallies

MAX_ANNOTATIONS = 12_000_000
MAX_CATEGORY_IDS = 100_000

_NUMBERS = (int, float)
_MAX_SIDE = 1 << 32
_Bounds = Tuple[float, float]
"""Within which a box may start without a closer look. Floats, since Python compares them fastest with floats."""
_OF_THE_CROWD_FLAG = (BoxFault.BAD_ISCROWD, BoxFault.QUOTED_ISCROWD)


class _Use:
    __slots__ = ("crowds", "dropped", "faults", "first", "images", "unlisted")

    def __init__(self, first: int) -> None:
        self.first = first
        self.images = array("i")
        self.crowds = self.dropped = self.unlisted = 0
        self.faults: dict[BoxFault, tuple[array[int], array[int], list[Example]]] = {}

    def record(self, fault: BoxFault, position: int, image: int, annotation: Annotation) -> None:
        if fault not in self.faults:
            self.faults[fault] = (array("i"), array("i"), [])
        positions, images, examples = self.faults[fault]
        positions.append(position)
        images.append(image)
        if len(examples) < MAX_EXAMPLES:
            shown = ("iscrowd",) if fault in _OF_THE_CROWD_FLAG else ("bbox", "area")
            examples.append(Example(position, _describe(annotation, "id", "image_id", "category_id", *shown)))

    def result(self) -> CategoryUse:
        faults = {fault: Occurrences(*found[:2], tuple(found[2])) for fault, found in self.faults.items()}
        listed = len(self.images)
        boxes = listed - self.crowds - self.dropped
        return CategoryUse(listed + self.unlisted, self.first, boxes, self.crowds, self.images, faults)


class CocoSummary:
    def __init__(self, images: list[ImageRecord], segmentations: bool) -> None:
        self._segmentations = segmentations
        self._faults: Tallies[CocoFault] = Tallies()
        self._uses: dict[Hashable, _Use] = {}
        self._annotation_ids = AnnotationIds()
        self._image_id_texts: set[str] | None = None
        self._has_segm_files = any(image.segm_file is not UNSET for image in images)
        latest = self._distinct_images(images)
        self._file_names = Names([image.file_name if type(image.file_name) is str else "" for image in latest.values()])
        self._indices = {key: index for index, key in enumerate(latest)}
        self._table = as_table(self._indices)
        self._sizes: list[Size | None] = []
        self._bounds: list[_Bounds] = []
        shared: dict[tuple[Any, Any], tuple[Size | None, _Bounds]] = {}
        for image in latest.values():
            try:
                size, bounds = shared[image.width, image.height]
            except KeyError:
                size, bounds = shared[image.width, image.height] = _measure(image.width, image.height)
            except TypeError:
                size, bounds = _measure(image.width, image.height)
            self._sizes.append(size)
            self._bounds.append(bounds)

    def _distinct_images(self, images: list[ImageRecord]) -> dict[Hashable, ImageRecord]:
        latest: dict[Hashable, ImageRecord] = {
            image.id: image
            for image in images
            if type(image.id) is type(image.width) is type(image.height) is int and type(image.file_name) is str
        }
        if len(latest) == len(images):
            return latest
        latest = {}
        for position, image in enumerate(images):
            if not (isinstance(image.width, _NUMBERS) and isinstance(image.height, _NUMBERS)):
                lacking = image.width is UNSET or image.height is UNSET
                fault = CocoFault.IMAGE_FIELD if lacking else CocoFault.IMAGE_SIZE_TYPE
            elif type(image.file_name) is not str or not _is_key(image.id):
                fault = CocoFault.IMAGE_FIELD
            else:
                fault = None
            if fault is not None:
                self._faults.add(fault, position, _describe(image, "id", "file_name", "width", "height"))
                if not _is_key(image.id):
                    continue
            if image.id in latest:
                self._faults.add(CocoFault.DUPLICATE_IMAGE_ID, position, _describe(image, "id", "file_name"))
            latest[image.id] = image
        return latest

    def add(self, annotations: Sequence[Any]) -> None:
        start = len(self._annotation_ids)
        if start + len(annotations) > MAX_ANNOTATIONS:
            raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_ANNOTATIONS:,} annotations")
        if not self._annotation_ids.add([annotation.id for annotation in annotations]):
            for position, annotation in enumerate(annotations, start):
                self._add_unusual(position, annotation)
            return
        table, bounds, uses, segmentations = self._table, self._bounds, self._uses, self._segmentations
        indices = self._indices
        for position, annotation in enumerate(annotations, start):
            # Nearly every annotation is a plain box that starts inside its image, and needs nothing but counting.
            try:
                key = annotation.image_id
                image = table[key] if table and key >= 0 else indices[key]
                width, height = bounds[image]
                x, y, w, h = annotation.bbox
                if (
                    w >= 1.0
                    and h >= 1.0
                    and 0.0 <= x < width
                    and 0.0 <= y < height
                    and annotation.area > 0.0
                    and annotation.iscrowd == 0
                    and not annotation.ignore
                    and not (segmentations and segmentation_faults(annotation.segmentation, False))
                ):
                    uses[annotation.category_id].images.append(image)
                    continue
            except (LookupError, TypeError, ValueError):
                pass
            self._add_unusual(position, annotation)

    def _add_unusual(self, position: int, annotation: Any) -> None:
        if not (_is_key(annotation.id) and _is_key(annotation.image_id) and _is_key(annotation.category_id)):
            text = _describe(annotation, "id", "image_id", "category_id")
            self._faults.add(CocoFault.ANNOTATION_FIELD, position, text)
            self._annotation_ids.leave_out(position)
            return
        use = self._uses.get(annotation.category_id)
        if use is None:
            if len(self._uses) >= MAX_CATEGORY_IDS:
                raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_CATEGORY_IDS:,} different category ids")
            use = self._uses[annotation.category_id] = _Use(position)
        if annotation.image_id not in self._indices:
            use.unlisted += 1
            use.record(self._why_unknown(annotation.image_id), position, -1, annotation)
            self._annotation_ids.leave_out(position)
            return
        image = self._indices[annotation.image_id]
        use.images.append(image)
        faults = _crowd_faults(annotation.iscrowd)
        dropped = _why_dropped(annotation, self._sizes[image])
        if dropped is not None:
            use.dropped += 1
            faults.append(dropped)
            if annotation.area is UNSET and dropped is not BoxFault.NO_AREA:
                faults.append(BoxFault.UNUSED_NO_AREA)
        else:
            crowd = annotation.iscrowd is not UNSET and bool(annotation.iscrowd)
            use.crowds += crowd
            if self._segmentations:
                faults += segmentation_faults(annotation.segmentation, crowd)
        for fault in faults:
            use.record(fault, position, image, annotation)

    def _why_unknown(self, image_id: Hashable) -> BoxFault:
        if self._image_id_texts is None:
            self._image_id_texts = set(map(str, self._indices))
        return BoxFault.IMAGE_ID_TYPE if str(image_id) in self._image_id_texts else BoxFault.UNKNOWN_IMAGE

    def finish(self, path: str, records: list[CategoryRecord], missing_lists: tuple[str, ...]) -> Coco:
        categories = self._read_categories(records)
        for position, key in self._annotation_ids.repeats():
            self._faults.add(CocoFault.DUPLICATE_ANNOTATION_ID, position, f"id {key!r}")
        return Coco(
            path,
            missing_lists,
            categories,
            tuple(self._indices),
            self._file_names,
            tuple(self._sizes),
            len(self._annotation_ids),
            {key: use.result() for key, use in self._uses.items()},
            self._faults.result(),
            self._has_segm_files,
        )

    def _read_categories(self, records: list[CategoryRecord]) -> tuple[Category, ...]:
        categories, seen = [], set()
        for position, record in enumerate(records):
            if not _is_key(record.id) or record.name is UNSET:
                self._faults.add(CocoFault.CATEGORY_FIELD, position, _describe(record, "id", "name"))
                continue
            if record.id in seen:
                self._faults.add(CocoFault.DUPLICATE_CATEGORY_ID, position, _describe(record, "id", "name"))
            seen.add(record.id)
            categories.append(Category(record.id, record.name if _is_key(record.name) else _show(record.name)))
        return tuple(categories)


def _measure(width: Any, height: Any) -> tuple[Size | None, _Bounds]:
    if not all(isinstance(side, _NUMBERS) for side in (width, height)):
        return None, (0.0, 0.0)
    is_sound = 0 < width < _MAX_SIDE and 0 < height < _MAX_SIDE
    return (width, height), (float(width), float(height)) if is_sound else (0.0, 0.0)


def _crowd_faults(value: Any) -> list[BoxFault]:
    """Training takes the flag's truth, and the evaluation takes `int()` of it."""
    if value is UNSET:
        return [BoxFault.NO_ISCROWD]
    try:
        return [BoxFault.QUOTED_ISCROWD] if int(value) == 0 and isinstance(value, str) else []
    except (TypeError, ValueError, OverflowError):
        return [BoxFault.BAD_ISCROWD, *([BoxFault.QUOTED_ISCROWD] if isinstance(value, str) and value else [])]


def _why_dropped(annotation: Annotation, size: Size | None) -> BoxFault | None:
    """mmdet 2.28's `_parse_ann_info` and 3.3's `parse_data_info`, test by test."""
    if annotation.ignore:
        return BoxFault.IGNORED
    box = annotation.bbox
    if box is UNSET:
        return BoxFault.NO_BBOX
    if not (isinstance(box, list) and len(box) == 4 and all(isinstance(number, _NUMBERS) for number in box)):
        return BoxFault.BAD_BBOX
    x, y, w, h = box
    if size is not None:
        try:
            overlap = max(0, min(x + w, size[0]) - max(x, 0)) * max(0, min(y + h, size[1]) - max(y, 0))
        except OverflowError:
            return BoxFault.BAD_BBOX
        if overlap == 0:
            return BoxFault.THIN if w <= 0 or h <= 0 else BoxFault.OUTSIDE
    if not isinstance(annotation.area, _NUMBERS):
        return BoxFault.NO_AREA
    if (w < 1 or h < 1) and all(0 <= number <= 1 for number in box):
        return BoxFault.NORMALISED
    if annotation.area <= 0:
        return BoxFault.ZERO_AREA
    return BoxFault.THIN if w < 1 or h < 1 else None


def _is_key(value: object) -> bool:
    return value is not UNSET and not isinstance(value, (list, dict))


def _describe(record: Struct, *fields: str) -> str:
    values = ((field, getattr(record, field)) for field in fields)
    return ", ".join(f"no {field}" if value is UNSET else f"{field} {_show(value)}" for field, value in values)


def _show(value: object) -> str:
    try:
        return repr(value)[:MAX_EXAMPLE_LENGTH]
    except RecursionError:
        return "..."
