"""Reading and changing lists and dicts, with the quirks of mmengine's ConfigDict."""

from __future__ import annotations

from typing import Any, Sequence

from mmlint.config.copying import deep_copy
from mmlint.config.limits import check_depth
from mmlint.config.problems import suggestion
from mmlint.config.python.site import CannotTell, Raises, Site, known
from mmlint.config.values import DELETE, Items, Members, Symbol, Table, Value, kind_of
from mmlint.findings import Span
from mmlint.wording import brief


def get_item(site: Site, container: Value, key: Any) -> Value:
    data = container.data
    if isinstance(data, Table) and not isinstance(key, slice) and key in data:
        return data[key].taken_from(container)
    data = known(container)
    if isinstance(data, Table):
        raise Raises(f"KeyError: there is no key {brief(key)}", suggestion(key, data))
    if not isinstance(data, (Items, tuple)):
        return site.compute(lambda sequence: sequence[key], container)
    try:
        found: Any = data[key]
    except (TypeError, IndexError, ValueError) as error:
        raise Raises(
            f"{type(error).__name__}: {brief(key)} is no index of this {kind_of(data)} of {len(data)}"
        ) from error
    return site.make(type(data)(found), container) if isinstance(key, slice) else found.taken_from(container)


def set_item(site: Site, container: Value, key: Any, value: Value) -> None:
    data = container.data
    if isinstance(data, Table) and not isinstance(key, slice):
        store(site, data, key, value, site.span)
    elif not isinstance(known(container), Items):
        site.plain(container)
        raise Raises(f"TypeError: the items of a {kind_of(data)} cannot be assigned")
    elif isinstance(key, slice):
        get_item(site, container, key)
        if key.step is not None:
            raise CannotTell("a slice with a step is assigned")
        data[key] = site.elements(value)
    else:
        data[key] = value.stored(site.span, get_item(site, container, key))


def delete_item(site: Site, container: Value, key: Any) -> Value:
    old = get_item(site, container, key)
    if not isinstance(container.data, (Table, Items)):
        raise Raises(f"TypeError: the items of a {kind_of(container.data)} cannot be deleted")
    site.budget.spend(len(container.data) // 1000, site.span)
    del container.data[key]
    return old


def store(site: Site, table: Table, key: Any, value: Value, key_span: Span | None) -> None:
    table[key] = as_kept_by(table, value, site).stored(key_span, table.get(key))


def as_kept_by(table: Table, value: Value, site: Site) -> Value:
    """A ConfigDict keeps copies of plain containers, and other ConfigDicts themselves."""
    return deep_copy(value, site.budget, attributes=True, keeps_configs=True) if table.attributes else value


def gathered(site: Site, arguments: Sequence[Value], keywords: Table) -> Table:
    """What `dict(*arguments, **keywords)` holds."""
    table = entries_of(site, arguments[0]) if arguments else Table()
    update(site, table, keywords)
    return table


def entries_of(site: Site, source: Value) -> Table:
    """What `dict(source)` holds."""
    if isinstance(source.data, Table):
        site.budget.spend(len(source.data), site.span)
        table = Table((key, entry.taken_from(source)) for key, entry in source.data.items())
        table.open = source.data.open
        return table
    pairs = [site.elements(pair) for pair in site.elements(source)]
    if any(len(pair) != 2 for pair in pairs):
        raise Raises("ValueError: a dict needs pairs of key and value")
    return Table((site.key(key), value.stored(key.span)) for key, value in pairs)


def update(site: Site, table: Table, changes: Table, depth: int = 0) -> None:
    check_depth(depth, site.span)
    site.budget.spend(len(changes), site.span)
    if changes.open:
        table.update({key: entry.holding(changes.open) for key, entry in table.items()})
        table.open = changes.open
    for key, value in list(changes.items()):
        old = table.get(key)
        if table.attributes and isinstance(value.data, Table):
            if old is not None and (isinstance(old.data, Table) or _is_dict(old)):
                update(site, old.data, value.data, depth + 1)
                continue
            if old is None and table.open:
                value = value.holding(table.open)
        store(site, table, key, value, value.key_span)


def merge_in_place(site: Site, target: Value, changes: Value) -> None:
    """`ConfigDict.merge`: unlike `update` it honours `_delete_`, and a dict may replace anything."""

    def merged(new: Value, old: Value | None) -> Value:
        if not _is_dict(new):
            return new.stored(new.key_span, old)
        entries = Table(new.data)
        delete = entries.pop(DELETE, None)
        if old is not None and _is_dict(old):
            kept = Table() if delete and known(delete) else old.data
            entries = Table({**kept, **{key: merged(entry, kept.get(key)) for key, entry in entries.items()}})
        return Value(entries, new.span, new.key_span, new.uses, old)

    if not _is_dict(changes):
        raise Raises("AttributeError: `merge` needs a dict")
    result = merged(deep_copy(changes, site.budget), deep_copy(target, site.budget))
    target.data.clear()
    target.data.update(as_kept_by(target.data, result, site).data)


def _is_dict(value: Value) -> bool:
    """Gives up if that, or the dict's keys, cannot be told."""
    return not isinstance(value.data, (Symbol, Members)) and isinstance(known(value), Table)
