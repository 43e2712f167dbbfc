"""What the schedules of both generations share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.schedule import Saving, Schedule
from mmlint.toolboxes.behaviour import hooks

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_LONGEST_RUN = 10**10


def whole_count(node: Node) -> int | None:
    count = node.number
    return int(count) if count is not None and 0 < count < _LONGEST_RUN and count == int(count) else None


def _replicas(reader: Reader) -> int | None:
    launch = reader.launch
    return 1 + launch.further_gpus if launch.uses_further_gpus else launch.processes


def epoch_length(reader: Reader) -> int | None:
    """In iterations, where each process goes once through its share of the samples."""
    train, processes = reader.train, _replicas(reader)
    size, batch = (train.size(), whole_count(train.loader.batch_size)) if train else (None, None)
    if not (train and size and batch and processes) or train.loader.drop_last.unknown:
        return None
    share = -(-size // processes)
    return (share // batch if train.loader.drop_last.on else -(-share // batch)) or None


def base_rate(reader: Reader, optimizer: Component) -> float | None:
    rate, scaling, processes = optimizer["lr"].number, reader.config["auto_scale_lr"], _replicas(reader)
    if rate is None or scaling["enable"].off:
        return rate
    batch, usual = reader.train and reader.train.loader.batch_size.integer, scaling["base_batch_size"].number
    return rate * batch * processes / usual if batch and usual and processes and scaling["enable"].on else None


def every(interval: int, first: int, last: int, origin: int = 0) -> range:
    """The counts from `first` to `last` that lie a multiple of `interval` from `origin`."""
    return range(first + (origin - first) % interval, last + 1, interval)


def by_intervals(
    interval: Node, changes: Node, first: int, last: int, *, origin: int = 0, early: int = 0
) -> list[range] | None:
    """`changes` lists further intervals, each with the count from which it holds, `early` counts before that."""
    rows = [(0, whole_count(interval)), *((row[0].integer, whole_count(row[1])) for row in changes.each())]
    known = [(start - early, step) for start, step in rows if start is not None and step]
    if len(known) < len(rows) or known != sorted(known, key=lambda row: row[0]):
        return None
    ends = [start - 1 for start, _ in known[1:]] + [last]
    return [every(step, max(first, start), min(end, last), origin) for (start, step), end in zip(known, ends)]


def with_last(times: Sequence[range], last: int) -> list[range]:
    return [*times, *([] if any(last in part for part in times) else [range(last, last + 1)])]


def read_saving(hook: Component, schedule: Schedule, unit: Node, file_name: Node) -> Saving | None:
    if hook not in hooks.SAVES or unit.unknown or hook["save_last"].unknown:
        return None
    interval, begin = hook["interval"], hook["save_begin"].defaulting_to(0).integer
    total = 1 if unit.on and not schedule.by_epoch else schedule.total_in(unit.on)
    if interval.integer is None or begin is None:
        return None
    last = int(total or _LONGEST_RUN)
    times = [every(interval.integer, max(begin, 1), last, begin)] if interval.integer > 0 else []
    times = with_last(times, last) if hook["save_last"].on else times
    return Saving(hook, times, unit.on, unit, interval, file_name, not hook.node["save_best"].off)
