"""COCO files, as pycocotools and mmdet's CocoDataset read them, and their summaries in the cache."""

from __future__ import annotations

import contextlib
import io
import pickle
from typing import Any

from mmlint.cache import Cache
from mmlint.datasets.coco.facts import BoxFault, Category, CategoryUse, Coco, CocoFault, Occurrences
from mmlint.datasets.facts import Example, Names, Pack, Tally
from mmlint.datasets.scanning.file_cache import is_settled, load_entry, stamp, store_entry
from mmlint.datasets.scanning.files import require_file
from mmlint.datasets.scanning.locales import UTF_8, as_utf8
from mmlint.datasets.scanning.workers import Workers

_KIND = "coco-5"
_PARTS = (Coco, Category, CategoryUse, Occurrences, BoxFault, CocoFault, Example, Names, Pack, Tally)
_ALLOWED = {
    ("array", "array"),
    ("array", "_array_reconstructor"),
    *((part.__module__, part.__name__) for part in _PARTS),
}


def read_coco(path: str, segmentations: bool, encoding: str, cache: Cache, workers: Workers) -> Coco:
    status = require_file(path)
    kind = _KIND if encoding == UTF_8 else f"{_KIND}-{encoding}"
    entry = load_entry(cache, kind, path)
    if entry.get("stamp") == stamp(status) and (entry["segmentations"] or not segmentations):
        with contextlib.suppress(pickle.UnpicklingError):
            cached: Coco = _FactsOnly(io.BytesIO(entry["coco"])).load()
            return cached._replace(path=path)
    from mmlint.datasets.coco.parsing import parse_coco

    settled = is_settled(stamp(status))
    with as_utf8(path, encoding) as readable:
        coco = parse_coco(readable, require_file(readable).st_size, segmentations, workers)._replace(path=path)
    if settled and cache.folder is not None:
        store_entry(
            cache, kind, path, {"stamp": stamp(status), "segmentations": segmentations, "coco": pickle.dumps(coco, 4)}
        )
    return coco


class _FactsOnly(pickle.Unpickler):
    """A cache may be shared, so it must not be able to run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a COCO summary")
        return super().find_class(module, name)
