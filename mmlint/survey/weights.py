"""`class_weight` lists that are ready to paste."""

from __future__ import annotations

from typing import Iterator, NamedTuple, Sequence

from mmlint.experiment.balance import Balance
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head, LabelSpace, Sized


class Weights(NamedTuple):
    values: Sequence[float]
    losses: Sequence[str] = ()
    """The keys of the losses that take this list."""
    background: int = 0
    """How many of the last entries stand for no class of the data."""


def plain_weights(balance: Balance, count: int) -> Weights:
    """One for each output: an ignored label among the classes still needs its entry."""
    labels = (share.label for share in balance.shares if not share.remark)
    by_label = dict(zip(labels, balance.class_weights()))
    return Weights([by_label.get(label, 0.0) for label in range(count)])


def weights_for(space: LabelSpace, balance: Balance) -> list[Weights]:
    """One list for each length that the losses need, or a plain one where no loss is known to take any."""
    classes = [share.label for share in balance.shares if not share.remark]
    base = plain_weights(balance, max(space.settled or 0, max(classes, default=-1) + 1))
    losses: dict[tuple[float, ...], list[str]] = {}
    for head in space.heads:
        for loss, extra in _weighted_losses(head):
            losses.setdefault(extra, []).append(loss.node.path)
    return [Weights([*base.values, *extra], keys, len(extra)) for extra, keys in losses.items()] or [base]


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
