"""The experiment itself, and the small facts that it is made of."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Callable, Container, Iterator, Mapping, NamedTuple, Sequence, TypeVar

from mmlint.catalog import Catalog
from mmlint.config import Config, Node
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component
from mmlint.experiment.dry_run import DryRun
from mmlint.experiment.expectations import Expectation, NeededStep, Required
from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.sources.base import DataPath, Role, Source
from mmlint.experiment.splits import Split
from mmlint.findings import Skipped, shown_path

S = TypeVar("S", bound=Source)


class Launch(NamedTuple):
    distributed: bool = False
    """There is a process group, or more than one GPU."""
    converts_sync_bn: bool | None = None
    """Whether the script in use turns SyncBN into BN, where the caller has seen the script."""
    imports: tuple[str, ...] = ()
    """The modules that the script itself imports."""


class SyncBn(Enum):
    """What becomes of SyncBN in a single process."""

    CRASHES = "crashes"
    CONVERTED_BY_SCRIPT = "converted by the stock script only"
    CONVERTED = "converted"


class Built(NamedTuple):
    """A component that training certainly builds."""

    component: Component
    supplied: frozenset[str] | None
    """The arguments that its builder adds; None if they are not known."""
    consumed: frozenset[str] | None = frozenset()
    """The keys that its builder takes out first; None if its keys are no arguments at all."""


class Mixing(NamedTuple):
    """Batch augments, such as Mixup and CutMix."""

    node: Node
    augments: Sequence[Component]
    probabilities: Sequence[Node]
    separate: Node | None = None
    """The setting that lists the probabilities, where the augments do not carry their own."""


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


class TopK(NamedTuple):
    node: Node
    head: Head
    when: str


class Link(NamedTuple):
    """What a part of the model expects of the features before it, and what it gets."""

    consumer: Component
    expects: Node
    gets: int | Sequence[int]
    producer: Component
    deciders: tuple[Node, ...]
    """The producer's settings that decide the widths."""


class Pick(NamedTuple):
    """An index into a backbone's or a neck's outputs."""

    consumer: Component
    position: Node
    producer: Component
    available: int
    decider: Node


class Levels(NamedTuple):
    """A head's strides, which have to number the levels of the pyramid below it."""

    head: Component
    strides: Node
    available: int
    decider: Node
    exact: bool
    """False where the head just leaves spare levels unused."""


class Normalisation(NamedTuple):
    mean: Node
    std: Node
    broadcasts: bool
    """Tensors are broadcast, so one value suits any image and three values make a grey image three-channel."""


class PooledNorm(NamedTuple):
    """BatchNorm that sees one value for each channel of a sample."""

    owner: Component
    norm: Node
    why: str


class Checkpoint(NamedTuple):
    file: DataPath
    prefix: Node | None = None
    """Set where the weights are loaded into `into` alone."""
    into: Component | None = None


class Evaluation(NamedTuple):
    """A COCO evaluation with a file of its own."""

    metric: Component
    file: DataPath


@dataclass(eq=False)
class Experiment:
    config: Config
    framework: str
    """As `--framework` spells it."""
    title: str
    catalog: Catalog
    scanner: Scanner | None
    root: str
    launch: Launch
    sync_bn: SyncBn | None
    read_keys: frozenset[str]
    """The top-level keys that the framework reads. All others are mere variables."""
    ignored_keys: Mapping[str, str]
    """Top-level keys of the other generation, and what to write instead."""
    respell: Callable[[Component, str | None], str | None]
    """Advice for an argument of the other generation, or with None for such a type."""
    environment_known: bool = False
    """The packages that mmlint sees are the training's."""
    model: Component | None = None
    built: list[Built] = field(default_factory=list)
    proven: Container[tuple[object, object]] = frozenset()
    """Inherited dicts, with their classes, in which an earlier config of the same run had no fault."""
    train: Split | None = None
    val: Split | None = None
    spaces: list[LabelSpace] = field(default_factory=list)
    mixing: Mixing | None = None
    one_hot: OneHot | None = None
    indexed_labels: bool = False
    """A classifier's head certainly gets class indices, rather than one-hot labels."""
    paddings: list[Padding] = field(default_factory=list)
    required: list[Required] = field(default_factory=list)
    """Those that are missing."""
    expectations: list[Expectation] = field(default_factory=list)
    needed_steps: Mapping[Role, Sequence[NeededStep]] = field(default_factory=dict)
    needed_keys: Mapping[tuple[Role, str], Sequence[str]] = field(default_factory=dict)
    """The keys that a transform has to pass on."""
    levels: list[Levels] = field(default_factory=list)
    top_ks: list[TopK] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    input_channels: Node | None = None
    normalisation: Normalisation | None = None
    pooled_norms: list[PooledNorm] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    files: list[DataPath] = field(default_factory=list)
    """Further files that must exist."""
    evaluations: list[Evaluation] = field(default_factory=list)
    metrics: list[Node] = field(default_factory=list)
    """The names of the measures that validation computes, such as "segm"."""
    dry_run: DryRun | None = None
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def splits(self) -> list[Split]:
        return [split for split in (self.train, self.val) if split]

    @property
    def heads(self) -> list[Head]:
        return [head for space in self.spaces for head in space.heads]

    def show(self, path: str) -> str:
        """A path as the config would write it."""
        return shown_path(path, self.root)

    def skip(self, what: str, why: str) -> None:
        self.skipped.append(Skipped(what, why))

    @cached_property
    def unproven(self) -> list[Built]:
        """The components whose type and arguments are still to be judged."""
        return [built for built in self.built if (built.component.node.value, built.component.info) not in self.proven]

    def components(self, *names: str) -> Iterator[Component]:
        """Those that training builds and that are exactly one of these framework classes."""
        return (component for name in names for component in self._by_class.get(name, ()))

    @cached_property
    def _by_class(self) -> Mapping[str, list[Component]]:
        found: dict[str, list[Component]] = {}
        for component, _, _ in self.built:
            if component.info and component.info.stock:
                found.setdefault(component.info.name, []).append(component)
        return found

    def sources(self, kind: type[S]) -> Iterator[S]:
        return (source for split in self.splits for source in split.sources if isinstance(source, kind))
