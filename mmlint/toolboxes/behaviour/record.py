"""A record of behaviour, and the classes that it holds for."""

from __future__ import annotations

import functools
import importlib
import os
from typing import Generic, TypeVar

from mmlint.catalog import Change, ClassInfo
from mmlint.experiment.components import Component
from mmlint.records import cached_property, dataclass
from mmlint.toolboxes.behaviour.changes import EVERYTHING, ancestry, changes_in, framework_class

_MADE: list[Behaviour] = []
ON_FUNCTIONS: list[Behaviour] = []
"""Those that can lapse for a class that is as published."""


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

    functions: str = ""
    """Functions outside the class that it rests on."""
    check: str = "the settings"
    """What is not checked where it lapses."""

    def __post_init__(self) -> None:
        _MADE.append(self)
        if self.functions:
            ON_FUNCTIONS.append(self)

    def __contains__(self, part: Component | None) -> bool:
        if part is None or part.info is None:
            return False
        holds: bool | None = part.info.answers.get(self)
        if holds is None:
            holds = part.info.answers[self] = _holds(self, part.info)
        return holds and not (self.functions and part.catalog.changed_function(*self.functions.split()))

    @property
    def methods(self) -> str:
        return f"{self.rests_on} {self.defines}".strip()

    def lapse(self, part: Component) -> Change | None:
        """The code of the user's that alone keeps it from holding."""
        if part.info is None or not _applies(self, part.info):
            return None
        edited = part.catalog.changed_function(*self.functions.split()) if self.functions else None
        return next(iter(changes_in(part.info, self.methods)), edited)

    def lists(self, info: ClassInfo) -> bool:
        names = _split(self.classes)
        return f"{info.package}.{info.name}" in names or (info.name in names and info.package != "torchvision")


@functools.lru_cache(maxsize=None)
def all_records() -> list[Behaviour]:
    """In one order, whichever toolboxes the run has asked for before."""
    import pkgutil

    importlib.import_module("mmlint.toolboxes.known").all_toolboxes()
    for module in pkgutil.iter_modules([os.path.dirname(__file__)], f"{__package__}."):
        importlib.import_module(module.name)
    return sorted(_MADE, key=lambda record: (record.check, record.classes, record.methods))


def kin(classes: str) -> Behaviour:
    """For what follows from deriving from these classes, whatever is overridden."""
    return Behaviour(classes, "", family=True)


R = TypeVar("R", bound=Behaviour)


class Records(Generic[R]):
    def __init__(self, *records: R) -> None:
        self.records = list(records)

    def of(self, part: Component | None) -> R | None:
        found = self.all_of(part)
        return found[0] if found else None

    def all_of(self, part: Component | None) -> list[R]:
        if part is None or (info := part.info) is None:
            return []
        if self not in info.answers:
            named = {place for name in _names_in_ancestry(info) for place in self._places.get(name, ())}
            info.answers[self] = [self.records[place] for place in sorted(named) if _holds(self.records[place], info)]
        found: list[R] = info.answers[self]
        return found

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, record in enumerate(self.records):
            for name in record.classes.split():
                places.setdefault(name, []).append(place)
        return places


@functools.lru_cache(maxsize=None)
def _split(words: str) -> frozenset[str]:
    return frozenset(words.split())


@functools.lru_cache(maxsize=8192)
def _names_in_ancestry(info: ClassInfo) -> frozenset[str]:
    return frozenset(name for each in ancestry(info) for name in (each.name, f"{each.package}.{each.name}"))


def _applies(record: Behaviour, info: ClassInfo) -> bool:
    if _names_in_ancestry(info).isdisjoint(_split(record.classes)):
        return False
    base = framework_class(info)
    candidates = ancestry(info) if record.family or record.defines else [base] if base else []
    listed = next(filter(record.lists, candidates), None)
    if listed is None:
        return False
    # A framework's subclass that has such a method of its own is another kind of class.
    below = [ancestor for ancestor in candidates if ancestor.stock and ancestor not in listed.mro]
    return not any(ancestor.methods & _split(record.defines) for ancestor in below if listed in ancestor.mro)


def _holds(record: Behaviour, info: ClassInfo) -> bool:
    return _applies(record, info) and not changes_in(info, record.methods)
