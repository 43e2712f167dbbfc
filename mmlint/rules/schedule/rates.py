"""Schedulers, against the length of the run."""

from __future__ import annotations

import math
import os
from typing import Iterator

from mmlint.experiment.run import Experiment
from mmlint.experiment.schedule import Phase, Schedule, Trend, unit_name
from mmlint.findings import Finding, Place, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error

_MOST_OF_THE_RUN = 0.75


def _amount(count: float, by_epoch: bool) -> str:
    return f"{count:,.10g} {unit_name(by_epoch)}{'' if count == 1 else 's'}"


def _length(schedule: Schedule) -> Place:
    iterations = f" of {_amount(schedule.epoch_length, False)}" if schedule.by_epoch and schedule.epoch_length else ""
    return schedule.length.place(_amount(schedule.total, schedule.by_epoch) + iterations)


def _measured(run: Experiment) -> Iterator[tuple[Schedule, Phase, float, float]]:
    """The schedulers that are stepped, each with the run's length and its own end in its own unit."""
    for phase in run.schedule.phases if run.schedule else ():
        if run.schedule and not phase.stalled and (total := run.schedule.total_in(phase.by_epoch)):
            yield run.schedule, phase, total, total if phase.end.absent else phase.end.data


@rule(
    Severity.ERROR,
    causes=("scheduler-never-steps",),
    crash=own_error(
        r"end should be larger than begin|Tried to step \d+ times|exceeds cumulative_periods"
        r"|The total steps must be greater than or equal to max iterations",
        "a scheduler does not fit the length of the run",
    ),
    at_start=True,
)
def scheduler_out_of_range(run: Experiment) -> Verdicts:
    """A scheduler begins after the run has ended, or is stepped beyond its last step.

    ## Why it matters

    A scheduler's `end` defaults to the length of the run, so a run that is cut short can end before a later phase
    begins. A run that is made longer outlasts the `total_steps` of a one-cycle schedule, or the `periods` of mmcv 1.x's
    cosine restarts, and fails when it gets there.
    """
    schedule = run.schedule
    for phase in schedule.phases if schedule else ():
        end = schedule.total_in(phase.by_epoch) if schedule and phase.end.absent else phase.end.number
        if schedule and end is not None and end <= phase.begin.data:
            yield Finding(
                f"`{phase.scheduler.name}` begins at {phase.begin.data:,} but ends at {end:,.10g}"
                + ("" if phase.end.written else ", with the run"),
                phase.begin.place(),
                (phase.end.place() if phase.end.written else _length(schedule),),
                "ValueError: end should be larger than begin, at the start",
                "let it begin earlier, or remove it",
                explains=(phase.scheduler.node.key,),
            )
    for schedule, phase, total, end in _measured(run):
        course, begin = phase.course, phase.begin.data
        if (
            course.overrun
            and course.setting
            and course.span
            and (course.foreseen or not run.is_idle)
            and min(end - phase.last_step, total) - begin > course.span
        ):
            count = math.floor(begin + course.span + phase.last_step)
            yield Finding(
                f"`{phase.scheduler.name}` has {_amount(course.span, phase.by_epoch)} but the run has {total:,.10g}",
                course.setting.place(),
                (_length(schedule),),
                f"{course.overrun}, "
                + ("at the start" if course.foreseen else f"after {unit_name(phase.by_epoch)} {count:,}"),
                f"make `{course.setting.name}` cover the run",
            )


@rule(Severity.WARNING)
def scheduler_never_steps(run: Experiment) -> Verdicts:
    """A scheduler never changes the learning rate.

    ## Why it matters

    `by_epoch=True`, which is mmengine's default, waits for the end of an epoch, and a run that counts iterations has
    none. The rate stays at its first value, which after a warm-up's first step is a tiny one. Milestones that all lie
    beyond the end of the run are never reached.

    ## Fix safety

    Unsafe: it sets `by_epoch=False`, and the scheduler's figures may be meant as epochs.
    """
    for phase in run.schedule.phases if run.schedule else ():
        if run.schedule and phase.stalled:
            unit = phase.scheduler.node["by_epoch"]
            yield Finding(
                f"`{phase.scheduler.name}` steps by epoch, but the run counts iterations",
                unit.place() if unit.written else phase.scheduler.place("`by_epoch` is True by default"),
                (_length(run.schedule),),
                "training finishes, and the scheduler never takes a step",
                "set `by_epoch=False`",
                (SetValue(unit.key, False),),
            )
    for schedule, phase, total, _ in _measured(run):
        course = phase.course
        if course.trend is Trend.DROPS and course.setting and course.span and phase.begin.data + course.span > total:
            yield Finding(
                f"the rate first drops after {_amount(phase.begin.data + course.span, phase.by_epoch)}, "
                f"but the run has {total:,.10g}",
                course.setting.place(),
                (_length(schedule),),
                "training finishes at its full learning rate",
                f"scale `{course.setting.name}` with the run",
                severity=_unless_shortened(schedule, phase),
            )


