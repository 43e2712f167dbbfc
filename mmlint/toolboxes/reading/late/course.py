"""Adding the rest of the run to what a reader has found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mmlint.config.node import shared
from mmlint.experiment.components import Component
from mmlint.experiment.inputs import InputNeeds
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.scoring import Scoring
from mmlint.experiment.stages import Stages
from mmlint.experiment.weights import Checkpoint, WeightUse
from mmlint.records import NamedTuple
from mmlint.toolboxes.behaviour import hooks
from mmlint.toolboxes.behaviour.changes import why_unknown
from mmlint.toolboxes.behaviour.schedulers import SCHEDULING_HOOK
from mmlint.toolboxes.reading.late.inputs import read_inputs
from mmlint.toolboxes.reading.late.scores import read_scoring
from mmlint.toolboxes.reading.late.stages import read_stages
from mmlint.toolboxes.reading.late.weights import read_weights, resumed_at
from mmlint.toolboxes.record import Steps

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Learning, Reader


class RestOfRun(NamedTuple):
    schedule: Schedule | None
    scoring: Scoring
    inputs: InputNeeds
    stages: Stages
    checkpoints: list[Checkpoint]
    weights: WeightUse


def read_rest(reader: Reader, learning: Learning) -> Steps[RestOfRun]:
    checkpoints, weights = read_weights(reader, learning.spaces)
    schedule = reader.schedule() if reader.train and reader.runs_as_usual() else None
    if schedule:
        schedule = schedule._replace(start=resumed_at(reader, checkpoints, schedule.by_epoch))
    yield
    stages, switches = read_stages(reader, schedule)
    _name_unknown_hooks(reader)
    yield
    return RestOfRun(
        schedule and schedule._replace(switches=switches),
        read_scoring(reader, learning.scoring, schedule),
        read_inputs(reader),
        stages,
        checkpoints,
        weights,
    )


def _name_unknown_hooks(reader: Reader) -> None:
    for hook in reader.acting_hooks:
        if not _is_known(hook):
            reader.skip(f"what the hook `{hook.name}` does", why_unknown(hook))


@shared
def _is_known(hook: Component) -> bool:
    return hook.node.key[0] == "lr_config" or any(hook in record for record in (*hooks.KNOWN_HOOKS, SCHEDULING_HOOK))
