"""A record for each toolbox, in a file named after its package. A run imports only those that it asks for."""

from __future__ import annotations

import functools
import importlib
import os
from typing import Iterable, Mapping

from mmlint.toolboxes.record import Toolbox

_FILES = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0].isalpha())


def _records_in(file: str) -> list[Toolbox]:
    names = vars(importlib.import_module(f"{__name__}.{file}"))
    return [value for value in names.values() if isinstance(value, Toolbox) and value.packages[:1] == (file,)]


@functools.lru_cache(maxsize=None)
def all_toolboxes() -> Mapping[str, Toolbox]:
    records = (record for file in _FILES for record in _records_in(file))
    # Of two that have a class of one name, the one that the other builds on is meant.
    return {record.name: record for record in sorted(records, key=lambda record: bool(record.builds_on))}


@functools.lru_cache(maxsize=256)
def toolbox_of(package: str | None, generation: int) -> Toolbox | None:
    def among(records: Iterable[Toolbox]) -> Toolbox | None:
        return next((found for found in records if package in found.packages and found.generation == generation), None)

    return among(_records_in(package) if package in _FILES else ()) or among(all_toolboxes().values())
