"""The storages that are alive: which hold invented values, and how much a GPU would need for them."""

from __future__ import annotations

from typing import Any

import torch

REAL, DERIVED, BLANK = range(3)
"""A storage's values: true ones, computed from invented ones, or never computed."""

storage_of = getattr(torch.Tensor, "untyped_storage", None) or torch.Tensor._storage
_expired, _free = torch.UntypedStorage._expired, torch.UntypedStorage._free_weak_ref
_SMALLEST = 512
# Storages do not announce their end. Asking them all is slow, so it waits until the peak may have grown by this much.
_PEAK_STEP = 1.02


class Allocation:
    __slots__ = ("half", "kept_by_maker", "reference", "size", "values")

    def __init__(self, storage: Any) -> None:
        # The weak reference also keeps the address from being given to another storage.
        self.reference = storage._weak_ref()
        self.values = REAL
        self.size = 0
        self.half = False
        self.kept_by_maker = False


class Ledger:
    def __init__(self) -> None:
        self._all: dict[int, Allocation] = {}
        self._counted: list[Allocation] = []
        self._at_most = 0
        self.peak = 0

    def find(self, tensor: Any) -> Allocation:
        storage = storage_of(tensor)
        found = self._all.get(storage._cdata)
        if found is None:
            found = self._all[storage._cdata] = Allocation(storage)
        return found

    def count(self, allocation: Allocation, size: int) -> None:
        if size >= _SMALLEST and not allocation.size:
            self._counted.append(allocation)
            self.resize(allocation, size)

    def resize(self, allocation: Allocation, size: int) -> None:
        self._at_most += size - allocation.size
        allocation.size = size
        if self._at_most > self.peak * _PEAK_STEP:
            self._counted = [entry for entry in self._counted if not _expired(entry.reference)]
            self._at_most = sum(entry.size for entry in self._counted)
            self.peak = max(self.peak, self._at_most)

    def restart(self) -> None:
        """What is alive now no longer counts."""
        for address, allocation in list(self._all.items()):
            allocation.size = 0
            if _expired(allocation.reference):
                _free(self._all.pop(address).reference)
        self._counted, self._at_most, self.peak = [], 0, 0
