"""The training and validation data, with their loaders."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import ClassNames, Role, Source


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


class Wrapper(NamedTuple):
    component: Component
    inner: Node
    ignores_extra_keys: bool
    """The builder picks the keys that it knows, and never calls the class with the others."""

    @property
    def compares_parts(self) -> bool:
        return self.component.accepts("ignore_keys") and self.component.node["ignore_keys"].unset


@dataclass(eq=False)
class Split:
    role: Role
    loader: DataLoader
    sources: list[Source] = field(default_factory=list)
    wrappers: list[Wrapper] = field(default_factory=list)
    repeats: dict[Source, int | None] = field(default_factory=dict)
    """How often an epoch goes through each source; None where a wrapper or an option resamples it."""
    complete: bool = True
    """No dataset of it is unknown."""

    @property
    def names(self) -> ClassNames | None:
        """A concatenation takes its names from its first part."""
        return self.sources[0].names if self.sources else None

    def size(self) -> int | None:
        total = 0
        for source in self.sources:
            size, times = source.size(), self.repeats[source]
            if size is None or times is None:
                return None
            total += size * times
        return total if self.complete else None
