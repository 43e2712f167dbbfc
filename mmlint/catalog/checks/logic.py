"""The stored form of a class's checks.

A *variable* is a local's name, `.name` for an attribute of `self`, or `**` for the method's own `**kwargs`.
A *step* is one of:

    ["assert", test]     ["raise", exception]     ["return"]     ["give_up"]
    ["assign", variable, value]                     ["keep", name, ...], which is `self.name = name` for each
    ["if", test, steps, steps, instead]           ["for", variable, items, steps, instead]
    ["call", base, through super, method, [value, ...], {keyword: value}]
    ["forget", rebound variables, variables whose values may be changed in place]

`instead` are the steps to take where the test or the items are unknown. The keyword `?` is any other unpacked dict.
"""

from __future__ import annotations

import functools
import json
from typing import Any, Iterator

from mmlint.catalog.outline import Constructor, Expression, load_constructor
from mmlint.records import NamedTuple

Step = Any

ANY_ATTRIBUTE = ".*"
"""Among rebound variables: any attribute may have been set."""
OWN_METHOD = ".()"
"""Among rebound variables: some method of the object has run."""

# The text is stored inside JSON, where each double quote would cost a backslash.
_SWAP_QUOTES = bytes.maketrans(b"'\"", b"\"'")


class Logic(NamedTuple):
    steps: dict[str, list[Step]]
    """By method."""
    helpers: dict[str, Constructor]
    """The parameters of each of those methods but `__init__`."""
    volatile: list[str]
    """The variables that methods other than `__init__` rebind, and the shared names that any method changes."""


def dump_logic(logic: Logic) -> str:
    return json.dumps(logic, separators=(",", ":")).encode().translate(_SWAP_QUOTES).decode() if any(logic) else ""


@functools.lru_cache(maxsize=2048)
def load_logic(text: str) -> Logic:
    steps, helpers, volatile = json.loads(text.encode().translate(_SWAP_QUOTES)) if text else ({}, {}, [])
    return Logic(steps, {name: load_constructor(row) for name, row in helpers.items()}, volatile)


def mentions(text: str, attribute: str) -> bool:
    """Whether a class with this logic sets or checks an attribute, or has a parameter of its name."""
    return f"'.{attribute}'" in text or f"'{attribute}'" in text


def variables_in(expression: Expression) -> Iterator[str]:
    pending = [expression]
    while pending:
        if type(part := pending.pop()) is list:
            if part[0] == "$" and isinstance(part[1], str):
                yield part[1]
            else:
                pending += part[::-1]
