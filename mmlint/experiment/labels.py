"""Label spaces: every claim that a config and its data make about one set of classes."""

from __future__ import annotations

from collections import Counter
from typing import Mapping, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.sources.base import LabelSeen
from mmlint.experiment.splits import Split
from mmlint.findings import Place
from mmlint.records import Enum, NamedTuple, cached_property, dataclass


class Sized(Enum):
    AUGMENT = "augment"
    LOSS = "loss"
    WEIGHTS = "weights"


@dataclass(frozen=True)
class SizedSetting:
    """A setting that has to match its head's class count."""

    kind: Sized
    owner: Component
    node: Node
    size: int
    """The count, or the length of the list."""
    crash: str | None
    """The error that a mismatch gives; None if it goes unnoticed."""
    extra: int = 0
    """Entries beyond the classes, such as the background's."""
    file: str | None = None
    indexed_by_label: bool = False
    """It is looked up for every pixel, the ignored ones too."""

    @property
    def count(self) -> int:
        return self.size - self.extra


class Loss(NamedTuple):
    component: Component
    softmax: bool = False
    """It is a plain cross-entropy over the classes."""
    needs_one_hot: Node | None = None
    """The switch that makes a cross-entropy take a vector for each label."""
    broadcasts: bool = False
    """It takes class indices for such vectors, if their number happens to fit."""
    extra_weights: int | None = None
    """How many class weights it takes beyond the classes; None if it has no use for any."""


@dataclass(frozen=True, eq=False)
class Head:
    component: Component
    node: Node
    """The setting that holds its class count."""
    count: int
    spare_labels: int | None = 0
    """How many labels beyond its classes the loss survives: 1 where the next index means background; None for any."""
    crash: str = "IndexError: Target {label} is out of bounds"
    surplus_crash: str | None = None
    """The error that outputs beyond the dataset's classes lead to."""
    keeps_few_boxes: bool = False
    focal: bool = False
    """Its loss pushes the score of a class without samples towards 0."""
    tie: str | None = None
    """Heads that share this text must agree with each other, or fail as it says."""
    binary: bool = False
    """One sigmoid output stands for two classes."""
    may_be_binary: bool = False
    ignore_index: Node | None = None
    skipped_label: int | None = None
    """A label that the loss passes over although no setting says so."""
    losses: Sequence[Loss] = ()
    sized_settings: Sequence[SizedSetting] = ()
    one_label_each: bool = False
    """It gives one class to a whole image."""
    outputs: Node | None = None
    """A setting of its own for the number of output maps, in a head that labels pixels."""
    accuracy: Node | None = None
    """The switch that makes it compute its accuracy in training."""
    guessed: bool = False
    """Nothing gives its count, so this is the one that the labels suggest."""
    doubt: str | None = None
    """Why its outputs may not be the classes, one for one."""

    @property
    def classes(self) -> int:
        return 2 if self.binary else self.count

    @property
    def hides_spares(self) -> bool:
        """Classes without samples seldom get among the boxes that it keeps."""
        return self.focal and self.keeps_few_boxes

    def predicts_beyond(self, named: int) -> bool:
        """The evaluation gets a label that is not among so many classes."""
        return bool(self.surplus_crash) and self.count > (2 * named if self.hides_spares else named)

    def place(self) -> Place:
        return self.node.place(f"`{self.component.name}` has {self.count:,}")

    def ignores(self, label: int) -> bool:
        return self.ignore_index is not None and (self.ignore_index.unknown or label == self.ignore_index.data)

    def crash_on(self, label: int) -> str:
        return f"{self.crash.format(label=label)}; on a GPU, a device-side assert"

    def crashes_on(self, label: int) -> bool:
        if self.spare_labels is None or self.ignores(label) or label == self.skipped_label:
            return False
        return label < 0 or label >= self.classes + self.spare_labels


@dataclass(frozen=True)
class DatasetClaim:
    count: int
    places: tuple[Place, ...]
    subject: str
    """Completes "... but {subject}": "the dataset has 4 classes"."""
    named: bool = True
    """It counts class names, rather than folders or labels."""


@dataclass(frozen=True, eq=False)
class LabelSpace:
    heads: Sequence[Head]
    dataset: DatasetClaim | None
    train: Split | None
    """None if the data's labels do not number these classes."""
    task: str | None = None
    enforced_by: Component | None = None
    """A hook that stops the run unless every count equals the number of names."""
    noun: str = "class"

    def labels_of(self, split: Split | None) -> Mapping[int, LabelSeen] | None:
        """The labels of a whole split; None unless those of every part are known."""
        if split is None or self.train is None or not split.complete or not split.sources:
            return None
        seen: dict[int, LabelSeen] = {}
        for source in split.sources:
            labels = source.labels(self.task)
            if labels is None:
                return None
            for label, use in labels.items():
                seen[label] = LabelSeen(seen[label].samples + use.samples, seen[label].first) if label in seen else use
        return dict(sorted(seen.items()))

    def rejects(self, head: Head, label: int) -> bool:
        """The label fits neither the head nor, were its count corrected, the classes."""
        limit = max(head.classes, self.settled or max(other.classes for other in self.heads))
        return not head.doubt and not head.ignores(label) and not 0 <= label < limit

    @cached_property
    def labels(self) -> Mapping[int, LabelSeen] | None:
        return self.labels_of(self.train)

    @cached_property
    def names_outvoted(self) -> bool:
        """The heads and the labels on disk agree on a count, and only the list of names says otherwise."""
        if not (self.dataset and self.dataset.named and self.labels and self.heads):
            return False
        counts = {head.classes for head in self.heads}
        used = {label for label in self.labels if not self.heads[0].ignores(label)}
        return counts == {len(used)} != {self.dataset.count} and used == set(range(len(used)))

    @cached_property
    def settled(self) -> int | None:
        """The count that the others should be changed to; None where the claims are split evenly."""
        if self.dataset and not self.names_outvoted:
            return self.dataset.count
        votes: Sequence[tuple[int, int]] = Counter(head.classes for head in self.heads).most_common(2)
        return votes[0][0] if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]) else None
