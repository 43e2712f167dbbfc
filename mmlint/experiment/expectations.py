"""What a training script takes for granted about a config."""

from __future__ import annotations

from types import MappingProxyType
from typing import Callable, Iterable, Mapping, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.config.values import DELETE
from mmlint.experiment.components import Component
from mmlint.experiment.pipeline import Does
from mmlint.experiment.sources.base import DataPath, Role
from mmlint.records import NamedTuple


class Shape(NamedTuple):
    description: str
    """Completes "it must be ..."."""
    fits: Callable[[Node], bool]
    choices: Sequence[str] = ()
    outcome: str = "an exception, where the framework first uses it"
    help: str | None = None
    only_trains: bool = False
    """A test survives any value."""


class Keys(NamedTuple):
    """The keys of a dict that no constructor checks."""

    required: tuple[str, ...] = ()
    allowed: tuple[str, ...] | None = None
    """Besides the required ones. None if further keys are ignored."""

    def fits(self, node: Node) -> bool:
        if not node.is_complete:
            return True
        keys = node.data.keys()
        return keys >= {*self.required} and (self.allowed is None or keys <= {*self.required, *self.allowed})


class Expectation(NamedTuple):
    node: Node
    shape: Shape | Keys

    @property
    def is_met(self) -> bool:
        return self.node.absent or self.shape.fits(self.node)


def unmet(expect: Callable[..., Iterable[Expectation]]) -> Callable[..., Sequence[Expectation]]:
    """Keep only the expectations that are not plainly met, and remember them for the configs that share the values."""
    return shared(lambda *parts: [expectation for expectation in expect(*parts) if not expectation.is_met])


class Required(NamedTuple):
    """A setting whose absence stops the run."""

    node: Node
    outcome: str
    help: str


class NeededStep(NamedTuple):
    """A pipeline must have one of these transforms."""

    names: tuple[str, ...]
    why: str
    unless: tuple[str, str] | None = None
    """A transform and an argument of it that, when set, may do instead."""
    on_image: bool = False
    """Loading the image anew undoes it."""
    before: Does = Does.PACK
    """The step after which it comes too late."""


class Built(NamedTuple):
    """A component that training certainly builds."""

    component: Component
    supplied: frozenset[str] | None
    """The arguments that its builder adds; None if they are not known."""
    consumed: frozenset[str] | None = frozenset()
    """The keys that its builder takes out first; None if its keys are no arguments at all."""
    rewritten: frozenset[str] | None = frozenset()
    """The arguments whose values its builder may change; None for any."""


@shared
def may_not_fit(built: Built) -> bool:
    """False where its class is known, and its keys are plainly that class's arguments."""
    component, supplied, consumed, _ = built
    if component.info is None or not component.node.is_dict:
        return True
    keys, signature = component.node.data.keys(), component.info.signature
    others = keys - signature.parameters.keys() - {"type"}
    lacks = supplied is not None and not (keys | supplied).issuperset(signature.required)
    return lacks or DELETE in keys or (consumed is not None and not others <= consumed)


class PipelineNeeds(NamedTuple):
    steps: Mapping[Role, Sequence[NeededStep]] = MappingProxyType({})
    keys: Mapping[tuple[Role, str], Sequence[str]] = MappingProxyType({})
    """The keys that a transform has to pass on."""


class Demands(NamedTuple):
    built: Sequence[Built] = ()
    expectations: Sequence[Expectation] = ()
    missing: Sequence[Required] = ()
    files: Sequence[DataPath] = ()
    """Those that must exist, besides the ones that are read."""
    pipelines: PipelineNeeds = PipelineNeeds()
