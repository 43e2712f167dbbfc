"""Methods of strings, lists and dicts."""

from __future__ import annotations

import re
from typing import Any, Iterable, Sequence

from mmlint.config.python import containers
from mmlint.config.python.operators import check_format
from mmlint.config.python.site import CannotTell, Raises, Site, check_order, known
from mmlint.config.values import Items, Iteration, Table, Value, kind_of, lift

CHANGING_METHODS = frozenset(
    """append extend insert pop remove clear reverse sort update merge setdefault popitem add discard
    difference_update intersection_update symmetric_difference_update __setitem__ __delitem__ __setattr__""".split()
)
TAKE_ITERATIONS = frozenset(["extend", "join", "update"])
_TEXT_METHODS = frozenset(
    """capitalize casefold count endswith find index isalpha isdigit lower lstrip partition rfind rindex rpartition
    rsplit rstrip split splitlines startswith strip title upper join replace format zfill ljust rjust""".split()
)


def call_method(site: Site, owner: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value:
    data = owner.data if isinstance(owner.data, Table) else known(owner)
    if isinstance(data, str) and name in _TEXT_METHODS:
        return _text_method(site, owner, name, arguments, keywords)
    result = None
    if isinstance(data, Table):
        result = _dict_method(site, owner, name, arguments, keywords)
    elif isinstance(data, (Items, tuple)) and name in ("index", "count"):
        result = site.compute(lambda items, *rest: getattr(items, name)(*rest), owner, *arguments)
    elif isinstance(data, Items) and not keywords:
        result = _list_method(site, owner, name, arguments)
    if result is not None:
        return result
    if (
        isinstance(data, (Table, Items, tuple, str))
        and not getattr(data, "attributes", False)
        and not any(isinstance(data, kind) and hasattr(kind, name) for kind in (dict, list, tuple, str))
    ):
        raise Raises(f"AttributeError: a {kind_of(data)} has no method `{name}`")
    raise CannotTell(f"`.{name}()` is not evaluated")


def _text_method(site: Site, text: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value:
    if name == "format":
        # Fields such as `{0.__class__}` would reach into mmlint's own objects.
        if re.search(r"\{[^{}:]*[.\[]|:[^{}]*\{", text.data):
            raise CannotTell("the format is computed")
        check_format(site, re.findall(r"\{[^{}]*\}", text.data), *arguments, *keywords.values())
    elif name == "join" and arguments:
        check_order(known(arguments[0]))
    elif arguments and isinstance(arguments[0].data, str):
        # A search may compare every character of one string with every character of the other.
        site.budget.spend(len(text.data) * len(arguments[0].data) // 10_000, site.span)
    if name in ("join", "replace", "zfill", "ljust", "rjust"):
        sizes = [_size(site.plain(argument)) for argument in (*arguments, *keywords.values())]
        growth = max(sizes, default=0)
        repeats = {"join": len(text.data), "replace": text.data.count(str(arguments[0].data)) if arguments else 0}
        site.budget.spend_on_text(growth * repeats.get(name, 1), site.span)
    return site.compute(lambda own, *rest, **named: getattr(own, name)(*rest, **named), text, *arguments, **keywords)


def check_sortable(site: Site, arguments: Sequence[Value]) -> None:
    """Sorting works on plain copies, which is right only for entries that cannot be changed afterwards."""
    entries = arguments
    if len(arguments) == 1:
        entries = arguments[0].data if isinstance(arguments[0].data, (Items, tuple)) else []
    try:
        hash(tuple(map(site.plain, entries)))
    except TypeError as error:
        raise CannotTell("lists or dicts are sorted") from error


def _size(argument: Any) -> int:
    return max(argument, 0) if isinstance(argument, int) else len(argument) if hasattr(argument, "__len__") else 0


def _list_method(site: Site, owner: Value, name: str, arguments: Sequence[Value]) -> Value | None:
    items: Items = owner.data
    call = (name, len(arguments))
    if call == ("copy", 0):
        return site.make(Items(items), owner)
    if call in (("pop", 0), ("pop", 1)):
        index = site.key(arguments[0]) if arguments else -1
        popped = containers.get_item(site, owner, index)
        containers.delete_item(site, owner, index)
        return popped
    if call == ("append", 1):
        items.append(arguments[0])
    elif call == ("extend", 1):
        items.extend(site.elements(arguments[0]))
    elif call == ("insert", 2) and isinstance(known(arguments[0]), int):
        site.budget.spend(len(items) // 100, site.span)
        items.insert(max(-len(items), min(arguments[0].data, len(items))), arguments[1])
    elif call == ("remove", 1):
        del items[site.compute(list.index, owner, arguments[0]).data]
    elif call == ("sort", 0):
        check_sortable(site, [owner])
        items[:] = site.compute(sorted, owner).data
    elif call in (("clear", 0), ("reverse", 0)):
        site.budget.spend(len(items) // 100, site.span)
        getattr(items, name)()
    else:
        return None
    return site.make(None)


def _dict_method(site: Site, owner: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value | None:
    table: Table = owner.data
    if name == "update" and len(arguments) <= 1:
        changes = containers.entries_of(site, arguments[0]) if arguments else Table()
        containers.update(site, changes, keywords)
        containers.update(site, table, changes)
        return site.make(None)
    if keywords:
        return None
    if name == "merge" and table.attributes and len(arguments) == 1:
        containers.merge_in_place(site, owner, arguments[0])
        return site.make(None)
    if name in ("get", "pop", "setdefault") and 1 <= len(arguments) <= 2:
        return _look_up(site, owner, name, arguments)
    if arguments:
        return None
    if name == "copy":
        entries = {
            key: containers.as_config(site, entry) if table.attributes else entry for key, entry in table.items()
        }
        return site.make(table.like(entries), owner)
    if name == "clear":
        table.clear()
        return site.make(None)
    if name == "keys":
        return site.make(_view(site.elements(owner), as_list=False), owner)
    if name == "values":
        return site.make(_view(known(owner).values(), as_list=table.attributes), owner)
    if name == "items":
        pairs = (site.make((lift(key, site.span), entry)) for key, entry in known(owner).items())
        return site.make(_view(pairs, as_list=table.attributes), owner)
    return None


def _view(entries: Iterable[Value], *, as_list: bool) -> Items:
    if as_list:
        return Items(entries)
    view = Iteration(entries)
    view.copyable = False
    return view


def _look_up(site: Site, owner: Value, name: str, arguments: Sequence[Value]) -> Value:
    table: Table = owner.data
    key = site.key(arguments[0])
    if key in table:
        return (table.pop(key) if name == "pop" else table[key]).taken_from(owner)
    known(owner)
    if name == "pop" and len(arguments) == 1 and not table.attributes:
        raise containers.missing_key(table, key)
    default = arguments[1] if len(arguments) == 2 else site.make(None)
    if name == "setdefault":
        containers.store(site, table, key, default, arguments[0].span)
    return default
