"""mmengine's schedulers. Each step takes the rate that the step before, or another scheduler, has left."""

from __future__ import annotations

import itertools
import math
from typing import Callable, Iterator, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.schedule import Course, Phase, Trend
from mmlint.records import NamedTuple, dataclass
from mmlint.toolboxes.behaviour.record import Behaviour, Records

Step = Callable[[float, int], float]
"""From the present rate and the steps since the scheduler began, the next rate."""
_LOW = 0.2
"""A decay that ends above this part of the base rate leaves something to learn with."""


class Timing(NamedTuple):
    span: int
    """From begin to end, in steps."""
    scale: int
    """The steps in one unit of the scheduler's arguments."""
    base: float


@dataclass(frozen=True, eq=False)
class Scheduler(Behaviour):
    check: str = "the schedule"
    step: Callable[[Component, Timing], Step] | None = None
    """It raises `ValueError` if an argument is no number."""
    course: Callable[[Component, float | None], Course] = lambda part, base: Course()


def number(part: Component, name: str, otherwise: float | None = None) -> float:
    value = otherwise if part[name].unset else part[name].number
    if value is None:
        raise ValueError(f"`{name}` is not a number")
    return value


def numbers(part: Component, name: str) -> list[float]:
    found = [entry.number for entry in part[name].each()]
    if None in found or not found:
        raise ValueError(f"`{name}` is not a list of numbers")
    return [value for value in found if value is not None]


def floor_of(part: Component, base: float, name: str = "eta_min") -> float:
    ratio = f"{name}_ratio"
    return number(part, name, 0) if part[ratio].unset else base * number(part, ratio)


def cosine(start: float, end: float, progress: float) -> float:
    return end + (start - end) / 2 * (math.cos(math.pi * progress) + 1)


def anneal(part: Component, start: float, end: float, progress: float) -> float:
    return cosine(start, end, progress) if part["anneal_strategy"].text == "cos" else start + (end - start) * progress


def one_cycle(part: Component, peak: float, total: float) -> Callable[[int], float]:
    first, rise = peak / number(part, "div_factor"), number(part, "pct_start") * total
    turns = [(0.0, first), (rise - 1, peak), *([(2 * rise - 2, first)] if part["three_phase"].on else [])]
    turns.append((total - 1, first / number(part, "final_div_factor")))

    def rate(step: int) -> float:
        index = next((index for index in range(1, len(turns)) if step <= turns[index][0]), len(turns) - 1)
        (begin, start), (end, target) = turns[index - 1 : index + 1]
        return anneal(part, start, target, (step - begin) / (end - begin))

    return rate


def period_at(periods: Sequence[float], step: int) -> tuple[int, float] | None:
    """Its index, and the steps since it began."""
    ends = enumerate(itertools.accumulate(periods))
    return next(((index, step - end + periods[index]) for index, end in ends if step < end), None)


def _every(part: Component, timing: Timing) -> Step:
    size, gamma = number(part, "step_size") * timing.scale, number(part, "gamma")
    return lambda rate, step: rate * gamma if step and step % size == 0 else rate


def _milestones(part: Component, timing: Timing) -> Step:
    listed = [] if part["milestones"].length == 0 else numbers(part, "milestones")
    drops, gamma = [drop * timing.scale for drop in listed], number(part, "gamma")
    return lambda rate, step: rate * gamma ** drops.count(step)


def _constant(part: Component, timing: Timing) -> Step:
    factor = number(part, "factor")
    return lambda rate, step: rate * factor if step == 0 else rate / factor if step == timing.span - 1 else rate


def _exponential(part: Component, timing: Timing) -> Step:
    gamma = number(part, "gamma")
    return lambda rate, step: rate * gamma if step else rate


def _along_cosine(rate: float, floor: float, step: float, period: float) -> float:
    return (rate - floor) * cosine(1, 0, step / period) / cosine(1, 0, (step - 1) / period) + floor


def _cosine(part: Component, timing: Timing) -> Step:
    period, floor = number(part, "T_max", 0) * timing.scale or timing.span, floor_of(part, timing.base)

    def after(rate: float, step: int) -> float:
        if step and (step - 1 - period) % (2 * period) == 0:
            return rate + cosine(0, timing.base - floor, 1 / period)
        return _along_cosine(rate, floor, step, period) if step else rate

    return after


def _restarts(part: Component, timing: Timing) -> Step:
    periods = [period * timing.scale for period in numbers(part, "periods")]
    weights, floor = numbers(part, "restart_weights"), floor_of(part, timing.base)

    def after(rate: float, step: int) -> float:
        if (found := period_at(periods, step)) is None:
            return rate
        index, since = found
        return _along_cosine(rate, floor, since, periods[index]) if since else timing.base * weights[index]

    return after


def _linear(part: Component, timing: Timing) -> Step:
    start = number(part, "start_factor")
    gain = number(part, "end_factor") - start
    return lambda rate, step: rate * (1 + gain / ((timing.span - 1) * start + (step - 1) * gain) if step else start)


def _polynomial(part: Component, timing: Timing) -> Step:
    floor, power = floor_of(part, timing.base), number(part, "power")
    return lambda rate, step: (rate - floor) * (1 - 1 / (timing.span - step)) ** power + floor if step else rate


def _quadratic(part: Component, timing: Timing) -> Step:
    return lambda rate, step: (rate if step else 0) + timing.base * (2 * step + 1) / timing.span**2


def _cycle(part: Component, timing: Timing) -> Step:
    total = number(part, "total_steps", 0) * timing.scale or timing.span
    curve = one_cycle(part, number(part, "eta_max"), total)

    def after(rate: float, step: int) -> float:
        if step > total:
            raise ValueError("it is stepped beyond `total_steps`")
        return curve(step)

    return after


