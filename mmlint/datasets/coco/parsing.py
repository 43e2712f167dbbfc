"""Choosing a parser: slices if they can be proved, else `json`, whose verdict alone counts."""

from __future__ import annotations

import contextlib
import gc
from typing import Any, BinaryIO, Iterable, Iterator

import msgspec
from msgspec import UNSET

from mmlint.datasets.coco.facts import Coco
from mmlint.datasets.coco.polygons import outline
from mmlint.datasets.coco.records import Annotation, CategoryRecord, CocoDocument, ImageRecord, MaskAnnotation
from mmlint.datasets.coco.slices import SlicedFile, Unsliceable
from mmlint.datasets.coco.summary import CocoSummary
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile, open_file
from mmlint.datasets.scanning.json_stream import JsonStream
from mmlint.datasets.scanning.workers import Workers

MAX_RECORDS = 4_000_000
"""Without slices, all of a list is held at once."""

_BATCH = 10_000
_LISTS: dict[str, type[msgspec.Struct]] = {
    "images": ImageRecord,
    "annotations": MaskAnnotation,
    "categories": CategoryRecord,
}


class _Skipped(msgspec.Struct, gc=False):
    """An annotation of which nothing is kept."""


def parse_coco(path: str, size: int, segmentations: bool, workers: Workers) -> Coco:
    with _collector_paused(), open_file(path) as file:
        try:
            return _parse_slices(path, file, size, segmentations, workers)
        except Unsliceable as failure:
            if failure.proved is not None:
                # A fault that stopped the slices is found without reading all that precedes it again.
                JsonStream(file, workers.check_time).check_rest(failure.proved)
    return _parse_with_json(path, segmentations, workers)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsed JSON has no cycles, and looking for them would take half the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _parse_slices(path: str, file: BinaryIO, size: int, segmentations: bool, workers: Workers) -> Coco:
    def watched(batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        for batch in batches:
            workers.check_time()
            workers.report("annotation bytes", file.tell(), size)
            yield batch

    sliced = SlicedFile(file, workers.seconds_left())
    images, after = sliced.before.images, None
    if images is UNSET:
        # Boxes are judged against their images, so those must be fetched from behind the list first.
        for _ in watched(sliced.batches(_Skipped)):
            pass
        after = sliced.after()
        images = after.images
    summary = CocoSummary(images or [], segmentations)
    for batch in watched(sliced.batches(MaskAnnotation if segmentations else Annotation)):
        summary.add(batch)
    if after is None:
        after = sliced.after()
        if after.images is not UNSET:
            raise Unsliceable
    categories = sliced.before.categories if after.categories is UNSET else after.categories
    workers.report("annotation bytes", size, size)
    return summary.finish(path, categories or [], _missing_lists(CocoDocument(images, categories, [])))


def _summarise(path: str, document: CocoDocument, segmentations: bool, workers: Workers) -> Coco:
    summary = CocoSummary(document.images or [], segmentations)
    annotations = document.annotations or []
    for start in range(0, len(annotations), _BATCH):
        workers.check_time()
        summary.add(annotations[start : start + _BATCH])
    return summary.finish(path, document.categories or [], _missing_lists(document))


def _missing_lists(document: CocoDocument) -> tuple[str, ...]:
    return tuple(name for name in _LISTS if getattr(document, name) is UNSET)


def _parse_with_json(path: str, segmentations: bool, workers: Workers) -> Coco:
    with _collector_paused(), open_file(path) as file:
        members = JsonStream(file, workers.check_time).members()
        lists = {name: _records(name, entries, segmentations) for name, entries in members if name in _LISTS}
        # Only now, since a syntax error comes first, and of two equal keys the later one counts.
        for records in lists.values():
            if isinstance(records, UnreadableFile):
                raise records
        return _summarise(path, CocoDocument(**lists), segmentations, workers)


def _records(name: str, entries: Any, segmentations: bool) -> Any:
    """The list's records, or the error that it gives."""
    if not isinstance(entries, Iterator):
        # pycocotools only iterates over it.
        return [] if entries in ({}, "") else UnreadableFile(Cause.STRUCTURE, f"`{name}` is not a list")
    record, records = _LISTS[name], []
    for index, entry in enumerate(entries):
        if not isinstance(entry, dict):
            return UnreadableFile(Cause.STRUCTURE, f"`{name}[{index}]` is not an object")
        if index == MAX_RECORDS:
            return UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_RECORDS:,} {name}")
        if "segmentation" in entry:
            entry["segmentation"] = outline(entry["segmentation"]) if segmentations else None
        records.append(record(**{field: entry[field] for field in record.__struct_fields__ if field in entry}))
    return records
