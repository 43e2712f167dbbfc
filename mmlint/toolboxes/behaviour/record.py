"""A record of behaviour, and the classes that it holds for."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Generic, TypeVar

from mmlint.catalog import ClassInfo
from mmlint.experiment.components import Component

EVERYTHING = "*"
"""Any method but the constructor."""


@dataclass(frozen=True, eq=False)
class Behaviour:
    """`part in record` asks whether it holds. It does for a subclass of the user's that leaves `rests_on` alone."""

    classes: str
    """Framework classes, separated by spaces. `mmseg.Name` means that package's alone."""
    rests_on: str = EVERYTHING
    family: bool = False
    """It also holds for the framework's own subclasses, whatever they override."""
    defines: str = ""
    """It also holds for those of the framework's subclasses that do not override these methods."""

    def __contains__(self, part: Component | None) -> bool:
        return part is not None and part.info is not None and _holds(self, part.info)

    def lists(self, info: ClassInfo) -> bool:
        names = _split(self.classes)
        return f"{info.package}.{info.name}" in names or (info.name in names and info.package != "torchvision")


def kin(classes: str) -> Behaviour:
    """For what follows from deriving from these classes, whatever is overridden."""
    return Behaviour(classes, "", family=True)


R = TypeVar("R", bound=Behaviour)


class Records(Generic[R]):
    def __init__(self, *records: R) -> None:
        self.records = list(records)
        self._holding = functools.lru_cache(maxsize=4096)(self._find)

    def of(self, part: Component | None) -> R | None:
        return next(iter(self.all_of(part)), None)

    def all_of(self, part: Component | None) -> list[R]:
        return self._holding(part.info) if part and part.info else []

    def _find(self, info: ClassInfo) -> list[R]:
        return [record for record in self.records if _holds(record, info)]


def unchanged(part: Component, methods: str = EVERYTHING) -> bool:
    """Only the framework's code runs in these methods."""
    return part.info is not None and _unchanged(part.info, methods)


def why_unknown(part: Component) -> str:
    if part.node.unknown or part.type_name is None:
        return f"the type of `{part.node.path}` is unknown"
    return f"`{part.name}` is {'your own class' if part.info else 'not a class that mmlint knows'}"


@functools.lru_cache(maxsize=None)
def _split(words: str) -> frozenset[str]:
    return frozenset(words.split())


@functools.lru_cache(maxsize=65536)
def _holds(record: Behaviour, info: ClassInfo) -> bool:
    inherited = record.family or record.defines
    candidates = info.mro if inherited else [ancestor for ancestor in info.mro if ancestor.stock][:1]
    listed = next(filter(record.lists, candidates), None)
    if listed is None or any(info.definer(method) is not listed.definer(method) for method in _split(record.defines)):
        return False
    methods = f"{record.rests_on} {record.defines}".strip()
    return not methods or _unchanged(info, methods)


def _unchanged(info: ClassInfo, methods: str) -> bool:
    if info.stock or EVERYTHING in methods:
        return info.stock
    own = [ancestor for ancestor in info.mro if not ancestor.stock and ancestor.package != "torch"]
    visible = all(ancestor.definition is not None or ancestor.name in ("ABC", "object") for ancestor in own)
    inherited = any(owner and owner.stock for owner in map(info.definer, _split(methods)))
    return visible and inherited and not any(ancestor.methods & _split(methods) for ancestor in own)
