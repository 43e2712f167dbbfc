"""The learning rate over a run, with its validations, checkpoints and switches."""

from __future__ import annotations

from typing import Iterator

from mmlint.experiment.curve import RateCurve, rate_curve
from mmlint.experiment.schedule import Schedule
from mmlint.report.html.markup import Markup, prose, tag
from mmlint.report.schedule import length_of, rates_of, times_of

_LEFT, _WIDTH, _TOP, _HEIGHT, _LANE = 90, 880, 12, 170, 20
_SLOTS = 220


def schedule_chart(schedule: Schedule, title: str | None) -> Markup:
    curve = rate_curve(schedule, _WIDTH)
    floor = _TOP + (_HEIGHT if curve.points else 0)
    lanes = [part for index, _ in enumerate(curve.events) for part in _lane(curve, index, floor + 38 + index * _LANE)]
    summary = " · ".join(filter(None, (length_of(schedule), rates_of(curve))))
    return tag(
        "div.card",
        tag("h3", tag("span.path", title)) if title else None,
        tag("p.muted", summary),
        tag(
            "svg.schedule",
            _axis(schedule, floor),
            _rates(curve, floor) if curve.points else None,
            lanes,
            viewBox=f"0 0 {_LEFT + _WIDTH + 30} {floor + 34 + len(curve.events) * _LANE}",
            role="img",
            aria_label=summary,
        ),
        tag("dl", ([tag("dt", event.name), tag("dd", times_of(event, curve, schedule))] for event in curve.events)),
        (tag("p.muted", prose(remark)) for remark in curve.remarks),
    )


def _label(text: str, x: float, y: float, anchor: str) -> Markup:
    return tag("text", text, x=f"{x:.0f}", y=f"{y + 4:.0f}", text_anchor=anchor)


def _axis(schedule: Schedule, floor: int) -> Iterator[Markup]:
    for count in sorted({schedule.total * quarter // 4 for quarter in range(5)}):
        x = _LEFT + _WIDTH * count / schedule.total
        yield tag("path.grid", d=f"M{x:.0f} {_TOP}V{floor + 4}")
        yield _label(f"{count:,}", x, floor + 16, "middle")
    yield _label(schedule.unit, _LEFT - 14, floor + 16, "end")


def _rates(curve: RateCurve, floor: int) -> Iterator[Markup]:
    top = max(rate for _, rate in curve.points) or 1
    for share in (0, 0.5, 1):
        yield tag("path.grid", d=f"M{_LEFT} {floor - _HEIGHT * share:.0f}h{_WIDTH}")
        yield _label(f"{top * share:.3g}", _LEFT - 14, floor - _HEIGHT * share, "end")
    corners = [(_LEFT + _WIDTH * done / curve.iterations, floor - _HEIGHT * rate / top) for done, rate in curve.points]
    end = _LEFT + _WIDTH * (curve.points[-1][0] + 1) / curve.iterations
    steps = "".join(f"H{x:.1f}V{y:.1f}" for (x, y), (_, last) in zip(corners[1:], corners) if y != last)
    yield tag("path.rate", d=Markup(f"M{_LEFT} {corners[0][1]:.1f}{steps}H{end:.1f}"))


def _lane(curve: RateCurve, index: int, y: int) -> Iterator[Markup]:
    event = curve.events[index]
    slots = sorted(event.slots(curve.iterations, _SLOTS))
    yield _label(event.name if event.name.islower() else "switch", _LEFT - 14, y, "end")
    ticks = "".join(f"M{_LEFT + _WIDTH * (slot + 1) / _SLOTS:.0f} {y - 6}v12" for slot in slots)
    yield tag("path.tick", d=Markup(ticks))
