"""Giving origins to values that the real loader produced."""

from __future__ import annotations

from typing import Any, Mapping

from mmlint.config.limits import MOST_DEPTH
from mmlint.config.loader import Config
from mmlint.config.node import Node
from mmlint.config.values import Items, Symbol, Table, Unknown, Value
from mmlint.findings import Span
from mmlint.records import replace


def overlay(config: Config, live: Mapping[str, Any]) -> Config:
    """`config` with the values of `live`, which proves that it loads.

    A value keeps its line where the two agree or mmlint did not know it. Any other was set in code, and has none.
    """
    return replace(config, root=Node(_reconcile(live, config.root.value, Span(config.path), 0)), problems=())


def _reconcile(live: Any, read: Value | None, fallback: Span, depth: int) -> Value:
    data = None if read is None else read.data
    if read is not None and isinstance(data, Unknown):
        fallback = read.span
    if depth > MOST_DEPTH:
        return Value(Unknown("it is nested too deeply", computed=False), fallback)
    made: Any
    if isinstance(live, Mapping):
        agrees = isinstance(data, Table)
        entries = data if isinstance(data, Table) else Table()
        made = Table((key, _reconcile(item, entries.get(key), fallback, depth + 1)) for key, item in live.items())
    elif isinstance(live, (list, tuple)):
        olds = data if isinstance(data, (Items, tuple)) else ()
        agrees = isinstance(data, (Items, tuple)) and len(olds) == len(live)
        items = [_reconcile(item, olds[i] if agrees else None, fallback, depth + 1) for i, item in enumerate(live)]
        made = Items(items) if isinstance(live, list) else tuple(items)
    else:
        made = _scalar(live)
        # A class is known by the module that defines it, which need not be the one it was imported from.
        if isinstance(data, Symbol) and isinstance(made, str) and made.endswith(data[data.rfind(".") :]):
            made = data
        agrees = (type(data) is type(made) or isinstance(data, (str, set))) and data == made
    if read is not None and (agrees or isinstance(data, Unknown)):
        return read.holding(made)
    return Value(made, fallback, replaced=read)


def _scalar(live: Any) -> Any:
    if live is None or isinstance(live, (Unknown, Symbol)) or type(live) in (bool, int, float, str, bytes, range, set):
        return live
    if isinstance(live, type):
        return Symbol(f"{live.__module__}.{live.__qualname__}")
    return Unknown(f"it is a `{type(live).__name__}` object", computed=False)
