"""Draws mutants evenly over the toolboxes and the kinds of change."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Iterator, Sequence

from tests.mutation import config_operators, file_operators, label_operators, late_operators
from tests.mutation.project import NotApplicable, Operator, Project, Seed

OPERATORS: dict[str, tuple[Operator, ...]] = {
    **config_operators.OPERATORS,
    "label": label_operators.OPERATORS,
    "file": file_operators.OPERATORS,
    **late_operators.OPERATORS,
}
ATTEMPTS = 1000


@dataclass(frozen=True)
class Mutant:
    number: int
    kind: str
    seed_name: str
    change: str
    project: Project

    @property
    def name(self) -> str:
        return f"{self.number:04}-{self.project.framework}-{self.kind}"


def draw_mutants(
    seeds: Sequence[Seed], random_seed: int, count: int, kinds: Sequence[str] = tuple(OPERATORS)
) -> Iterator[Mutant]:
    """No two are alike, and a longer campaign starts with the mutants of a shorter one."""
    frameworks = sorted({seed.project.framework for seed in seeds})
    seen = {seed.project.digest for seed in seeds}
    for number in range(count):
        # Along the diagonals of the grid, so that even a short campaign meets every kind.
        lap, column = divmod(number, len(frameworks))
        kind, framework = kinds[(lap + column) % len(kinds)], frameworks[column]
        candidates = [seed for seed in seeds if seed.project.framework == framework]
        mutant = _draw(number, kind, candidates, random.Random(f"{random_seed}/{number}"), seen)
        seen.add(mutant.project.digest)
        yield mutant


def _draw(number: int, kind: str, seeds: Sequence[Seed], rng: random.Random, seen: set[str]) -> Mutant:
    for _ in range(ATTEMPTS):
        seed = rng.choice(seeds)
        try:
            change = rng.choice(OPERATORS[kind])(seed, rng)
        except NotApplicable:
            continue
        if change.project.digest not in seen:
            return Mutant(number, kind, seed.name, change.description, change.project)
    raise RuntimeError(f"no new {kind} mutant for {seeds[0].project.framework}: add seeds, or ask for fewer")