def _decay(part: Component, base: float | None) -> Course:
    floor, ratio = part["eta_min"], part["eta_min_ratio"]
    if not ratio.unset:
        low = ratio.number is not None and ratio.number < _LOW
    else:
        low = floor.off or (floor.number is not None and base is not None and floor.number < _LOW * base)
    period = part["T_max"]
    trend = Trend.DECAY if low and not period.unknown else Trend.OTHER
    return Course(trend, period, period.number, rebounds=True) if period.number else Course(trend)


def _ramp(part: Component, base: float | None) -> Course:
    start, end = part["start_factor"].number, part["end_factor"].number
    if start is None or end is None:
        return Course()
    return Course(Trend.WARM_UP if start < end else Trend.DECAY if end < _LOW * start else Trend.OTHER)


def drops(name: str) -> Callable[[Component, float | None], Course]:
    def course(part: Component, base: float | None) -> Course:
        times = [entry.number for entry in part[name].each()]
        known = [time for time in times if time is not None]
        return Course(Trend.DROPS, part[name], min(known)) if known and len(known) == len(times) else Course()

    return course


def _cycle_course(part: Component, base: float | None) -> Course:
    total = part["total_steps"]
    return Course(
        Trend.DECAY, total if total.number else None, total.number, "ValueError: Tried to step too many times"
    )


def _named(kind: str) -> str:
    return f"{kind}LR {kind}Momentum {kind}ParamScheduler"


LINEAR = Scheduler(_named("Linear"), step=_linear, course=_ramp)
ON_PLATEAU = Scheduler(_named("ReduceOnPlateau"), course=lambda part, base: Course(reacts=True))
SCHEDULERS = Records(
    LINEAR,
    ON_PLATEAU,
    Scheduler(_named("Step"), step=_every, course=drops("step_size")),
    Scheduler(_named("MultiStep"), step=_milestones, course=drops("milestones")),
    Scheduler(_named("Constant"), step=_constant),
    Scheduler(_named("Exponential"), step=_exponential),
    Scheduler(_named("CosineAnnealing"), step=_cosine, course=_decay),
    Scheduler(_named("CosineRestart"), step=_restarts),
    Scheduler(_named("Poly") + " PolyLRRatio", step=_polynomial, course=_decay),
    Scheduler(_named("QuadraticWarmup"), step=_quadratic, course=lambda part, base: Course(Trend.WARM_UP)),
    Scheduler(_named("OneCycle"), step=_cycle, course=_cycle_course),
)


def stepped_rates(phases: Sequence[Phase], base: float, iterations: int, epoch_length: int) -> Iterator[float]:
    """The rate of each iteration, as `ParamSchedulerHook` leaves it."""
    clocks: dict[bool, list[tuple[range, Step]]] = {True: [], False: []}
    rate = base
    for phase in phases:
        record = SCHEDULERS.of(phase.scheduler)
        if phase.sets_rate and record and record.step:
            converted = phase.scheduler.node["convert_to_iter_based"].on
            scale = epoch_length if converted else 1
            whole = iterations // epoch_length if phase.by_epoch else iterations
            active = range(int(phase.begin.data * scale), int((whole if phase.end.absent else phase.end.data) * scale))
            if not active:
                raise ValueError("a scheduler ends before it begins")
            step = record.step(phase.scheduler, Timing(len(active), scale, base))
            rate = step(rate, 0) if 0 in active else rate
            clocks[phase.by_epoch and not converted] += [] if phase.stalled else [(active, step)]
    for done in range(1, iterations + 1):
        yield rate
        rate = _stepped(clocks[False], rate, done)
        if done % epoch_length == 0:
            rate = _stepped(clocks[True], rate, done // epoch_length)


def _stepped(schedulers: Sequence[tuple[range, Step]], rate: float, count: int) -> float:
    for active, step in schedulers:
        if count in active:
            rate = step(rate, count - active.start)
    return rate


SCHEDULING_HOOK = Behaviour("YOLOv5ParamSchedulerHook", check="the schedule")
"""mmyolo's, which sets the rate itself."""


def hook_phases(hook: Component) -> list[Phase]:
    begin, length, least = hook.node["begin"].defaulting_to(0), hook["max_epochs"], hook["warmup_mim_iter"]
    lowers = (factor := hook["lr_factor"].number) is not None and factor <= _LOW
    rebounds = hook["scheduler_type"].text == "cosine"
    decay = Course(Trend.DECAY if lowers and length.number else Trend.OTHER, length, length.number, rebounds=rebounds)
    warm_up = [Phase(hook, Course(Trend.WARM_UP), False, begin, least)] if least.number else []
    return [*warm_up, Phase(hook, decay, True, begin, hook.node["end"])]


def hook_rates(hook: Component, base: float, iterations: int, epoch_length: int) -> Iterator[float]:
    """Those of the weights. After the warm-up, an epoch's rate is set only when that epoch has ended."""
    floor, length = base * number(hook, "lr_factor"), number(hook, "max_epochs")
    warming = max(round(number(hook, "warmup_epochs") * epoch_length), number(hook, "warmup_mim_iter"))

    def planned(epoch: int) -> float:
        curved = hook["scheduler_type"].text == "cosine"
        return cosine(base, floor, epoch / length) if curved else base + (floor - base) * epoch / length

    rate = base
    for done in range(iterations):
        if done <= warming:
            rate = planned(done // epoch_length) * (done / warming if warming else 1)
        elif done % epoch_length == 0 and done - 1 > warming:
            rate = planned(done // epoch_length - 1)
        yield rate
