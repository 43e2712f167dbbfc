"""COCO files, as pycocotools and mmdet's CocoDataset read them."""

from __future__ import annotations

from mmlint.cache import Cache
from mmlint.datasets.coco.facts import Coco
from mmlint.datasets.coco.storage import load_coco, store_coco
from mmlint.datasets.facts import Problem
from mmlint.datasets.scanning.file_cache import is_settled, stamp
from mmlint.datasets.scanning.files import file_status, with_hint
from mmlint.datasets.scanning.workers import Workers


def read_coco(path: str, segmentations: bool, cache: Cache, workers: Workers) -> Coco | Problem:
    status = file_status(path)
    if isinstance(status, Problem):
        return with_hint(status)
    file_stamp = stamp(status)
    cached = load_coco(cache, path, file_stamp, segmentations)
    if cached is not None:
        return cached
    from mmlint.datasets.coco.parsing import parse_coco

    settled = is_settled(file_stamp)
    coco = parse_coco(path, status.st_size, segmentations, workers)
    if settled and isinstance(coco, Coco):
        store_coco(cache, coco, file_stamp, segmentations)
    return coco
