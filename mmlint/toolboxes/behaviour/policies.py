"""The learning-rate policies of mmcv 1.x. Each gives the rate from the run's progress alone."""

from __future__ import annotations

from typing import Callable, Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.schedule import Course, Trend
from mmlint.records import NamedTuple, dataclass
from mmlint.toolboxes.behaviour.record import Behaviour, Records
from mmlint.toolboxes.behaviour.schedulers import anneal, cosine, drops, floor_of, number, numbers, one_cycle, period_at

Curve = Callable[[int], float]


class Pace(NamedTuple):
    iterations: int
    epoch_length: int
    per_step: int
    """The iterations that pass between two steps of the policy."""

    @property
    def steps(self) -> int:
        return self.iterations // self.per_step


@dataclass(frozen=True, eq=False)
class Policy(Behaviour):
    check: str = "the schedule"
    curve: Callable[[Component, float, int], Curve] | None = None
    """From the base rate and the run's length, in the policy's own unit."""
    course: Callable[[Component, float | None], Course] = lambda part, base: Course()
    by_iteration: bool = False
    """It knows no other unit."""
    own_rates: Callable[[Component, float, Pace], Iterator[float]] | None = None
    """In place of a curve, for a policy that also has its own warm-up."""

    def rates(self, part: Component, base: float, pace: Pace) -> Iterator[float]:
        """The rate of each iteration."""
        if self.curve is None:
            yield from self.own_rates(part, base, pace) if self.own_rates else ()
            return
        curve, warm_up = self.curve(part, base, pace.steps), _WARM_UPS.get(part["warmup"].text)
        warming, ratio = (_warming(part, pace), number(part, "warmup_ratio")) if warm_up else (0, 1)
        for done in range(pace.iterations):
            rate = curve(done // pace.per_step)
            yield rate * warm_up(ratio, 1 - done / warming) if warm_up and done < warming else rate


def _warming(part: Component, pace: Pace) -> float:
    return number(part, "warmup_iters") * (pace.epoch_length if part["warmup_by_epoch"].on else 1)


def _yolox(part: Component, base: float, pace: Pace) -> Iterator[float]:
    floor, warming = floor_of(part, base, "min_lr"), _warming(part, pace)
    end = pace.steps - number(part, "num_last_epochs") * pace.epoch_length
    for done in range(pace.iterations):
        at = done // pace.per_step + 1
        if part["warmup"].text and done < warming:
            yield base * number(part, "warmup_ratio") * ((done + 1) / warming) ** 2
        else:
            yield floor if at >= end else cosine(base, floor, (at - warming) / (end - warming))


def _steps(part: Component, base: float, total: int) -> Curve:
    times = [] if part["step"].length == 0 else numbers(part, "step")
    gamma, floor, listed = number(part, "gamma"), number(part, "min_lr", 0), part["step"].is_list

    def rate(at: int) -> float:
        passed = (
            next((index for index, time in enumerate(times) if at < time), len(times)) if listed else at // times[0]
        )
        return max(base * float(gamma**passed), floor)

    return rate


def _exponential(part: Component, base: float, total: int) -> Curve:
    gamma = number(part, "gamma")
    return lambda at: base * gamma**at


def _polynomial(part: Component, base: float, total: int) -> Curve:
    floor, power = number(part, "min_lr"), number(part, "power")
    return lambda at: (base - floor) * (1 - at / total) ** power + floor


def _inverse(part: Component, base: float, total: int) -> Curve:
    gamma, power = number(part, "gamma"), number(part, "power")
    return lambda at: base * (1 + gamma * at) ** -power


def _cosine(part: Component, base: float, total: int) -> Curve:
    floor, flat = floor_of(part, base, "min_lr"), round(total * number(part, "start_percent", 0))
    return lambda at: base if at < flat else cosine(base, floor, (at - flat) / (total - flat))


def _cooling(part: Component, base: float, total: int) -> Curve:
    floor, end = floor_of(part, base, "min_lr"), total - number(part, "cool_down_time")
    return lambda at: floor * number(part, "cool_down_ratio") if at > end else cosine(base, floor, at / end)


def _linear(part: Component, base: float, total: int) -> Curve:
    floor = floor_of(part, base, "min_lr")
    return lambda at: base + (floor - base) * at / total


def _restarts(part: Component, base: float, total: int) -> Curve:
    periods, weights, floor = numbers(part, "periods"), numbers(part, "restart_weights"), floor_of(part, base, "min_lr")

    def rate(at: int) -> float:
        if (found := period_at(periods, at)) is None:
            raise ValueError("it is stepped beyond its `periods`")
        index, since = found
        return floor + weights[index] * cosine(base - floor, 0, since / periods[index])

    return rate


def _cycles(part: Component, base: float, total: int) -> Curve:
    top, *rest = numbers(part, "target_ratio")
    bottom, gamma = rest[0] if rest else top / 1e5, number(part, "gamma", 1)
    period = int(total // number(part, "cyclic_times"))
    rise = int(number(part, "step_ratio_up") * period)

    def rate(at: int) -> float:
        cycle, since = divmod(at, period)
        peak = 1 + (top - 1) * gamma**cycle
        if since < rise:
            return base * anneal(part, 1, peak, since / rise)
        # Without a rise, mmcv takes the fall for one.
        start, end = (peak, bottom) if rise else (top, 1 + (bottom - 1) * gamma**cycle)
        return base * anneal(part, start, end, (since - rise) / (period - rise))

    return rate


def _cycle(part: Component, base: float, total: int) -> Curve:
    steps = number(part, "total_steps", total)
    if steps < total:
        raise ValueError("it is stepped beyond `total_steps`")
    return one_cycle(part, number(part, "max_lr"), steps)


def _restart_course(part: Component, base: float | None) -> Course:
    periods = part["periods"].list_of(int)
    error = "ValueError: Current iteration exceeds cumulative_periods"
    return Course(Trend.OTHER, part["periods"], sum(periods), error) if periods else Course()


def _cycle_course(part: Component, base: float | None) -> Course:
    error = "ValueError: The total steps must be greater than or equal to max iterations"
    return Course(Trend.OTHER, part["total_steps"], part["total_steps"].number, error, foreseen=True)


POLICIES = Records(
    Policy("OneCycleLrUpdaterHook", curve=_cycle, course=_cycle_course, by_iteration=True),
    Policy("FixedLrUpdaterHook", curve=lambda part, base, total: lambda at: base),
    Policy("StepLrUpdaterHook", curve=_steps, course=drops("step")),
    Policy("ExpLrUpdaterHook", curve=_exponential),
    Policy("PolyLrUpdaterHook", curve=_polynomial),
    Policy("InvLrUpdaterHook", curve=_inverse),
    Policy("CosineAnnealingLrUpdaterHook FlatCosineAnnealingLrUpdaterHook", curve=_cosine),
    Policy("LinearAnnealingLrUpdaterHook", curve=_linear),
    Policy("CosineRestartLrUpdaterHook", curve=_restarts, course=_restart_course),
    Policy("CyclicLrUpdaterHook", curve=_cycles, by_iteration=True),
    Policy("YOLOXLrUpdaterHook", own_rates=_yolox),
    Policy("CosineAnnealingCooldownLrUpdaterHook", curve=_cooling),
)
_WARM_UPS: dict[str | None, Callable[[float, float], float]] = {
    "constant": lambda ratio, left: ratio,
    "linear": lambda ratio, left: 1 - left * (1 - ratio),
    "exp": lambda ratio, left: ratio**left,
}
