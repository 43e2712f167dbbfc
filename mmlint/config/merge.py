"""Laying a child's values over its bases', as `Config._merge_a_into_b` does."""

from __future__ import annotations

from mmlint.config.problems import LoadProblem, record
from mmlint.config.values import DELETE, Items, Table, Unknown, Value, kind_of
from mmlint.findings import Finding, KeyPath, Place, SetValue, format_key
from mmlint.records import replace


def merge(child: Table, base: Table, problems: list[Finding], path: KeyPath = ()) -> Table:
    merged = Table({key: entry.holding(child.open) for key, entry in base.items()} if child.open else base)
    if child.open or base.open:
        merged.open = child.open or base.open
    for key, value in child.items():
        inherited = base.get(key)
        if inherited is not None:
            merged[key] = _override(value, inherited, problems, (*path, key))
        else:
            merged[key] = _over_unknown(value, base.open) if base.open else value
    return merged


def _override(value: Value, inherited: Value, problems: list[Finding], path: KeyPath) -> Value:
    if isinstance(inherited.data, Unknown):
        return _over_unknown(value, inherited.data).stored(value.key_span, inherited)
    if not isinstance(value.data, Table):
        return value.stored(value.key_span, inherited)
    table, replaces = _without_delete(value.data)
    data: Table | Unknown
    if isinstance(replaces, Unknown):
        data = replaces
    elif replaces:
        data = table
    elif isinstance(inherited.data, Table):
        data = merge(table, inherited.data, problems, path)
    else:
        if not table.open:
            record(_conflict(value, inherited, path), problems)
        data = Unknown(f"`{format_key(path)}` cannot be merged", computed=False)
    return Value(data, value.span, value.key_span, value.uses, inherited)


def _without_delete(table: Table) -> tuple[Table, object]:
    if DELETE not in table:
        return table, False
    return table.like((key, entry) for key, entry in table.items() if key != DELETE), table[DELETE].data


def _over_unknown(value: Value, why: Unknown) -> Value:
    """A dict that merges into something unknown may have more keys than it shows."""
    if not isinstance(value.data, Table):
        return value
    table, replaces = _without_delete(value.data)
    if replaces is not True:
        table = Table((key, _over_unknown(entry, why)) for key, entry in table.items())
        table.open = why
    return value.holding(table)


def _conflict(value: Value, inherited: Value, path: KeyPath) -> Finding:
    kind = kind_of(inherited.data)
    is_list = isinstance(inherited.data, (Items, tuple))
    if is_list:
        help = f"write out the whole list of {len(inherited.data)}, each entry in full; a file cannot merge into a list"
    else:
        help = "add `_delete_=True` to this dict to replace the inherited value"
    finding = LoadProblem.MERGE.at(
        value.key_span or value.span,
        f"`{format_key(path)}` is a dict here but {kind if kind == 'None' else 'a ' + kind} in the base",
        help,
        key=path,
        related=(Place("inherited from here", inherited.key_span or inherited.span, path),),
    )
    return finding if is_list else replace(finding, fix=(SetValue((*path, DELETE), True),), fix_is_safe=True)
