"""What is done to samples between the dataset and the backbone."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.experiment.components import Component
from mmlint.records import NamedTuple


class Mixing(NamedTuple):
    """Batch augments, such as Mixup and CutMix."""

    node: Node
    augments: Sequence[Component]
    probabilities: Sequence[Node]
    separate: Node | None = None
    """The setting that lists the probabilities, where the augments do not carry their own."""
    exhaustive: bool = False
    """One of them stands for no mixing, so the probabilities have to sum to 1."""


class OneHot(NamedTuple):
    """Labels are turned into vectors before they reach the head."""

    because: Node
    width: Node | None = None
    """The one setting that gives their length, where there is one."""


class Padding(NamedTuple):
    """Masks that are smaller than `size` are filled with `value`."""

    value: Node
    size: Node
    before: Component | None
    """The transform that pads; None if it is done after the pipeline."""
    divisor: Node | None = None
    """A setting that has to be given instead of `size`, and never with it."""


class Normalisation(NamedTuple):
    mean: Node
    std: Node
    broadcasts: bool
    """Tensors are broadcast, so one value suits any image and three values make a grey image three-channel."""
    keeps_three: bool | None = False
    """It first swaps blue and red by picking three channels, and so drops any more. None if that is unknown."""


class BatchHandling(NamedTuple):
    normalisation: Normalisation | None = None
    padding: Padding | None = None
    mixing: Mixing | None = None
    one_hot: OneHot | None = None
    indexed_labels: bool = False
    """A classifier's head certainly gets class indices, rather than one-hot labels."""
