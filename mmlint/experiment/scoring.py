"""How the model's predictions are scored, and who reads the scores."""

from __future__ import annotations

from typing import Mapping, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head
from mmlint.experiment.sources.base import DataPath, Source
from mmlint.findings import KeyPath
from mmlint.records import NamedTuple


class TopK(NamedTuple):
    node: Node
    head: Head
    in_training: bool = False


class Evaluation(NamedTuple):
    """A COCO evaluation with a file of its own."""

    metric: Component
    file: DataPath
    sources: Sequence[Source]
    """The datasets whose images it sees."""


class Score(NamedTuple):
    """One result of a validation. More is better for all that mmlint knows."""

    key: str
    scorer: Component
    setting: Node
    """The one that decides on it."""
    number: bool = True
    """False for a list or a text."""
    fraction: bool = False
    """It lies between 0 and 1."""
    for_each_class: bool = False
    """The key has `{}` in the place of class names that are not known."""


class Watcher(NamedTuple):
    """A hook or a scheduler that follows one result."""

    owner: Node
    does: str
    """Completes "so it never ..."."""
    key: Node
    rule: Node
    crash: str | None
    """The error if the result is not there; None if it is passed over."""
    hints: Mapping[str, Sequence[str]] | None = None
    """For each rule, the parts of a key from which it is inferred; None where nothing is inferred."""
    takes_first: bool = False
    """'auto' stands for the first result."""
    skips_empty: bool = False
    """It looks for nothing where there are no results at all."""
    least_gain: Node | None = None
    when: str | None = None
    """Where its first look does not come with the first validation."""


class Normalisers(NamedTuple):
    """The steps that normalise images in the two pipelines; None where there is certainly none."""

    train: Component | None
    scored: Component | None
    alone_decide_order: bool = True
    """No other step swaps the colour channels."""


class Scoring(NamedTuple):
    metrics: Sequence[Node] = ()
    """The names of the measures that validation computes, such as "segm"."""
    evaluations: Sequence[Evaluation] = ()
    top_ks: Sequence[TopK] = ()
    one_hot: bool = False
    """It makes labels one-hot, where plain accuracy only compares them."""
    scores: Sequence[Score] | None = None
    """In the order of the results; None unless all are known."""
    watchers: Sequence[Watcher] = ()
    takes_true_boxes: Component | None = None
    """A metric that gets them from the pipeline, and compares them at the image's original size."""
    normalisers: Normalisers | None = None
    read_late: Sequence[KeyPath] = ()
    """The settings that nothing looks at before the first scoring."""
