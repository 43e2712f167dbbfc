"""Values written in the source of a class."""

from __future__ import annotations

from typing import Any

from mmlint.findings import Span
from mmlint.records import Enum, NamedTuple


class Computed(Enum):
    UNKNOWN = "unknown"


UNKNOWN = Computed.UNKNOWN
"""Stands for a computed value: a whole constant, a value in a dict, or each colour of a palette."""


class Constant(NamedTuple):
    """A dict is known when all its keys are; a value in it may still be `UNKNOWN`. Values are shared: do not edit."""

    value: Any
    known: bool
    span: Span | None
    owner: str
    """The name of the class that states it."""
    after_parent: bool = False
    """For what a constructor assigns: no parent's constructor runs after that."""


class Argument(NamedTuple):
    """A value that is a config's argument, as it is written."""

    name: str
    after_parent: bool = False
    """As for a `Constant`."""
