"""How the model's predictions are scored."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.experiment.labels import Head
from mmlint.experiment.sources.base import DataPath


class TopK(NamedTuple):
    node: Node
    head: Head
    when: str


class Evaluation(NamedTuple):
    """A COCO evaluation with a file of its own."""

    metric: Component
    file: DataPath


class Scoring(NamedTuple):
    metrics: Sequence[Node] = ()
    """The names of the measures that validation computes, such as "segm"."""
    evaluations: Sequence[Evaluation] = ()
    top_ks: Sequence[TopK] = ()
    one_hot: bool = False
    """It makes labels one-hot, where plain accuracy only compares them."""
