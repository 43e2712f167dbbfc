"""The training and validation data, with their loaders."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import ClassNames, Role, Source
from mmlint.records import NamedTuple, dataclass


class DataLoader(NamedTuple):
    node: Node
    batch_size: Node
    workers: Node
    persistent_workers: Node
    drop_last: Node
    finite: bool
    """Each pass over the data certainly ends in what is left, rather than in a filled batch."""
    by_epoch: bool
    steps: int | None
    """The length of a run that is not counted in epochs."""
    stacks_images: bool = False
    """The images of a batch must have one size."""
    fixed: frozenset[str] = frozenset()
    """The settings that no config can change."""
    pads_ranks: bool = True
    """Under a launcher, samples are repeated until every process has the same number."""


class Wrapper(NamedTuple):
    component: Component
    inner: Node
    ignores_extra_keys: bool
    """The builder picks the keys that it knows, and never calls the class with the others."""
    on_differing_parts: str | None = None
    """The error if their class names differ."""


@dataclass(frozen=True, eq=False)
class Split:
    role: Role
    loader: DataLoader
    sources: Sequence[Source]
    wrappers: Sequence[Wrapper] = ()
    complete: bool = True
    """No dataset of it is unknown."""

    @property
    def names(self) -> ClassNames | None:
        """A concatenation takes its names from its first part."""
        return self.sources[0].names if self.sources else None

    def size(self) -> int | None:
        total = 0
        for source in self.sources:
            size, times = source.size(), source.repeats
            if size is None or times is None:
                return None
            total += size * times
        return total if self.complete else None
