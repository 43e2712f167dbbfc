"""What the indexer keeps of one source file, and its form as a line of JSON.

A *reference* is `module:attribute.path`, to be followed from that module's top level.
"""

from __future__ import annotations

import json
from typing import Any

from mmlint.records import NamedTuple

Expression = Any
"""A scalar, or a list that starts with its kind; `evaluation` lists the kinds."""

COMPUTED: Expression = ["?"]


class ParentCall(NamedTuple):
    """A constructor's call of another `__init__` on the same object."""

    base: str | None
    """The class named in `Base.__init__(self)` or `super(Base, self)`."""
    through_super: bool
    positional: list[Expression]
    """`["*"]` stands for the constructor's own `*args`; `Variables` says what `["$", name]` stands for."""
    keywords: dict[str, Expression]
    passes_kwargs: bool
    certain: bool
    """It always runs, and all its arguments can be seen."""


class Constructor(NamedTuple):
    line: int
    positional: list[str]
    keyword_only: list[str]
    defaults: dict[str, Expression]
    has_kwargs: bool
    taken: dict[str, Expression]
    """Keywords popped from `**kwargs` or renamed by a decorator, with their defaults."""
    supplied: dict[str, Expression]
    """Keywords put into `**kwargs`."""
    overwritten: list[str]
    """Those of them that replace or change what was given."""
    read: list[str]
    """Keywords looked up in `**kwargs` and left there."""
    transparent: bool
    """Nothing else can change the keywords: no unknown decorator, no other use of `**kwargs`."""
    parent: ParentCall | None


class Definition(NamedTuple):
    """A class, or a function, whose own parameters are then its constructor."""

    line: int
    is_class: bool
    bases: list[str | None]
    methods: list[str]
    attributes: dict[str, tuple[int, Expression]]
    plain: bool
    """No decorator, metaclass or rival definition can change what it accepts."""
    constructor: Constructor | None
    delegates: dict[str, list[tuple[str | None, bool]]]
    """For each method that calls a parent's version of itself: the `base` and `through_super` of those calls."""
    has_checks: bool = False
    logic: str = ""
    """What its constructor's checks depend on, left as text until one is tried."""


_CONSTRUCTOR = Definition._fields.index("constructor")


class Registration(NamedTuple):
    registry: str | None
    """None when the source does not show which registry it is."""
    name: str | None
    """None when the name is computed."""
    target: str | None
    force: bool
    site: str
    """The module, and the function if there is one, that registers a computed name."""


class RegistryDefinition(NamedTuple):
    parent: str | None
    scope: str


class Outline(NamedTuple):
    imports: list[str]
    possible_imports: list[str]
    """Imports inside functions, and guarded imports of other packages."""
    hidden_imports: bool
    """It imports by computed names or changes `sys.path`."""
    patches: list[str]
    """References to what it assigns or changes in other modules."""
    stars: list[str]
    aliases: dict[str, str]
    constants: dict[str, Expression]
    registries: dict[str, RegistryDefinition]
    registrations: list[Registration]
    definitions: dict[str, Definition]


def empty_outline() -> Outline:
    return Outline([], [], False, [], [], {}, {}, {}, [], {})


def dump_outline(outline: Outline) -> bytes:
    return json.dumps(outline, separators=(",", ":")).encode()


def load_outline(line: bytes) -> Outline:
    stored = json.loads(line)
    stored[-3] = {name: RegistryDefinition(*row) for name, row in stored[-3].items()}
    stored[-2] = [Registration(*row) for row in stored[-2]]
    stored[-1] = {name: _load_definition(row) for name, row in stored[-1].items()}
    return Outline(*stored)


def load_constructor(row: list[Any]) -> Constructor:
    row[-1] = row[-1] and ParentCall(*row[-1])
    return Constructor(*row)


def _load_definition(row: list[Any]) -> Definition:
    row[_CONSTRUCTOR] = row[_CONSTRUCTOR] and load_constructor(row[_CONSTRUCTOR])
    return Definition(*row)