def _unless_shortened(schedule: Schedule, phase: Phase) -> Severity:
    """A shared base's schedule under a run that was cut to nothing is how people try a config out."""
    path = phase.scheduler.node.span.path
    shared = path != schedule.length.span.path and not {"_base_", ".mim"}.isdisjoint(path.split(os.sep))
    return Severity.NOTE if shared and schedule.is_brief else Severity.WARNING


@rule(Severity.WARNING)
def decay_length_mismatch(run: Experiment) -> Verdicts:
    """The learning rate has decayed long before the run ends, or is far from it when the run ends.

    ## Why it matters

    A decay has its own `end`, or `T_max`, which does not follow `max_iters` or `max_epochs`. In a run that was made
    longer the rate reaches its floor early, and the rest learns next to nothing; beyond `T_max` a cosine climbs again.
    In a run that was cut short the rate stays high. A quarter of the run is allowed either way.
    """
    for schedule, phase, total, end in _measured(run):
        course, name = phase.course, phase.scheduler.name
        done = min(phase.begin.data + course.span, math.inf if phase.end.absent else end) if course.span else end
        setting = course.setting if course.setting and done != end else phase.end
        if course.trend is not Trend.DECAY or not phase.sets_rate or not schedule.all_phases_known:
            continue
        if course.overrun and course.span and done < min(end - phase.last_step, total):
            continue
        others = [(e, t) for _, other, t, e in _measured(run) if other is not phase and other.sets_rate]
        unmeasured = len(others) + 1 < sum(other.sets_rate for other in schedule.phases)
        if done <= _MOST_OF_THE_RUN * total and not any(e / t > done / total for e, t in others):
            if unmeasured and phase is not schedule.phases[-1]:
                continue
            rebounds = course.rebounds and done < end
            yield Finding(
                f"`{name}` is through after {_amount(done, phase.by_epoch)}, but the run has {total:,.10g}",
                setting.place(),
                (_length(schedule),),
                "the learning rate rises again from there"
                if rebounds
                else "the rest of the run learns next to nothing",
                f"set `{setting.name}` to {total - (0 if setting is phase.end else phase.begin.data):.10g}",
            )
        elif phase.begin.data < total <= _MOST_OF_THE_RUN * done:
            yield Finding(
                f"`{name}` takes until {unit_name(phase.by_epoch)} {done:,.10g}, but the run has {total:,.10g}",
                setting.place(),
                (_length(schedule),),
                "training finishes before the learning rate has come down",
                f"scale `{setting.name}` with the run",
                severity=_unless_shortened(schedule, phase),
            )


@rule(Severity.WARNING)
def warm_up_outlasts_run(run: Experiment) -> Verdicts:
    """The warm-up is longer than the whole run.

    ## Why it matters

    The learning rate never reaches the optimizer's. A warm-up of 500 that lacks `by_epoch=False` lasts 500 epochs, and
    on a small dataset even 500 iterations may be more than the run has.
    """
    for schedule, phase, total, end in _measured(run):
        if phase.course.trend is Trend.WARM_UP and phase.sets_rate and phase.begin.data == 0 and end > total:
            yield Finding(
                f"the warm-up lasts {_amount(end, phase.by_epoch)}, but the run has {total:,.10g}",
                phase.end.place(),
                (_length(schedule),),
                "training finishes without ever reaching its learning rate",
                "shorten it" + (", or let it count iterations" if phase.by_epoch else ""),
                severity=_unless_shortened(schedule, phase),
            )
