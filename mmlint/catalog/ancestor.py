"""A class as those see it who follow a constructor's calls up through its bases. `ClassInfo` is the only kind."""

from __future__ import annotations

from typing import Iterator, Mapping, Protocol, Sequence

from mmlint.catalog.constants import Constant
from mmlint.catalog.evaluation import Lookup
from mmlint.catalog.history.members import Member
from mmlint.catalog.outline import Definition, Expression


class Ancestor(Protocol):
    name: str
    module: str
    package: str
    definition: Definition | None
    methods: frozenset[str]
    patched: frozenset[str]

    @property
    def mro(self) -> Sequence[Ancestor]: ...
    @property
    def lineage_complete(self) -> bool: ...
    @property
    def stock(self) -> bool: ...
    @property
    def members(self) -> Mapping[str, Member] | None: ...
    def copied_from(self) -> Ancestor | None: ...
    def attribute(self, name: str) -> Constant | None: ...
    def named(self, name: str) -> Ancestor: ...
    def origin(self, name: str) -> str | None: ...
    def constant(self, expression: Expression, line: int, variable: Lookup | None = None) -> Constant: ...


def definers(classes: Sequence[Ancestor], method: str) -> Iterator[Ancestor]:
    """Those that have the method, and those out of sight, which may."""
    for ancestor in classes:
        if ancestor.definition is None or method in ancestor.methods or method in ancestor.definition.attributes:
            yield ancestor


def following(mro: Sequence[Ancestor], caller: Ancestor, base: str | None, is_super: bool) -> Sequence[Ancestor] | None:
    """Where Python looks for the method of an `OwnCall`; None if that cannot be told."""
    named = caller.named(base) if base else caller
    if is_super:
        return mro[mro.index(named) + 1 :] if named in mro else None
    return named.mro if base else mro


def is_torch_module(ancestor: Ancestor) -> bool:
    """It stores plain values as any object does, and its constructor touches none of them."""
    return (ancestor.module, ancestor.name) == ("torch.nn.modules.module", "Module")
