"""A cursor over a merged config. Any path can be followed; what it reaches is present, absent or unknown."""

from __future__ import annotations

from typing import Any, Iterator

from mmlint.config.values import Items, Table, Unknown, Value, lift
from mmlint.findings import KeyPath, Place, Span, format_key


class Node:
    __slots__ = ("data", "key", "parent", "value", "written")

    def __init__(
        self, value: Value | None, key: KeyPath = (), parent: Node | None = None, written: bool = True
    ) -> None:
        self.value, self.key, self.parent = value, key, parent
        self.data: Any = None if value is None else value.data
        """None when absent."""
        self.written = written and value is not None
        """The config itself gives the value, rather than a class's default."""

    def __getitem__(self, part: str | int) -> Node:
        data = self.data
        if type(data) is Table:
            found = data.get(part)
            if found is None and data.open:
                return Node(Value(data.open, self.span), (*self.key, part), self, False)
        elif type(data) is Unknown:
            return Node(self.value, (*self.key, part), self, False)
        else:
            found = data[part] if type(part) is int and isinstance(data, (Items, tuple)) and part < len(data) else None
        return Node(found, self.key + (part,), self, self.written)  # noqa: RUF005 (unpacking is slower)

    def __repr__(self) -> str:
        return f"Node({format_key(self.key)})"

    def follow(self, key: KeyPath) -> Node:
        node = self
        for part in key:
            node = node[part]
        return node

    def defaulting_to(self, default: object, span: Span | None = None) -> Node:
        return Node(lift(default, span or self.span), self.key, self.parent, False) if self.value is None else self

    @property
    def name(self) -> str:
        """The last dict key on the way here."""
        for part in reversed(self.key):
            if type(part) is not int:
                return str(part)
        return ""

    @property
    def path(self) -> str:
        return format_key(self.key)

    @property
    def absent(self) -> bool:
        return self.value is None

    @property
    def unknown(self) -> bool:
        return isinstance(self.data, Unknown)

    @property
    def unset(self) -> bool:
        """Certainly absent or None."""
        return self.data is None

    @property
    def given(self) -> bool:
        """Certainly present, and not None."""
        return self.data is not None and type(self.data) is not Unknown

    @property
    def on(self) -> bool:
        """Certainly true. An unknown value is neither on nor off."""
        return bool(self.data) and type(self.data) is not Unknown

    @property
    def off(self) -> bool:
        return not self.data and not getattr(self.data, "open", None)

    @property
    def integer(self) -> int | None:
        return self.data if type(self.data) is int else None

    @property
    def number(self) -> float | None:
        return self.data if type(self.data) in (int, float) else None

    @property
    def text(self) -> str | None:
        return self.data if isinstance(self.data, str) else None

    @property
    def is_dict(self) -> bool:
        return isinstance(self.data, Table)

    @property
    def is_complete(self) -> bool:
        """A dict whose keys are all known."""
        return isinstance(self.data, Table) and not self.data.open

    @property
    def is_list(self) -> bool:
        """A list or a tuple."""
        return isinstance(self.data, (Items, tuple))

    @property
    def length(self) -> int | None:
        return len(self.data) if self.is_list else None

    @property
    def plain(self) -> Any:
        return None if self.value is None else self.value.plain

    def list_of(self, kind: type) -> list[Any] | None:
        """The entries, if this is a list of that kind of scalar only."""
        if self.is_list and all(isinstance(item.data, kind) for item in self.data):
            return [item.data for item in self.data]
        return None

    def children(self) -> list[Node]:
        data = self.data
        pairs = data.items() if isinstance(data, Table) else enumerate(data) if self.is_list else ()
        return [Node(value, (*self.key, part), self, self.written) for part, value in pairs]

    def each(self) -> list[Node]:
        """The entries of a list, or the value alone: many keys take either."""
        return self.children() if self.is_list else [] if self.unset else [self]

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in the config's order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node.data, (Table, Items, tuple)):
                pending.extend(reversed(node.children()))

    def dicts(self) -> list[Node]:
        """The same for dicts alone, without the cost of visiting scalars."""
        data = self.data
        found = [self] if type(data) is Table else []
        for part, value in data.items() if found else enumerate(data) if self.is_list else ():
            if isinstance(value.data, (Table, Items, tuple)):
                found += Node(value, (*self.key, part), self, self.written).dicts()
        return found

    @property
    def span(self) -> Span:
        """Where the value is written. A dict is shown by its key, and an absent value by the dict that lacks it."""
        if self.value is None:
            return self.parent.span if self.parent else Span("")
        return self.value.key_span or self.value.span if isinstance(self.data, Table) else self.value.span

    def place(self, message: str = "") -> Place:
        return Place(message, self.span, self.key)

    def key_place(self, message: str = "") -> Place:
        return Place(message, (self.value and self.value.key_span) or self.span, self.key)
