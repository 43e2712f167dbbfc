"""How much of each class a split has."""

from __future__ import annotations

from collections import Counter
from typing import Iterator, Mapping, NamedTuple, Sequence

from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.classification import FolderSource
from mmlint.experiment.splits import Split


class ClassShare(NamedTuple):
    label: int
    name: str
    amount: int
    remark: str = ""
    """"ignored" or "out of range", for a label that is no class."""


class Balance(NamedTuple):
    title: str
    unit: str
    """What is counted: "image", "pixel", "box"..."""
    shares: Sequence[ClassShare]

    def class_weights(self) -> list[float]:
        """Inverse frequencies, scaled so that a balanced set gets all ones. A class without samples gets 0."""
        amounts = [share.amount for share in self.shares if not share.remark]
        mean = sum(amounts) / max(sum(amount > 0 for amount in amounts), 1)
        return [float(f"{mean / amount:.4g}") if amount else 0.0 for amount in amounts]


def balance_of(
    title: str, unit: str, amounts: Mapping[int, int], names: Sequence[str], count: int, ignored: int | None = None
) -> Balance:
    shares = []
    for label in sorted({*range(count), *amounts}):
        remark = "ignored" if label == ignored else "" if 0 <= label < count else "out of range"
        shares.append(ClassShare(label, names[label] if 0 <= label < len(names) else "", amounts.get(label, 0), remark))
    return Balance(title, unit, shares)


def balances(run: Experiment) -> Iterator[Balance]:
    """One for each split, and for each task, whose labels could be read."""
    spaces = [space for space in run.spaces if space.train] or [LabelSpace([], None, run.train)]
    for space in spaces:
        for split in run.splits:
            amounts: Counter[int] = Counter()
            for source in split.sources:
                amounts.update(source.amounts(space.task))
            if amounts:
                names = [] if space.task else _names(split)
                ignore = space.heads[0].ignore_index if space.heads else None
                ignored = ignore.integer if ignore else None
                count = len(names) or space.settled or min(max(set(amounts) - {ignored} or [0]) + 1, 100_000)
                title = split.role.value + (f" ({space.task})" if space.task else "")
                yield balance_of(title, split.sources[0].unit, amounts, names, count, ignored)


def _names(split: Split) -> Sequence[str]:
    first = split.sources[0]
    numbering = first.numbering()
    if numbering and not (isinstance(first, FolderSource) and first.class_names):
        return numbering.names
    return first.class_names or ()
