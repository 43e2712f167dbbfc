"""The stored form of a class's checks.

A *variable* is a local's name, or `.name` for an attribute of `self`. A *term* is a variable, a number, a bool, None,
or `[kind, ...]`. A *step* is one of:

    ["assert", term]             ["raise", exception]         ["return", term]
    ["=", target, term]          ["keep", name, ...]          which is `self.name = name` for each
    ["if", term, steps, steps]   ["for", target, term, steps]
    ["call", target, receiver, base, method, [term, ...], {keyword: term}]
    ["forget", rebound variables, variables whose values may be changed in place]

As a keyword or a changed variable, `**` is the method's own `**kwargs`. The keyword `?` is any other unpacked dict.
"""

from __future__ import annotations

import json
from typing import Any, Iterator, NamedTuple

from mmlint.catalog.outline import Constructor, load_constructor

Term = Any
Step = Any

NOT_UNDERSTOOD: Term = ["?"]
OWN_ARGS: Term = ["*args"]
ANY_ATTRIBUTE = ".*"
"""Among rebound variables: any attribute may have been set."""
OWN_METHOD = ".()"
"""Among rebound variables: some method of the object has run."""
ITEMS = "[]"
"""After a changed variable: only what it contains may be changed."""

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
    return json.dumps(logic, separators=(",", ":")).encode().translate(_SWAP_QUOTES).decode()


def load_logic(text: str) -> Logic:
    if not text:
        return Logic({}, {}, [])
    steps, helpers, volatile = json.loads(text.encode().translate(_SWAP_QUOTES))
    return Logic(steps, {name: load_constructor(row) for name, row in helpers.items()}, volatile)


def variables_in(term: Term) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, list) and term[0] not in ("text", "global", "types"):
        for operand in term[1:]:
            yield from variables_in(operand)
