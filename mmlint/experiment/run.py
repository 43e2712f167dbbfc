"""The experiment: one config, as its script would run it."""

from __future__ import annotations

from typing import Any, Sequence, TypeVar

from mmlint.config import Config
from mmlint.experiment.batches import BatchHandling
from mmlint.experiment.context import Context, Launch
from mmlint.experiment.dry_run import DryRun
from mmlint.experiment.expectations import Built, Demands, may_not_fit
from mmlint.experiment.inputs import InputNeeds
from mmlint.experiment.installation import Installation
from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.network import Network
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.scoring import Scoring
from mmlint.experiment.sources.base import Role, Source
from mmlint.experiment.splits import Split
from mmlint.experiment.stages import Stages
from mmlint.experiment.weights import Checkpoint, WeightUse
from mmlint.findings import Finding, Skipped, shown_path
from mmlint.records import cached_property, dataclass

S = TypeVar("S", bound=Source)


@dataclass(frozen=True, eq=False)
class Experiment:
    config: Config
    context: Context
    launch: Launch = Launch()
    demands: Demands = Demands()
    train: Split | None = None
    val: Split | None = None
    """The split that is scored: under the test script, the test set."""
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
    schedule: Schedule | None = None
    inputs: InputNeeds = InputNeeds()
    stages: Stages = Stages()
    weights: WeightUse = WeightUse()
    testing: bool = False
    has_own_test_split: bool = False
    """It has test settings that do not just repeat those of its validation."""
    test_faults: Sequence[Finding] = ()
    """The errors of that split."""

    @property
    def is_idle(self) -> bool:
        """It resumes at its end, so it builds everything and takes no step."""
        return self.schedule is not None and 0 < self.schedule.start >= self.schedule.total

    @property
    def is_scored(self) -> bool:
        return self.val is not None and not (self.schedule and self.schedule.never_validates)

    @property
    def first_scoring(self) -> str:
        """When a fault of the scored split strikes."""
        first = self.schedule and self.schedule.first_validation
        after = f", {self.schedule.after(first)}" if self.schedule and first else ""
        return "in the test" if self.testing else f"at the first validation{after}"

    def predicts_last_class(self, head: Head) -> bool:
        """And the evaluation fails if that has no name. An untrained head may put other classes first."""
        untrained = self.schedule is not None and self.schedule.learns_nothing
        return bool(head.surplus_crash) and not (untrained and head.keeps_few_boxes)

    def first_use(self, source: Source) -> str:
        return source.pipeline.starts or ("at the first step" if source.role is Role.TRAIN else self.first_scoring)

    @cached_property
    def splits(self) -> list[Split]:
        return [split for split in (self.train, self.val) if split]

    @cached_property
    def doubtful_parts(self) -> list[Built]:
        """Only these can have an unknown type, a key that is no argument, or too few keys."""
        return list(filter(may_not_fit, self.demands.built))

    @cached_property
    def heads(self) -> list[Head]:
        return [head for space in self.spaces for head in space.heads]

    def sources(self, kind: type[S]) -> Sequence[S]:
        if kind not in self._sources:
            self._sources[kind] = [part for split in self.splits for part in split.sources if isinstance(part, kind)]
        return self._sources[kind]

    @cached_property
    def _sources(self) -> dict[type, list[Any]]:
        return {}

    def show(self, path: str) -> str:
        """A path as the config would write it."""
        return shown_path(path, self.context.root)
