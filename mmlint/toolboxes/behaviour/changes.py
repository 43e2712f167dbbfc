"""Code of the user's in a class: an override in a subclass, or an edit in a fork."""

from __future__ import annotations

import functools
import os

from mmlint.catalog import Change, ClassInfo
from mmlint.experiment.components import Component
from mmlint.findings import shown_path

EVERYTHING = "*"
"""Any method of the framework's class, but for the constructor and what prints it."""
NO_BEHAVIOUR = frozenset(("__init__", "__repr__", "__str__", "extra_repr", "init_weights"))


@functools.lru_cache(maxsize=8192)
def ancestry(info: ClassInfo) -> tuple[ClassInfo, ...]:
    """Its bases, where a copy of a framework's class counts as derived from that."""
    originals = (None if ancestor.stock else ancestor.copied_from() for ancestor in info.mro)
    return tuple(
        each for own, original in zip(info.mro, originals) for each in (own, *(original.mro if original else ()))
    )


@functools.lru_cache(maxsize=8192)
def framework_class(info: ClassInfo) -> ClassInfo | None:
    """The one that it is, derives from or was copied from."""
    return next((ancestor for ancestor in ancestry(info) if ancestor.stock), None)


@functools.lru_cache(maxsize=8192)
def is_published(info: ClassInfo) -> bool:
    return info.stock and not any(ancestor.edited for ancestor in info.mro)


@functools.lru_cache(maxsize=8192)
def changes_in(info: ClassInfo, methods: str) -> tuple[Change, ...]:
    if is_published(info):
        return ()
    names = set(methods.split())
    if EVERYTHING in names:
        inherited = {name for ancestor in ancestry(info) if ancestor.stock for name in ancestor.methods}
        names = (names - {EVERYTHING}) | (inherited - NO_BEHAVIOUR) | {"__call__"}
    return tuple(change for name in sorted(names) if (change := info.change(name)))


@functools.lru_cache(maxsize=8192)
def runs_framework_code(info: ClassInfo, methods: str) -> bool:
    if changes_in(info, methods):
        return False
    bases = [ancestor for ancestor in ancestry(info) if ancestor.stock and ancestor.package != "torch"]
    names = methods.split()
    return info.stock or any(EVERYTHING in names or base.methods.intersection(names) for base in bases)


def unchanged(part: Component, methods: str = EVERYTHING) -> bool:
    """Only the framework's code runs in these methods."""
    return part.info is not None and runs_framework_code(part.info, methods)


@functools.lru_cache(maxsize=8192)
def words_in(info: ClassInfo) -> frozenset[str] | None:
    """All that the user's code in this class mentions; None if some of it is out of sight."""
    if is_published(info):
        return frozenset()
    methods = {name for ancestor in info.mro if not ancestor.stock or ancestor.edited for name in ancestor.methods}
    changes = changes_in(info, " ".join(sorted(methods | {"__init__"})))
    return None if not all(change.words for change in changes) else frozenset().union(*(c.words for c in changes))


def where(change: Change, root: str) -> str:
    if change.span is None:
        return f"`{change.name}` is replaced, or comes from a class whose source was not found"
    name = f"{change.owner.name}.{change.name}" if change.owner else change.name
    path = shown_path(change.span.path, root).replace(os.sep, "/")
    return f"`{name}` is {'your own, in' if change.owner and not change.owner.stock else 'edited in'} {path}"


def why_unknown(part: Component, methods: str = EVERYTHING) -> str:
    """Why `unchanged` does not hold."""
    if part.node.unknown or part.type_name is None:
        return f"the type of `{part.node.path}` is unknown"
    if part.info is None:
        return f"`{part.name}` is not a class that mmlint knows"
    if framework_class(part.info) and (changes := changes_in(part.info, methods)):
        return where(changes[0], part.catalog.root)
    return f"mmlint has no record of `{part.name}`" if part.stock else f"`{part.name}` is your own class"
