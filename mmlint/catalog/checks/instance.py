"""The object under construction, and the names that its methods see around them."""

from __future__ import annotations

from collections import abc
from typing import Any

from mmlint.catalog.ancestor import Ancestor
from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, OWN_METHOD
from mmlint.catalog.constants import UNKNOWN
from mmlint.catalog.outline import Expression
from mmlint.records import NamedTuple

_SCALARS = frozenset((type(None), type(UNKNOWN), bool, int, float, str))
_BUILTIN_TYPES = {kind.__name__: kind for kind in (bool, int, float, str, list, tuple, dict, set)}
_IMPORTED_TYPES: dict[str, Any] = {
    **{kind.__name__: kind for kind in (abc.Sequence, abc.Iterable, abc.Mapping)},
    **dict(Number=(int, float), Real=(int, float), Integral=int, List=list, Tuple=tuple, Dict=dict),
    # No plain value is one of these.
    **dict.fromkeys(("Tensor", "ndarray", "Module", "Path", "Callable"), ()),
}


class Traced(NamedTuple):
    value: Any
    sources: frozenset[str] = frozenset()
    """The constructor's arguments that it is made from."""


NOT_TRACED = Traced(UNKNOWN)


class Instance:
    def __init__(self, info: Ancestor, volatile: frozenset[str], methods: frozenset[str]) -> None:
        """`volatile` and `methods` are those of all its ancestors."""
        self.info, self.volatile, self._methods = info, volatile, methods
        self._attributes: dict[str, Traced] = {}
        self._intercepted = "__setattr__" in methods or "__getattribute__" in methods
        self._shadowed = self._intercepted
        self._spoiled: dict[int, object] = {}
        self._unexplored: list[object] = []
        """Spoiled values whose parts are not yet in `_spoiled`. Most are never asked about."""

    def get(self, variable: str) -> Traced:
        if variable in self._attributes:
            return self._attributes[variable]
        constant = None if self._shadowed or variable in self.volatile else self.info.attribute(variable[1:])
        return Traced(_trusted(constant.value)) if constant else NOT_TRACED

    def set(self, variable: str, traced: Traced) -> None:
        if variable in (ANY_ATTRIBUTE, OWN_METHOD):
            everything = variable == ANY_ATTRIBUTE or ANY_ATTRIBUTE in self.volatile
            self._shadowed |= everything
            for name, (value, _) in self._attributes.items():
                if type(value) not in _SCALARS:
                    self.spoil(value)
                if everything or name in self.volatile:
                    self._attributes[name] = NOT_TRACED
        elif self._intercepted or variable[1:] in self._methods:  # a property
            self.spoil(traced.value)
            self.set(OWN_METHOD, NOT_TRACED)
        else:
            self._attributes[variable] = traced

    def spoil(self, value: Any) -> None:
        """Code out of sight may change the value, under whichever name."""
        if type(value) not in _SCALARS:
            self._unexplored.append(value)

    def is_spoiled(self, value: Any) -> bool:
        if type(value) in _SCALARS or not (self._spoiled or self._unexplored):
            return False
        self._spoiled.update(_changeable_parts(self._unexplored))
        self._unexplored = []
        return bool(self._spoiled) and not self._spoiled.keys().isdisjoint(_changeable_parts([value]))


def _changeable_parts(pending: list[Any]) -> dict[int, object]:
    """By id. It uses up the list."""
    found: dict[int, object] = {}
    tuples = set()
    for part in pending:
        if type(part) in _SCALARS or id(part) in found or id(part) in tuples:
            continue
        if isinstance(part, (list, dict, set)):
            found[id(part)] = part
        elif isinstance(part, tuple):
            tuples.add(id(part))
        else:
            continue
        pending += part.values() if isinstance(part, dict) else part
    return found


def _trusted(value: Any) -> Any:
    """A constant of a class or a module. An empty container is there to be filled, and a palette has lost its type."""
    is_palette = isinstance(value, list) and UNKNOWN in value
    return UNKNOWN if is_palette or value in ([], {}, set()) else value


def global_value(owner: Ancestor, name: str) -> Any:
    holder = name.rpartition(".")[0]
    if holder and not owner.named(holder).lineage_complete:
        return UNKNOWN  # the member of an enum is not the literal that defines it
    if not holder and not name.isupper():
        return UNKNOWN  # a variable, which any function may change
    value = owner.constant(["name", name], 0).value
    # Flags and versions tell of the environment.
    return UNKNOWN if value is None or isinstance(value, bool) or "version" in name.lower() else _trusted(value)


def is_instance(owner: Ancestor, value: Any, types: Expression) -> Any:
    """True, False or UNKNOWN."""
    if value is UNKNOWN or not isinstance(types, list) or types[0] not in ("name", "tuple"):
        return UNKNOWN
    if types[0] == "tuple":
        answers = [is_instance(owner, value, one) for one in types[1:]]
        return True in answers or (UNKNOWN if UNKNOWN in answers else False)
    name, origin = types[1].rpartition(".")[2], owner.origin(types[1].partition(".")[0])
    if name in ("ConfigDict", "Config"):
        return UNKNOWN if isinstance(value, (dict, list, tuple)) else False
    if types[1] in _BUILTIN_TYPES:
        return isinstance(value, _BUILTIN_TYPES[name]) if origin is None else UNKNOWN
    # Imports from `typing` are not indexed.
    standard = origin is None or origin.startswith(("collections", "numbers", "typing", "pathlib", "torch", "numpy"))
    return isinstance(value, _IMPORTED_TYPES[name]) if standard and name in _IMPORTED_TYPES else UNKNOWN
