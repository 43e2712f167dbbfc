"""The object under construction, and the names that its methods see around them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, OWN_METHOD
from mmlint.catalog.checks.operations import BUILTIN_TYPES, IMPORTED_TYPES, Heap
from mmlint.catalog.constants import UNKNOWN

if TYPE_CHECKING:
    from mmlint.catalog.classes import ClassInfo

_INTERCEPTORS = frozenset((".__setattr__", ".__getattribute__"))


class Traced(NamedTuple):
    value: Any
    sources: frozenset[str] = frozenset()
    """The constructor's arguments that it is made from."""


class Layout(NamedTuple):
    """What all the ancestors of a class do to attributes."""

    volatile: frozenset[str]
    methods: frozenset[str]

    @classmethod
    def of(cls, info: ClassInfo) -> Layout:
        ancestors = [ancestor for ancestor in info.mro if not is_torch_module(ancestor)]
        volatile = {name for ancestor in ancestors for name in ancestor.logic.volatile}
        methods = {f".{name}" for ancestor in ancestors for name in ancestor.methods}
        return cls(frozenset(volatile | (set() if info.lineage_complete else {ANY_ATTRIBUTE})), frozenset(methods))


class Instance:
    def __init__(self, info: ClassInfo, layout: Layout) -> None:
        self.info = info
        self.heap = Heap()
        self.volatile, self._methods = layout
        self._attributes: dict[str, Traced] = {}
        self._intercepted = not _INTERCEPTORS.isdisjoint(self._methods)
        self._shadowed = self._intercepted

    def get(self, variable: str) -> Traced:
        if variable in self._attributes:
            return self._attributes[variable]
        constant = None if self._shadowed or variable in self.volatile else self.info.attribute(variable[1:])
        return Traced(shared(constant.value) if constant else UNKNOWN)

    def set(self, variable: str, traced: Traced) -> None:
        if self._intercepted or variable in self._methods:  # a property
            self.heap.spoil(traced.value)
            self.forget(OWN_METHOD)
        else:
            self._attributes[variable] = traced

    def forget(self, variable: str) -> None:
        if variable not in (ANY_ATTRIBUTE, OWN_METHOD):
            self.set(variable, Traced(UNKNOWN))
            return
        everything = variable == ANY_ATTRIBUTE or ANY_ATTRIBUTE in self.volatile
        self._shadowed |= everything
        for name, (value, _) in self._attributes.items():
            self.heap.spoil(value)
            if everything or name in self.volatile:
                self._attributes[name] = Traced(UNKNOWN)


def is_torch_module(info: ClassInfo) -> bool:
    """It stores plain values as any object does, and its constructor touches none of them."""
    return (info.module, info.name) == ("torch.nn.modules.module", "Module")


def shared(value: Any) -> Any:
    """A constant of a class or a module. An empty container is there to be filled, and a palette has lost its type."""
    is_palette = isinstance(value, list) and UNKNOWN in value
    return UNKNOWN if is_palette or value in ([], {}) else value


def global_value(owner: ClassInfo, name: str) -> Any:
    holder = name.rpartition(".")[0]
    if holder and not owner.named(holder).lineage_complete:
        return UNKNOWN  # the member of an enum is not the literal that defines it
    if not holder and not name.isupper():
        return UNKNOWN  # a variable, which any function may change
    value = owner.constant(["name", name], 0).value
    # Flags and versions tell of the environment.
    return UNKNOWN if value is None or isinstance(value, bool) or "version" in name.lower() else shared(value)


def type_named(owner: ClassInfo, name: str, value: Any) -> Any:
    """What `isinstance` can be given for a type's name, or UNKNOWN."""
    origin, last = owner.origin(name.partition(".")[0]), name.rpartition(".")[2]
    if name in BUILTIN_TYPES:
        return BUILTIN_TYPES[name] if origin is None else UNKNOWN
    if last in ("ConfigDict", "Config"):
        return UNKNOWN if isinstance(value, (dict, list, tuple)) else ()
    # Imports from `typing` are not indexed.
    standard = origin is None or origin.startswith(("collections", "numbers", "typing", "pathlib", "torch", "numpy"))
    return IMPORTED_TYPES.get(last, UNKNOWN) if standard else UNKNOWN
