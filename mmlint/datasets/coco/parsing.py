"""Choosing a parser: slices if they can be proved, else the whole file, else `json`, whose verdict alone counts."""

from __future__ import annotations

import contextlib
import gc
from typing import Any, BinaryIO, Iterable, Iterator

import msgspec
from msgspec import UNSET

from mmlint.datasets.coco.facts import Coco
from mmlint.datasets.coco.polygons import outline
from mmlint.datasets.coco.records import Annotation, CategoryRecord, CocoDocument, ImageRecord, MaskAnnotation
from mmlint.datasets.coco.slices import SlicedFile, Unsliceable, decode_document
from mmlint.datasets.coco.summary import CocoSummary
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile, open_file
from mmlint.datasets.scanning.text import read_json
from mmlint.datasets.scanning.workers import Workers

MAX_WHOLE_FILE_BYTES = 96 << 20
"""msgspec cannot be interrupted, and takes about a second for this much. Larger files go straight to `json`."""

_BATCH = 10_000
_LISTS = ("images", "annotations", "categories")


class _Skipped(msgspec.Struct, gc=False):
    """An annotation of which nothing is kept."""


def parse_coco(path: str, size: int, segmentations: bool, workers: Workers) -> Coco:
    with _collector_paused(), open_file(path) as file:
        with contextlib.suppress(Unsliceable):
            return _parse_slices(path, file, size, segmentations, workers)
        _check_time(workers)
        if size <= MAX_WHOLE_FILE_BYTES and not segmentations:
            with contextlib.suppress(Unsliceable):
                file.seek(0)
                return _summarise(path, decode_document(file.read()), False, workers)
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


def _check_time(workers: Workers) -> None:
    if workers.out_of_time():
        raise UnreadableFile(Cause.OUT_OF_TIME)


def _parse_slices(path: str, file: BinaryIO, size: int, segmentations: bool, workers: Workers) -> Coco:
    def watched(batches: Iterable[list[Any]]) -> Iterator[list[Any]]:
        for batch in batches:
            _check_time(workers)
            workers.report("annotation bytes", file.tell(), size)
            yield batch

    sliced = SlicedFile(file)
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
        _check_time(workers)
        summary.add(annotations[start : start + _BATCH])
    return summary.finish(path, document.categories or [], _missing_lists(document))


def _missing_lists(document: CocoDocument) -> tuple[str, ...]:
    return tuple(name for name in _LISTS if getattr(document, name) is UNSET)


def _parse_with_json(path: str, segmentations: bool, workers: Workers) -> Coco:
    # Besides saving memory, a hook written in Python lets Ctrl-C through, which the C parser alone would not.
    def shrink(entry: dict[str, Any]) -> dict[str, Any]:
        if "segmentation" in entry:
            _check_time(workers)
            entry["segmentation"] = outline(entry["segmentation"]) if segmentations else None
        return entry

    content = read_json(path, shrink)
    if not isinstance(content, dict):
        raise UnreadableFile(Cause.STRUCTURE, "its top level is not an object")
    document = CocoDocument(
        _records(content, "images", ImageRecord),
        _records(content, "categories", CategoryRecord),
        _records(content, "annotations", MaskAnnotation),
    )
    return _summarise(path, document, segmentations, workers)


def _records(content: dict[str, Any], name: str, record: type[msgspec.Struct]) -> Any:
    entries = content.get(name, UNSET)
    if entries is UNSET:
        return UNSET
    if entries in ({}, ""):  # pycocotools only iterates over it.
        return []
    if not isinstance(entries, list):
        raise UnreadableFile(Cause.STRUCTURE, f"`{name}` is not a list")
    fields = record.__struct_fields__
    for index, entry in enumerate(entries):
        if not isinstance(entry, dict):
            raise UnreadableFile(Cause.STRUCTURE, f"`{name}[{index}]` is not an object")
        entries[index] = record(**{field: entry[field] for field in fields if field in entry})
    return entries
