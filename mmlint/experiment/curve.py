"""The learning rate over a run, thinned out for drawing, with the events along the way."""

from __future__ import annotations

import contextlib
from typing import Sequence

from mmlint.experiment.schedule import Schedule
from mmlint.records import NamedTuple

ASSUMED_EPOCH = 1000
_MOST_ITERATIONS = 5_000_000


class Event(NamedTuple):
    name: str
    times: Sequence[range]
    scale: int
    """The iterations in one unit of `times`."""

    @property
    def total(self) -> int:
        return sum(map(len, self.times))

    def slots(self, iterations: int, slots: int) -> set[int]:
        """Which of so many equal parts of the run it falls in."""
        thinned = (part[:: len(part) // (4 * slots) + 1] for part in self.times)
        return {max(time * self.scale * slots - 1, 0) // iterations for part in thinned for time in part}


class RateCurve(NamedTuple):
    iterations: int
    points: Sequence[tuple[int, float]]
    """The iterations done, and the rate of the next one. It ends early where the run would fail."""
    events: Sequence[Event]
    remarks: Sequence[str]


def rate_curve(schedule: Schedule, samples: int) -> RateCurve:
    epoch = schedule.epoch_length or ASSUMED_EPOCH
    unit = epoch if schedule.by_epoch else 1
    iterations, remarks = schedule.total * unit, []
    if schedule.epoch_length is None and (schedule.by_epoch or any(phase.by_epoch for phase in schedule.phases)):
        remarks.append(f"the length of an epoch is not known, and is drawn as {ASSUMED_EPOCH:,} iterations")
    points: list[tuple[int, float]] = []
    if schedule.rates is None or iterations > _MOST_ITERATIONS:
        remarks.append(
            "the learning rate is not drawn: " + ("the run is too long" if schedule.rates else "it is not known")
        )
    else:
        done, gap = -1, -(-iterations // samples)
        with contextlib.suppress(ArithmeticError, ValueError, IndexError, TypeError):
            for done, rate in enumerate(schedule.rates(epoch)):
                if done % gap == 0 or done == iterations - 1:
                    points.append((done, float(rate)))
        if done < iterations - 1:
            remarks.append(f"the schedule cannot be followed beyond iteration {done + 1:,}")
    remarks += (f"`{phase.scheduler.name}` may lower it further" for phase in schedule.phases if phase.course.reacts)
    events = [Event("validation", schedule.validations or (), unit)]
    if saving := schedule.saving:
        scale = (epoch if schedule.by_epoch else iterations) if saving.by_epoch else 1
        times = saving.times if schedule.total_in(saving.by_epoch) or saving.by_epoch else ()
        events.append(Event("checkpoint", times, scale))
    events += (Event(hook.name, [range(at, at + 1)], unit) for hook, _, at in schedule.switches if at is not None)
    if 0 < schedule.start < schedule.total:
        events.append(Event("resumed", [range(schedule.start, schedule.start + 1)], unit))
    finite = [(done, rate) for done, rate in points if abs(rate) < 1e300]
    return RateCurve(iterations, finite, [event for event in events if event.total], remarks)
