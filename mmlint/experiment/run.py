"""The experiment: one config, as its script would run it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator, NamedTuple, Sequence, TypeVar

from mmlint.config import Config, Node
from mmlint.experiment.batches import BatchHandling
from mmlint.experiment.components import Component
from mmlint.experiment.context import Context, Launch
from mmlint.experiment.dry_run import DryRun
from mmlint.experiment.expectations import Demands
from mmlint.experiment.installation import Installation
from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.network import Network
from mmlint.experiment.scoring import Scoring
from mmlint.experiment.sources.base import DataPath, Source
from mmlint.experiment.splits import Split
from mmlint.findings import Skipped, shown_path

S = TypeVar("S", bound=Source)


class Checkpoint(NamedTuple):
    file: DataPath
    prefix: Node | None = None
    """Set where the weights are loaded into `into` alone."""
    into: Component | None = None


@dataclass(frozen=True, eq=False)
class Experiment:
    config: Config
    context: Context
    launch: Launch = Launch()
    demands: Demands = Demands()
    train: Split | None = None
    val: Split | None = None
    spaces: Sequence[LabelSpace] = ()
    uncounted_heads: bool = False
    """A head is in none of them, as its count is not known."""
    network: Network = Network()
    batches: BatchHandling = BatchHandling()
    scoring: Scoring = Scoring()
    checkpoints: Sequence[Checkpoint] = ()
    dry_run: DryRun | None = None
    skipped: Sequence[Skipped] = ()
    installation: Installation = Installation()

    @property
    def splits(self) -> list[Split]:
        return [split for split in (self.train, self.val) if split]

    @property
    def heads(self) -> list[Head]:
        return [head for space in self.spaces for head in space.heads]

    def sources(self, kind: type[S]) -> Iterator[S]:
        return (source for split in self.splits for source in split.sources if isinstance(source, kind))

    def show(self, path: str) -> str:
        """A path as the config would write it."""
        return shown_path(path, self.context.root)
