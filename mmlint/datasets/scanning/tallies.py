"""Counting faults inside one file, in bounded memory."""

from __future__ import annotations

from typing import Generic, TypeVar

from mmlint.datasets.facts import MAX_EXAMPLES, Example, Tally

K = TypeVar("K")

MAX_EXAMPLE_LENGTH = 200


class Tallies(Generic[K]):
    def __init__(self) -> None:
        self._totals: dict[K, int] = {}
        self._examples: dict[K, list[Example]] = {}

    def add(self, kind: K, position: int, text: str) -> None:
        total = self._totals[kind] = self._totals.get(kind, 0) + 1
        if total <= MAX_EXAMPLES:
            self._examples.setdefault(kind, []).append(Example(position, text[:MAX_EXAMPLE_LENGTH]))

    def result(self) -> dict[K, Tally]:
        return {kind: Tally(total, tuple(self._examples[kind])) for kind, total in self._totals.items()}
