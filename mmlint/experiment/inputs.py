"""What the model needs of the sizes of its images."""

from __future__ import annotations

from mmlint.config import Node
from mmlint.datasets.facts import Size
from mmlint.experiment.components import Component
from mmlint.records import NamedTuple


class SideLimits(NamedTuple):
    backbone: Component
    setting: Node
    divisor: int = 1
    least: int = 1
    crash: str = ""
    cure: str = ""


class Window(NamedTuple):
    """Predictions are made piece by piece."""

    size: Size
    stride: Size
    size_setting: Node
    stride_setting: Node


class Margin(NamedTuple):
    """How images are padded after the pipeline."""

    least: Size = (1, 1)
    divisor: int = 1

    def added_to(self, size: Size) -> Size:
        width, height = (-(-max(side, least) // self.divisor) * self.divisor for side, least in zip(size, self.least))
        return width, height


class InputNeeds(NamedTuple):
    limits: SideLimits | None = None
    window: Window | None = None
    train_margin: Margin | None = None
    """None if it is not known."""
    scored_margin: Margin | None = None
    equal_in_batch: str | None = None
    """The error if a scored batch has images of several sizes."""
    equal_on_disk: bool = False
    """That goes for their original sizes too."""
