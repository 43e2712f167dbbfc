"""The learning rate over a run, drawn with characters."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.experiment.curve import Event, RateCurve, rate_curve
from mmlint.experiment.schedule import Schedule
from mmlint.report.terminal import Line
from mmlint.report.text import printable
from mmlint.wording import plural

_COLUMNS, _ROWS, _MARGIN = 64, 12, 11


def length_of(schedule: Schedule) -> str:
    each = f" of {plural(schedule.epoch_length, 'iteration')}" if schedule.by_epoch and schedule.epoch_length else ""
    return plural(schedule.total, schedule.unit) + each


def rates_of(curve: RateCurve) -> str | None:
    rates = [rate for _, rate in curve.points]
    return (
        f"learning rate {rates[0]:.3g} at first, {max(rates):.3g} at most, {rates[-1]:.3g} at last" if rates else None
    )


def times_of(event: Event, curve: RateCurve, schedule: Schedule) -> str:
    first = min(part[0] for part in event.times if part) * event.scale
    unit = curve.iterations // schedule.total
    when = schedule.after(first // unit) if first % unit == 0 else f"after iteration {first:,}"
    return when if event.total == 1 else f"{event.total:,} times, first {when}"


def schedule_lines(schedule: Schedule) -> Iterator[Line]:
    curve = rate_curve(schedule, 16 * _COLUMNS)
    yield [(length_of(schedule), "bold"), (f"; {rates}" if (rates := rates_of(curve)) else "", "")]
    yield []
    yield from _plot(_by_column(curve)) if curve.points else ()
    yield [(" " * _MARGIN + "+" + "-" * _COLUMNS, "dim")]
    end = f"{schedule.unit} {schedule.total:,}"
    yield [(" " * _MARGIN + "0" + end.rjust(_COLUMNS), "dim")]
    for event in curve.events:
        slots = event.slots(curve.iterations, _COLUMNS)
        name = event.name if event.name.islower() else "switch"
        marks = "".join("^" if column in slots else " " for column in range(_COLUMNS))
        yield [(name.rjust(_MARGIN - 1) + "  ", "bold"), (marks, "cyan")]
    yield []
    for event in curve.events:
        yield [(printable(event.name), "bold"), (f": {times_of(event, curve, schedule)}", "")]
    yield from ([(printable(remark), "dim")] for remark in curve.remarks)


def _by_column(curve: RateCurve) -> list[list[float]]:
    """A rate holds until the next point, which in a short run lies several columns on."""
    columns: list[list[float]] = [[] for _ in range(_COLUMNS)]
    ends = [*(done for done, _ in curve.points[1:]), curve.points[-1][0] + 1]
    for (done, rate), end in zip(curve.points, ends):
        first = done * _COLUMNS // curve.iterations
        for column in range(first, max(first + 1, end * _COLUMNS // curve.iterations)):
            columns[column].append(rate)
    return columns


def _plot(columns: Sequence[Sequence[float]]) -> Iterator[Line]:
    top = max(max(rates, default=0) for rates in columns) or 1
    levels = [{round(max(rate, 0) / top * _ROWS) for rate in rates} for rates in columns]
    for row in range(_ROWS, -1, -1):
        label = f"{top * row / _ROWS:.3g}" if row % (_ROWS // 2) == 0 else ""
        yield [
            (f"{label:>{_MARGIN - 1}} |", "dim"),
            ("".join("*" if row in found else " " for found in levels), "blue"),
        ]
