"""A COCO file's ids, kept compactly where they are small or consecutive numbers, as most tools write them."""

from __future__ import annotations

from array import array
from itertools import chain, compress
from typing import Any, Iterator, Sequence

_LONGEST_TABLE = 1 << 20


def as_table(indices: dict[Any, int]) -> Sequence[int]:
    """The same, in a form that stays in the processor's cache; a gap holds their number. Empty for unsuitable ids."""
    if {*map(type, indices)} != {int} or min(indices) < 0 or max(indices) >= _LONGEST_TABLE:
        return ()
    table: array[int] = array("i", [len(indices)]) * (max(indices) + 1)
    for key, index in indices.items():
        table[key] = index
    return table


class AnnotationIds:
    def __init__(self) -> None:
        self._runs: list[Sequence[Any]] = []
        self._looked_up = bytearray()

    def __len__(self) -> int:
        return len(self._looked_up)

    def leave_out(self, position: int) -> None:
        """mmdet never looks this one up, so it cannot be a repeat."""
        self._looked_up[position] = False

    def add(self, ids: list[Any]) -> bool:
        """False if one of them may be no key."""
        self._looked_up += b"\1" * len(ids)
        if not ids or type(ids[0]) is not int or ids != list(run := range(ids[0], ids[0] + len(ids))):
            self._runs.append(ids)
            return {*map(type, ids)} <= {int, str}
        if self._runs and isinstance(last := self._runs[-1], range) and last.stop == run.start:
            run = range(self._runs.pop()[0], run.stop)
        self._runs.append(run)
        return True

    def repeats(self) -> Iterator[tuple[int, Any]]:
        """Each id that an earlier annotation has too, after its position."""
        is_one_run = len(self._runs) == 1 and isinstance(self._runs[0], range)
        if is_one_run or len({*compress(chain(*self._runs), self._looked_up)}) == self._looked_up.count(True):
            return
        seen = set()
        for position, key in compress(enumerate(chain(*self._runs)), self._looked_up):
            if key in seen:
                yield position, key
            seen.add(key)
