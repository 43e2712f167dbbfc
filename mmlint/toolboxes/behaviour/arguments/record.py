"""The record of what a class expects of its arguments."""

from __future__ import annotations

from typing import Callable, Iterator

from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.records import dataclass
from mmlint.toolboxes.behaviour.record import Behaviour

Expectations = Iterator[Expectation]


@dataclass(frozen=True, eq=False)
class Arguments(Behaviour):
    rests_on: str = ""
    expect: Callable[[Component], Expectations] | None = None
    relate: Callable[[Component], Expectations] | None = None
    """How arguments must fit each other. Code of the user's may undo that without naming them."""


def each(**shapes: Shape | Keys) -> Callable[[Component], Expectations]:
    return lambda part: (
        Expectation(part.node[name], shape) for name, shape in shapes.items() if name in part.node.data
    )
