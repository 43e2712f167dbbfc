"""The methods of strings, lists and dicts that configs call."""

from __future__ import annotations

import re
from typing import Sequence, Sized

from mmlint.config.python import containers
from mmlint.config.python.operators import check_format
from mmlint.config.python.site import CannotTell, Raises, Site, known, length
from mmlint.config.values import Items, Iteration, Table, Value, kind_of

CHANGING_METHODS = frozenset(
    """append extend insert pop remove clear reverse sort update merge setdefault popitem add discard
    difference_update intersection_update symmetric_difference_update __setitem__ __delitem__ __setattr__""".split()
)
TAKE_ITERATIONS = frozenset(["extend", "join", "update"])
_TEXT_METHODS = frozenset(
    """capitalize count endswith find index lower lstrip rsplit rstrip split splitlines startswith strip title upper
    join replace format zfill""".split()
)


def call_method(site: Site, owner: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value:
    data = owner.data if isinstance(owner.data, Table) else known(owner)
    result = None
    if isinstance(data, str) and name in _TEXT_METHODS:
        result = _text_method(site, owner, name, arguments, keywords)
    elif isinstance(data, Table) and (name == "update" or not keywords):
        result = _dict_method(site, owner, name, arguments, keywords)
    elif isinstance(data, Items) and not keywords:
        result = _list_method(site, owner, name, arguments)
    if result is not None:
        return result
    is_plain = isinstance(data, (Table, Items, tuple, str)) and not getattr(data, "attributes", False)
    if is_plain and not hasattr(data, name):
        raise Raises(f"AttributeError: a {kind_of(data)} has no method `{name}`")
    raise CannotTell(f"`.{name}()` is not evaluated")


def _text_method(site: Site, text: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value:
    if name == "format":
        # Fields such as `{0.__class__}` would reach into mmlint's own objects.
        if re.search(r"\{[^{}:]*[.\[]|:[^{}]*\{", text.data):
            raise CannotTell("the format is computed")
        check_format(site, re.findall(r"\{[^{}]*\}", text.data), *arguments, *keywords.values())
    elif name == "zfill":
        check_format(site, [str(site.plain(width)) for width in arguments])
    else:
        sizes = [length(given.data) for given in arguments if isinstance(given.data, Sized)]
        # Each character of the string may be compared with, or give way to, the whole of an argument.
        site.budget.spend(len(text.data) * max(sizes, default=0) // 50, site.span)
    return site.compute(lambda own, *rest, **named: getattr(own, name)(*rest, **named), text, *arguments, **keywords)


def _list_method(site: Site, owner: Value, name: str, arguments: Sequence[Value]) -> Value | None:
    items: Items = owner.data
    call = (name, len(arguments))
    if call == ("copy", 0):
        return site.make(Items(items), owner)
    if call in (("pop", 0), ("pop", 1)):
        return containers.delete_item(site, owner, site.key(arguments[0]) if arguments else -1)
    if call == ("append", 1):
        items.append(arguments[0])
    elif call == ("extend", 1):
        items.extend(site.elements(arguments[0]))
    elif call == ("insert", 2) and isinstance(known(arguments[0]), int):
        site.budget.spend(len(items) // 100, site.span)
        items.insert(max(-len(items), min(arguments[0].data, len(items))), arguments[1])
    elif call == ("remove", 1):
        del items[site.compute(list.index, owner, arguments[0]).data]
    else:
        return None
    return site.make(None)


def _dict_method(site: Site, owner: Value, name: str, arguments: Sequence[Value], keywords: Table) -> Value | None:
    table: Table = owner.data
    call = (name, len(arguments))
    if call in (("update", 0), ("update", 1)):
        containers.update(site, table, containers.gathered(site, arguments, keywords))
        return site.make(None)
    if call == ("merge", 1) and table.attributes:
        containers.merge_in_place(site, owner, arguments[0])
        return site.make(None)
    if name in ("get", "pop") and 1 <= len(arguments) <= 2:
        key = site.key(arguments[0])
        if key in table or table.open or (call == ("pop", 1) and not table.attributes):
            return (containers.delete_item if name == "pop" else containers.get_item)(site, owner, key)
        return arguments[1] if len(arguments) == 2 else site.make(None)
    if call == ("copy", 0):
        entries = {key: containers.as_kept_by(table, entry, site) for key, entry in table.items()}
        return site.make(table.like(entries), owner)
    if call in (("keys", 0), ("values", 0), ("items", 0)):
        keys, values = site.elements(owner), table.values()
        view = {"keys": keys, "values": values, "items": map(site.make, zip(keys, values))}[name]
        return site.make(Items(view) if table.attributes and name != "keys" else Iteration(view, copyable=False), owner)
    return None
