"""The labels in many masks."""

from __future__ import annotations

import warnings
from typing import Any

from mmlint.cache import Cache
from mmlint.datasets.facts import Names
from mmlint.datasets.masks.facts import Mask, Masks
from mmlint.datasets.scanning.file_cache import read_files
from mmlint.datasets.scanning.files import FaultLog
from mmlint.datasets.scanning.workers import Workers


def scan_masks(folder: str, names: Names, cache: Cache, workers: Workers) -> Masks:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        readings = read_files("masks", "masks-1", _read, folder, names, cache, workers)
    files = tuple(Mask(path, *fields) for path, fields in readings.records)
    absent, faults = FaultLog(readings.absent).faults(), FaultLog(readings.problems).faults()
    return Masks(folder, len(names), files, absent, faults, readings.unreached)


def _read(path: str) -> tuple[Any, ...]:
    # Imported here so that a run served by the cache never loads Pillow.
    from mmlint.datasets.masks.pixels import read_mask

    return read_mask(path)
