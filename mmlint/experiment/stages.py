"""What one part of a run takes for granted about another."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import Source
from mmlint.experiment.splits import Split
from mmlint.records import NamedTuple


class Reliance(NamedTuple):
    """A hook, a wrapper or a script reaches for something that a part of the config does not have."""

    user: Node
    who: str
    part: Node
    lacks: str
    """Completes "{who} needs ..."."""
    outcome: str
    help: str
    fails: bool = True


class LossPhase(NamedTuple):
    """The validation data goes through the training step, for its loss."""

    setting: Node
    split: Split
    """With the loader of that phase."""
    needs_a_batch: bool


class DecayFactors(NamedTuple):
    optimizer: Component
    decay: Node
    factors: Sequence[Node]


class Stages(NamedTuple):
    later_sources: Sequence[Source] = ()
    """Datasets with a pipeline that they get in mid-run."""
    reliances: Sequence[Reliance] = ()
    loss_phase: LossPhase | None = None
    decay_factors: DecayFactors | None = None
