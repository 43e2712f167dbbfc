"""A dataset's transforms, and what they do to a sample."""

from __future__ import annotations

from itertools import takewhile
from typing import Callable, FrozenSet, Iterable, Optional, Sequence

from mmlint.config import Node
from mmlint.datasets.facts import Size
from mmlint.datasets.images.facts import Decoding
from mmlint.experiment.components import Component
from mmlint.records import Enum, NamedTuple, auto, cached_property, dataclass

SizeSet = Optional[FrozenSet[Size]]
"""Image sizes of which each occurs for some input; None if they are not known."""


class Does(Enum):
    LOAD_IMAGE = auto()
    LOAD_LABELS = auto()
    RESIZE = auto()
    PAD = auto()
    NORMALISE = auto()
    MAKE_TENSOR = auto()
    COLLECT = auto()
    """It picks the keys that the model gets, and leaves them under their names."""
    PACK = auto()


class Harm(Enum):
    NONE = auto()
    DOUBTFUL = auto()
    """The step fails or has no effect."""
    FAILS = auto()


class Order(NamedTuple):
    """What comes of a step that runs in another place than on the loaded image."""

    unloaded: Harm = Harm.NONE
    on_tensor: Harm = Harm.NONE
    packed: Harm = Harm.DOUBTFUL
    repeated: Harm = Harm.NONE
    """After another step that `does` the same."""
    unlabelled: Harm = Harm.NONE
    """Before the labels are loaded."""
    normalised: Harm = Harm.NONE
    may_follow_collecting: bool = False
    leaves_view: bool = False
    """No tensor can be made of its result."""
    chance: float = 1
    """That it acts on a sample."""
    wraps: bool = False
    """It puts the tensor into a container, on which whatever looks at the image fails."""


class Step(NamedTuple):
    component: Component
    name: str
    """Of the framework's transform that it is, or derives from."""
    doubt: str | None = None
    """Why it may do anything to a sample."""
    does: Does | None = None
    order: Order = Order()
    resize: Callable[[SizeSet], SizeSet] = lambda sizes: None
    keeps_channels: bool = False
    channels: tuple[int | None, Node] | None = None
    """How many it loads, or None for as many as each file has, and the setting that decides it."""
    decoding: Decoding | None = None
    """How it reads local image files, if it fails on one that it cannot read."""
    keys: Node | None = None
    """The sample's keys that it names."""
    tolerant: bool = False
    """It passes over keys that a sample lacks."""
    fills: Node | None = None
    """The value that it writes into the empty corners of masks."""
    needs_wrapper: str | None = None
    """The dataset wrapper that fetches further samples for it."""
    inner: tuple[Step, ...] = ()
    always_runs_inner: bool = False
    untouched_labels: frozenset[int] = frozenset()
    """Those that it certainly hands on, despite the doubt."""

    def with_inner(self) -> list[Step]:
        return [self, *(step for part in self.inner for step in part.with_inner())]


class Sizes(NamedTuple):
    sizes: frozenset[Size]
    changed_by: Step | None


@dataclass(frozen=True, eq=False)
class Pipeline:
    node: Node
    own_steps: Sequence[Step] = ()
    outer_steps: Sequence[Step] = ()
    """Those of a wrapper, which run afterwards."""
    resizes_first: bool = False
    """Image and mask are brought to one size before anything depends on it."""
    starts: str | None = None
    """When it takes over, if it is not the first."""

    @cached_property
    def steps(self) -> list[Step]:
        return [*self.own_steps, *self.outer_steps]

    @cached_property
    def doubt(self) -> str | None:
        return next((step.doubt for step in self.steps if step.doubt), None)

    @cached_property
    def unrolled(self) -> list[Step]:
        """With the steps that always run inside another after it."""
        return [each for step in self.steps for each in (step, *(step.inner if step.always_runs_inner else ()))]

    @cached_property
    def known(self) -> list[Step]:
        """The same, up to the first step that is not the framework's own."""
        return list(takewhile(lambda step: not step.doubt, self.unrolled))

    @cached_property
    def with_nested(self) -> list[Step]:
        return [each for step in self.steps for each in step.with_inner()]

    def hands_on(self, label: int) -> bool:
        return not self.node.unknown and all(not step.doubt or label in step.untouched_labels for step in self.steps)

    def find(self, does: Does) -> Component | None:
        return self._first_to.get(does)

    @cached_property
    def _first_to(self) -> dict[Does | None, Component]:
        return {step.does: step.component for step in reversed(self.steps)}

    @property
    def decoding(self) -> Decoding | None:
        return next((step.decoding for step in self.steps[:1] if step.does is not Does.LOAD_LABELS), None)

    @property
    def channels(self) -> tuple[int | None, Node] | None:
        """The channels of an image at the end, and the setting that decides them."""
        return self.steps[0].channels if self.steps and all(step.keeps_channels for step in self.steps) else None

    def sizes_after(self, inputs: Iterable[Size] | None, until: Component | None = None) -> Sizes | None:
        """None if a step is random or unknown. With no `inputs`, only a step that fixes the size can tell."""
        sizes = None if inputs is None else frozenset(inputs)
        changed_by = None
        for step in self.steps:
            if until is not None and step.component.node.key == until.node.key:
                break
            before, sizes = sizes, step.resize(sizes)
            changed_by = changed_by if sizes == before else step
        return None if sizes is None else Sizes(sizes, changed_by)


def size_of(node: Node, *, height_first: bool) -> Size | None:
    sides = [node.integer] * 2 if node.integer else node.list_of(int)
    if not sides or len(sides) != 2 or min(sides) < 1:
        return None
    return (sides[1], sides[0]) if height_first else (sides[0], sides[1])
