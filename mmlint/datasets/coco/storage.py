"""A COCO summary in the cache."""

from __future__ import annotations

from array import array
from typing import Any, Iterable

from mmlint.cache import Cache
from mmlint.datasets.coco.facts import BoxFault, Category, CategoryUse, Coco, CocoFault, Occurrences
from mmlint.datasets.facts import Example, Names, Tally
from mmlint.datasets.scanning.file_cache import Stamp, load_entry, store_entry

_KIND = "coco-1"


def store_coco(cache: Cache, coco: Coco, stamp: Stamp, segmentations: bool) -> None:
    if cache.folder is None:
        return
    entry = {
        "stamp": stamp,
        "segmentations": segmentations,
        "missing_lists": coco.missing_lists,
        "categories": _plain(coco.categories),
        "image_ids": coco.image_ids,
        "file_names": list(coco.file_names),
        "sizes": coco.sizes,
        "annotations": coco.annotations,
        "uses": {key: _pack_use(use) for key, use in coco.uses.items()},
        "faults": {fault.name: (tally.total, _plain(tally.examples)) for fault, tally in coco.faults.items()},
    }
    store_entry(cache, _KIND, coco.path, entry)


def load_coco(cache: Cache, path: str, stamp: Stamp, segmentations: bool) -> Coco | None:
    entry = load_entry(cache, _KIND, path)
    if entry.get("stamp") != stamp or (segmentations and not entry["segmentations"]):
        return None
    return Coco(
        path,
        entry["missing_lists"],
        tuple(map(Category._make, entry["categories"])),
        entry["image_ids"],
        Names(entry["file_names"]),
        entry["sizes"],
        entry["annotations"],
        {key: _unpack_use(*use) for key, use in entry["uses"].items()},
        {CocoFault[name]: Tally(total, _examples(examples)) for name, (total, examples) in entry["faults"].items()},
    )


def _pack_use(use: CategoryUse) -> tuple[Any, ...]:
    faults = {
        fault.name: (_bytes(found.positions), _bytes(found.images), _plain(found.examples))
        for fault, found in use.faults.items()
    }
    return use.annotations, use.first, use.boxes, use.crowds, _bytes(use.images), faults


def _unpack_use(
    annotations: int, first: int, boxes: int, crowds: int, images: bytes, faults: dict[str, Any]
) -> CategoryUse:
    occurrences = {
        BoxFault[name]: Occurrences(array("i", positions), array("i", owners), _examples(examples))
        for name, (positions, owners, examples) in faults.items()
    }
    return CategoryUse(annotations, first, boxes, crowds, array("i", images), occurrences)


def _bytes(indices: Iterable[int]) -> bytes:
    return array("i", indices).tobytes()


def _plain(records: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    return [tuple(record) for record in records]


def _examples(records: list[tuple[int, str]]) -> tuple[Example, ...]:
    return tuple(map(Example._make, records))
