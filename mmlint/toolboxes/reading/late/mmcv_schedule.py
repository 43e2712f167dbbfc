"""The schedule of a run on mmcv 1.x."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Callable, Iterator

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Shape
from mmlint.experiment.schedule import Course, Phase, Schedule, Trend
from mmlint.toolboxes.behaviour import hooks, policies
from mmlint.toolboxes.behaviour.changes import why_unknown
from mmlint.toolboxes.reading.late import timing

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_NO_EPOCHS = Shape("False in a run that counts iterations", lambda node: node.off)
_BY_ITERATION = Shape("False, as this policy counts iterations", lambda node: node.off, outcome="AssertionError")


def read_schedule(reader: Reader) -> Schedule | None:
    config, runner = reader.config, reader.part_at("runner")
    if runner is None:
        by_epoch = not config["total_epochs"].absent
        length = config["total_epochs" if by_epoch else "total_iters"] if config["runner"].unset else None
    elif (by_epoch := runner in hooks.BY_EPOCH) or runner in hooks.BY_ITERATION:
        length = runner.node["max_epochs" if by_epoch else "max_iters"]
    else:
        reader.skip("the schedule", why_unknown(runner))
        return None
    total = timing.whole_count(length) if length else None
    if length is None or total is None or reader.is_edited("the schedule", "lr_config runner max_epochs max_iters"):
        return None
    evaluation = config["evaluation"]
    schedule = Schedule(
        length,
        total,
        by_epoch,
        # mmdet fills the last batch of wide images and that of tall ones, which may add one.
        timing.epoch_length(reader) if config["sampler"].unset else None,
        validations=_validations(reader, evaluation, total),
        validation_settings=(evaluation["interval"], evaluation["start"]),
    )
    if saver := reader.part_at("checkpoint_config"):
        unit = saver.node["by_epoch"].defaulting_to(by_epoch)
        saving = timing.read_saving(saver, schedule, unit, saver.node["filename_tmpl"])
        if saving:
            times = () if unit.on and not by_epoch else saving.times
            schedule = schedule._replace(
                saving=saving._replace(times=times, keeps_best=not evaluation["save_best"].off)
            )
    return _with_policy(reader, schedule)


def _validations(reader: Reader, evaluation: Node, total: int) -> list[range] | None:
    start, interval = evaluation["start"], evaluation["interval"].defaulting_to(1)
    if reader.val is None:
        return []
    if not (start.unset or start.integer is not None):
        return None
    origin = start.integer or 0
    return timing.by_intervals(interval, evaluation["dynamic_intervals"], max(origin, 1), total, origin=origin)


def _with_policy(reader: Reader, schedule: Schedule) -> Schedule:
    part = reader.part_at("lr_config")
    record = policies.POLICIES.of(part)
    base = timing.base_rate(reader, reader.component(reader.config["optimizer"], "optimizer"))
    if part is None or record is None:
        if part:
            reader.skip(f"the scheduler `{part.name}`", why_unknown(part))
        fixed = base if reader.config["lr_config"].unset else None
        return schedule._replace(all_phases_known=False, rates=_fixed(fixed, schedule) if fixed else None)
    unit = part.node["by_epoch"].defaulting_to(schedule.by_epoch and not record.by_iteration)
    reader.expects(_NO_EPOCHS, *([] if schedule.by_epoch else [part.node["warmup_by_epoch"]]))
    if unit.unknown:
        return schedule._replace(all_phases_known=False)
    if record.by_iteration:
        reader.expects(_BY_ITERATION, unit)
    if (iterations := schedule.total_in(by_epoch=False)) and part.accepts("cyclic_times"):
        # mmdet may add a batch to each epoch.
        most = iterations + schedule.total * (schedule.by_epoch and reader.toolbox.fills_batches)
        fitting = f"at most the {most:,.0f} iterations of the run"
        shape = Shape(fitting, lambda node: (node.number or 0) <= most, outcome="ZeroDivisionError, at the first step")
        reader.expects(shape, part["cyclic_times"])
    stalled, begin = unit.on and not schedule.by_epoch, part.node["begin"].defaulting_to(0)
    course = record.course(part, base)
    phases = [Phase(part, course, unit.on, begin, part.node["end"], stalled=stalled), *_warm_up(part, begin, stalled)]

    def rates(epoch_length: int) -> Iterator[float]:
        iterations = schedule.total * (epoch_length if schedule.by_epoch else 1)
        if stalled or not (record and part):
            return _fixed(base or 0, schedule)(epoch_length)
        return record.rates(part, base or 0, policies.Pace(iterations, epoch_length, epoch_length if unit.on else 1))

    return schedule._replace(phases=phases, rates=rates if base else None)


def _warm_up(part: Component, begin: Node, stalled: bool) -> Iterator[Phase]:
    unit = part["warmup_by_epoch"]
    if part["warmup"].text and part["warmup_iters"].number and not unit.unknown and not stalled:
        yield Phase(part, Course(Trend.WARM_UP), unit.on, begin, part["warmup_iters"])


def _fixed(rate: float, schedule: Schedule) -> Callable[[int], Iterator[float]]:
    return lambda epoch_length: itertools.repeat(rate, schedule.total * (epoch_length if schedule.by_epoch else 1))
