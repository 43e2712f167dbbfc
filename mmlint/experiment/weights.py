"""The checkpoints that a run loads, and what it expects to find in them."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head
from mmlint.experiment.sources.base import DataPath
from mmlint.records import Enum, NamedTuple, auto


class Purpose(Enum):
    START = auto()
    RESUME = auto()
    TEST = auto()


class Checkpoint(NamedTuple):
    file: DataPath
    prefix: Node | None = None
    """Set where the weights are loaded into `into` alone."""
    into: Component | None = None
    purpose: Purpose = Purpose.START


class ClassLayer(NamedTuple):
    """The layer of a head that has outputs for each class."""

    head: Head
    name: str
    """As the whole model's weights call it."""
    rows: int
    width: Node | None = None
    """The setting that gives the number of its inputs."""


class Landmark(NamedTuple):
    """A layer by which one backbone is told from another."""

    name: str
    setting: Node
    present: bool = True
    rows: int | None = None
    implied_by: str | None = None
    """A layer without which its absence says nothing, as checkpoints may be partial."""

    @property
    def written(self) -> str:
        return f"{self.setting.name}={self.setting.data}"


class Layout(NamedTuple):
    """The names of a model's weights, as far as they are known."""

    parts: frozenset[str] = frozenset()
    """The first words of all of them; empty if they are not known."""
    backbone: Component | None = None
    backbone_parts: frozenset[str] = frozenset()
    landmarks: Sequence[Landmark] = ()
    class_layers: Sequence[ClassLayer] = ()


class Resuming(NamedTuple):
    switch: Node
    """The setting that asks for it."""
    needs: Sequence[str] = ()
    """Entries of the checkpoint, such as "meta.epoch"."""
    optimizer: Component | None = None
    optimizer_reads: str | None = None
    """A setting that it looks up in the saved groups, and that other kinds of optimizer do not have."""
    groups: Node | None = None
    """The setting that gives each weight a group of its own; None if the groups are made in an unknown way."""
    searched: str | None = None
    """The folder in which the latest checkpoint is looked for in vain."""
    dropped: Node | None = None
    """Weights that the config names, and that resuming sets aside."""
    inspects_state: bool = False
    """The optimizer looks into the saved state while it loads it."""


class WeightUse(NamedTuple):
    layout: Layout = Layout()
    resuming: Resuming | None = None
    overwritten: tuple[Node, str] | None = None
    """A setting that asks to resume but is replaced by the script, and the flag that does it instead."""
    writes_names: bool = False
    """The test looks the name of each predicted class up in the checkpoint."""
