"""Deep copies of values, as the loaders make them between one file and the next."""

from __future__ import annotations

from typing import Any, Callable

from mmlint.config.limits import MOST_DEPTH, Budget, check_depth
from mmlint.config.values import NUMBERS, Items, Members, Table, Value

_SCALARS = NUMBERS | {str}


def deep_copy(
    value: Value,
    budget: Budget,
    *,
    attributes: bool | None = None,
    on_text: Callable[[Value], Value] | None = None,
    aliases: dict[int, Any] | None = None,
    keeps_configs: bool = False,
) -> Value:
    """A copy without aliases, unless `aliases` is there to remember them.

    `attributes` sets the kind of its tables, `keeps_configs` shares ConfigDicts, and `on_text` may replace strings.
    """

    kept = NUMBERS if on_text else _SCALARS

    def copy(value: Value, depth: int) -> Value:
        data = value.data
        if not isinstance(data, (Table, Items, tuple, Members)):
            return on_text(value) if on_text and type(data) is str else value
        if keeps_configs and (getattr(data, "attributes", False) or isinstance(data, Members)):
            return value
        check_depth(depth, value.span)
        budget.spend(len(data) + 2, value.span)
        if aliases is None:
            return value.holding(contents(data, depth + 1))
        if id(data) not in aliases:
            aliases[id(data)] = contents(data, depth + 1)
        return value.holding(aliases[id(data)])

    def contents(data: Any, depth: int) -> Any:
        if isinstance(data, Table):
            table = data.like(data)
            for key, entry in data.items():
                if type(entry.data) not in kept:
                    table[key] = copy(entry, depth)
            if attributes is not None:
                table.attributes = attributes
            return table
        if isinstance(data, Members):
            return data.open or Members(data)
        items = [item if type(item.data) in kept else copy(item, depth) for item in data]
        return tuple(items) if isinstance(data, tuple) else data.open or Items(items)

    return copy(value, 0)


def needs_no_copy(value: Value, budget: Budget) -> bool:
    """For a file that has run, whose aliases no longer matter. It costs what the copy would."""
    try:
        _, _, has_unknown, size, depth = value.contents_within(budget.left)
    except (OverflowError, RecursionError):
        return False
    if has_unknown or depth >= MOST_DEPTH or size > budget.left:
        return False
    budget.spend(size, value.span)
    return True


def with_scope(value: Value, scope: str) -> Value:
    """mmengine gives `_scope_` to each outermost typed dict of a `package::` base."""
    data = value.data
    if isinstance(data, (Items, tuple)):
        return value.holding(type(data)([with_scope(item, scope) for item in data]))
    if not isinstance(data, Table):
        return value
    if "type" not in data:
        return value.holding(data.like({key: with_scope(entry, scope) for key, entry in data.items()}))
    if "_scope_" in data and data["_scope_"].data is not None:
        return value
    return value.holding(data.like({**data, "_scope_": Value(scope, data["type"].span)}))
