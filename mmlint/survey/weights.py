"""`class_weight` lists that are ready to paste."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.experiment.balance import Balance
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, LabelSpace, Sized
from mmlint.records import NamedTuple


class Weights(NamedTuple):
    values: Sequence[float]
    losses: Sequence[str] = ()
    """The keys of the losses that take this list."""
    background: int = 0
    """How many of the last entries stand for no class of the data."""


def weights_for(space: LabelSpace, balance: Balance) -> list[Weights]:
    """One list for each length that the losses need, or a plain one where no loss is known to take any."""
    base = balance.class_weights()
    if not any(head.guessed for head in space.heads):
        base += [0.0] * ((space.settled or 0) - len(base))
    losses: dict[tuple[float, ...], list[str]] = {}
    for head in space.heads:
        for loss, extra in _weighted_losses(head):
            losses.setdefault(extra, []).append(loss.node.path)
    return [Weights([*base, *extra], keys, len(extra)) for extra, keys in losses.items()] or [Weights(base)]


def _weighted_losses(head: Head) -> Iterator[tuple[Component, tuple[float, ...]]]:
    """Each with the entries that follow the classes. Those that the config has chosen are kept."""
    written = [entry for entry in head.sized_settings if entry.kind is Sized.WEIGHTS and entry.extra]
    for entry in written:
        last = [node.number for node in entry.node.children()[-entry.extra :]]
        is_whole = entry.count == head.classes
        kept = tuple(1.0 if value is None else value for value in last)
        yield entry.owner, kept if is_whole else (1.0,) * entry.extra
    # A head with one sigmoid output has no list of classes.
    for loss in () if written or head.binary else head.losses:
        if loss.extra_weights is not None:
            yield loss.component, (1.0,) * loss.extra_weights
