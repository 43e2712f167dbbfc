"""How much of each class a split has."""

from __future__ import annotations

from collections import Counter
from typing import Iterator, Sequence

from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.classification import FolderSource
from mmlint.experiment.splits import Split
from mmlint.records import Enum, NamedTuple

MOST_CLASSES = 1_000_000


class Standing(Enum):
    CLASS = "class"
    IGNORED = "ignored"
    OUT_OF_RANGE = "out of range"


class ClassShare(NamedTuple):
    label: int
    name: str
    amount: int
    standing: Standing = Standing.CLASS

    @property
    def is_class(self) -> bool:
        return self.standing is Standing.CLASS


class Balance(NamedTuple):
    title: str
    unit: str
    """What is counted: "image", "pixel", "box"..."""
    shares: Sequence[ClassShare]
    classes: int

    def class_weights(self) -> list[float]:
        """Inverse frequencies, scaled so that a balanced set gets all ones. An ignored or unused class gets 0."""
        amounts = {share.label: share.amount for share in self.shares if share.amount and share.is_class}
        mean = sum(amounts.values()) / max(len(amounts), 1)
        return [float(f"{mean / amounts[label]:.4g}") if label in amounts else 0.0 for label in range(self.classes)]


def balances(run: Experiment) -> Iterator[Balance]:
    """One for each split, and for each task, whose labels could be read."""
    return filter(None, (balance_of(space, split) for space in labelled_spaces(run) for split in run.splits))


def labelled_spaces(run: Experiment) -> list[LabelSpace]:
    return [space for space in run.spaces if space.train] or [LabelSpace([], None, run.train)]


def balance_of(space: LabelSpace, split: Split) -> Balance | None:
    amounts: Counter[int] = Counter()
    for source in split.sources:
        amounts.update(source.amounts(space.task))
    if not amounts:
        return None
    names = [] if space.task else _names(split)
    head = space.heads[0] if space.heads else None
    ignored = head.ignore_index.integer if head and head.ignore_index else None
    count = len(names) or space.settled
    if head and split.sources[0].bare:
        count = len(names) if head.guessed else head.count
    count = count or max((label + 1 for label in amounts if label != ignored and 0 <= label < MOST_CLASSES), default=0)
    shares = []
    for label in sorted({*range(max(count, len(names))), *amounts}):
        standing = (
            Standing.IGNORED if label == ignored else Standing.CLASS if 0 <= label < count else Standing.OUT_OF_RANGE
        )
        shares.append(ClassShare(label, names[label] if 0 <= label < len(names) else "", amounts[label], standing))
    return Balance(split.role.value + (f" ({space.task})" if space.task else ""), split.sources[0].unit, shares, count)


def _names(split: Split) -> Sequence[str]:
    first = split.sources[0]
    numbering = first.numbering()
    if numbering and not (isinstance(first, FolderSource) and first.class_names):
        return numbering.names
    return first.class_names or ()
