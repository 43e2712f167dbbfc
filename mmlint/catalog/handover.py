"""What own and edited constructors do with a config's arguments before a stock constructor gets them."""

from __future__ import annotations

from typing import Any, Callable, Iterator

from mmlint.catalog.ancestor import Ancestor, definers, following
from mmlint.catalog.changes import is_published, versions_of
from mmlint.catalog.constants import UNKNOWN, Argument, Constant
from mmlint.catalog.history.members import AttributeChange
from mmlint.catalog.outline import COMPUTED, Constructor, Expression
from mmlint.catalog.signature import Signature, class_attributes

_UNTOUCHED = object()


def _constructors(start: Ancestor) -> Iterator[tuple[Ancestor, Constructor]]:
    """Those that a registry's call runs, as far as they can be followed."""
    classes, seen = start.mro, set()
    while (owner := next(definers(classes, "__init__"), None)) and owner.definition and owner not in seen:
        seen.add(owner)
        constructor = owner.definition.constructor
        if constructor is None:
            return
        yield owner, constructor
        call = constructor.parent
        classes = (call and following(start.mro, owner, call.base, call.through_super)) or ()


def is_stock_constructor(owner: Ancestor) -> bool:
    return owner.stock or is_published(owner, "__init__")


def names_on_arrival(start: Ancestor, argument: str, is_goal: Callable[[Ancestor], bool]) -> set[str]:
    """The names under which an argument reaches the first constructor that is a goal, unchanged."""
    keywords, arrived = {argument}, set()
    positional: list[bool] = []
    for owner, constructor in _constructors(start):
        held = keywords | {name for name, holds in zip(constructor.positional, positional) if holds}
        extra, call = positional[len(constructor.positional) :], constructor.parent
        if is_goal(owner):
            arrived |= held
            held = set()  # what went into `*args` gets its name further up
        if not (call and call.certain and constructor.transparent and owner.definition and owner.definition.plain):
            break
        own = {*constructor.positional, *constructor.keyword_only}
        held -= set(constructor.overwritten) - own
        values = [["$", name] for name in held]
        named = dict(call.keywords)
        if call.passes_kwargs:
            named = {name: ["$", name] for name in held - own - set(constructor.taken)}
            named.update({name: constructor.supplied.get(name) for name in constructor.overwritten}, **call.keywords)
        keywords = {name for name, value in named.items() if value in values}
        positional = [holds for value in call.positional for holds in (extra if value == ["*"] else [value in values])]
    return arrived


def assigned_value(
    start: Ancestor, signature: Signature, attribute: str, key: str | None
) -> Constant | Argument | None:
    """What the last own or edited statement that sets an attribute, or one entry of it, makes of it."""
    found = [(owner, step) for owner, step in _in_order(start, attribute) if _entry(step, key) is not _UNTOUCHED]
    if not found:
        return None
    owner, step = found[-1]
    if step.is_update and key is None:
        return _merged(start, found)
    value = _entry(step, key)
    if isinstance(value, list) and value[0] == "$" and value[1][0] != ".":
        names = (name for name, parameter in signature.parameters.items() if not parameter.forced)
        for name in (*names, *([] if value[1] in signature.fixed else [value[1]])):
            if value[1] in names_on_arrival(start, name, lambda ancestor: ancestor is owner):
                return Argument(name, step.after_parent)
        if value[1] in signature.fixed:
            return signature.fixed[value[1]]._replace(after_parent=step.after_parent)
    return owner.constant(value, step.line, class_attributes(start))._replace(after_parent=step.after_parent)


def _merged(start: Ancestor, steps: list[tuple[Ancestor, AttributeChange]]) -> Constant:
    entries: Any = {}
    for owner, step in steps:
        constant = owner.constant(step.value, step.line, class_attributes(start))
        is_merged = step.is_update and isinstance(entries, dict) and isinstance(constant.value, dict)
        entries = {**entries, **constant.value} if is_merged else UNKNOWN if step.is_update else constant.value
    return constant._replace(value=entries, known=entries is not UNKNOWN, after_parent=step.after_parent)


def _in_order(start: Ancestor, attribute: str) -> list[tuple[Ancestor, AttributeChange]]:
    """As they run: inwards up to each parent's call, outwards after it, and then what any other method may do."""
    steps = [(owner, step) for owner, _ in _constructors(start) for step in _new_steps(owner, "__init__", attribute)]
    late = [pair for ancestor in reversed(start.mro) for pair in steps if pair[0] is ancestor and pair[1].after_parent]
    methods = ((owner, name) for owner in start.mro for name in sorted(owner.methods - {"__init__"}) if owner.members)
    others = [(owner, step) for owner, name in methods for step in _new_steps(owner, name, attribute)]
    return [*(pair for pair in steps if not pair[1].after_parent), *late, *others]


def _new_steps(owner: Ancestor, method: str, attribute: str) -> list[AttributeChange]:
    member = owner.members.get(f"{owner.name}.{method}") if owner.members else None
    steps = [step for step in member.assignments if step.attribute == attribute] if member else []
    published = {mark for known in versions_of(owner, method) for mark in known.marks} if steps else set()
    return [step for step in steps if step.mark not in published]


def _entry(step: AttributeChange, key: str | None) -> Expression:
    if key is None:
        return step.value
    if not isinstance(step.value, list) or step.value[0] != "dict":
        return ["item", step.value, key]
    for pair in reversed(step.value[1:]):
        if len(pair) == 1 or isinstance(pair[0], list):  # unpacked, or with a computed key
            return ["item", step.value, key]
        if pair[0] == key:
            return pair[1]
    return _UNTOUCHED if step.is_update else COMPUTED
