"""Changes as they act on plain values, and what sets two such values apart."""

from __future__ import annotations

from typing import Any, Iterator

from mmlint.findings import Change, KeyPath, RemoveKey, RenameKey, SetValue

ABSENT: Any = object()


def value_at(values: Any, key: KeyPath) -> Any:
    for part in key:
        if isinstance(values, dict):
            values = values.get(part, ABSENT)
        elif isinstance(values, (list, tuple)) and isinstance(part, int) and part < len(values):
            values = values[part]
        else:
            return ABSENT
    return values


def with_value(values: Any, key: KeyPath, value: Any) -> Any:
    """A copy that has `value` at `key`, or nothing there if it is `ABSENT`."""
    if not key:
        return value
    part = with_value(value_at(values, key[:1]), key[1:], value)
    if isinstance(values, (list, tuple)):
        items = (part if index == key[0] else item for index, item in enumerate(values))
        return type(values)(item for item in items if item is not ABSENT)
    entries = {**values, key[0]: part} if isinstance(values, dict) else {key[0]: part}
    return {name: entry for name, entry in entries.items() if entry is not ABSENT}


def changed(values: Any, change: Change) -> Any:
    if isinstance(change, SetValue):
        return with_value(values, change.key, change.value)
    old = value_at(values, change.key)
    if old is ABSENT:
        return values
    if isinstance(change, RenameKey):
        values = with_value(values, (*change.key[:-1], change.name), old)
    return with_value(values, change.key, ABSENT)


def same(one: Any, other: Any, *, tuples: bool = True) -> bool:
    """Unlike `==`, tells 1 from True and 1.0, and holds NaN equal to itself. JSON and YAML have no `tuples`."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key], tuples=tuples) for key in one)
    if isinstance(one, (list, tuple)) and isinstance(other, (list, tuple)):
        alike = len(one) == len(other) and (type(one) is type(other) or not tuples)
        return alike and all(same(*pair, tuples=tuples) for pair in zip(one, other))
    return type(one) is type(other) and (one == other or repr(one) == repr(other))


def steps(old: Any, new: Any, key: KeyPath = ()) -> Iterator[SetValue | RemoveKey]:
    """The smallest changes that turn one value into the other."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in {**old, **new}:
            yield from steps(old.get(name, ABSENT), new.get(name, ABSENT), (*key, name))
    elif not same(old, new):
        yield RemoveKey(key) if new is ABSENT else SetValue(key, new)


def side_effects(before: Any, after: Any, wanted: Any, key: KeyPath = (), *, tuples: bool = True) -> Iterator[KeyPath]:
    """The keys at which `after` is neither as it was nor as it is wanted."""
    if same(after, before) or same(after, wanted, tuples=tuples):
        return
    if isinstance(after, dict) and isinstance(wanted, dict):
        parts: Any = {**(before if isinstance(before, dict) else {}), **after}
    elif isinstance(after, (list, tuple)) and type(after) is type(before) and len(after) == len(before):
        parts = range(len(after))
    else:
        yield key
        return
    for part in parts:
        old, new, meant = (value_at(values, (part,)) for values in (before, after, wanted))
        yield from side_effects(old, new, meant, (*key, part), tuples=tuples)
