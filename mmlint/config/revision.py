"""Changing a loaded config, as a script does, without touching the values that it shares with others."""

from __future__ import annotations

from mmlint.config.loader import Config
from mmlint.config.node import Node
from mmlint.config.values import Items, Table, Value, lift
from mmlint.findings import KeyPath, Span
from mmlint.records import replace


class Revision:
    def __init__(self, config: Config) -> None:
        self.config = config

    @property
    def root(self) -> Node:
        return self.config.root

    def set(self, key: KeyPath, data: object, span: Span | None = None) -> None:
        """A value without a `span` was set in code, and has no line."""
        self.put(key, lift(data, span or Span(self.config.path)))

    def remove(self, key: KeyPath) -> None:
        if not self.root.follow(key).absent:
            self.put(key, None)

    def put(self, key: KeyPath, value: Value | None) -> None:
        """Nothing happens if the way to the key leads through something else than dicts and lists."""
        self.config = replace(self.config, root=Node(_with(self.root, key, value)))

    def references(self) -> list[Node]:
        """The strings that may hold a `${key}`."""
        return texts_with(self.root, ("${",))


def texts_with(node: Node, parts: tuple[str, ...]) -> list[Node]:
    """The strings in or below a node that hold one of these, each of which has one of `ODD_SIGNS`."""
    if node.value is None or not node.value.contents.has_odd_text:
        return []
    if node.text:
        return [node] if any(part in node.text for part in parts) else []
    return [found for child in node.children() for found in texts_with(child, parts)]


def _with(node: Node, key: KeyPath, value: Value | None) -> Value | None:
    if not key:
        return value
    data, (part, *rest) = node.data, key
    entry = _with(node[part], tuple(rest), value)
    if node.value and isinstance(data, Table):
        entries = data.like(data)
        if entry:
            entries[part] = entry
        else:
            entries.pop(part, None)
        return node.value.holding(entries)
    if node.value and node.is_list and isinstance(part, int) and part < len(data):
        items = [*data[:part], *([entry] if entry else []), *data[part + 1 :]]
        return node.value.holding(tuple(items) if isinstance(data, tuple) else Items(items))
    return node.value
