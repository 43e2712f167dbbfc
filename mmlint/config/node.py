"""A cursor over a merged config. Any path can be followed; what it reaches is present, absent or unknown."""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterator, Sequence, TypeVar, cast

from mmlint.config.values import Items, Table, Unknown, Value, lift
from mmlint.findings import KeyPath, Place, Span, format_key

F = TypeVar("F", bound=Callable[..., Any])


def shared(function: F) -> F:
    """Remember the results of a function that depends on its arguments alone, and whose results nobody changes.

    Configs that inherit a value have the same node for it, so in a folder most calls are repeats.
    """
    return cast(F, functools.lru_cache(maxsize=8192)(function))


class Node:
    __slots__ = (
        *("_below", "_children", "_dicts", "absent", "data", "given", "holder", "is_complete", "is_dict", "is_list"),
        *("key", "text", "unset", "value", "written"),
    )

    def __init__(self, value: Value | None, key: KeyPath = (), holder: Node | None = None) -> None:
        self.value, self.key = value, key
        self.holder = holder
        """Where the config does not write the value: the node that lacks it."""
        self.written = holder is None and value is not None
        """The config itself gives the value, rather than a class's default."""
        self.absent = value is None
        data: Any = None if value is None else value.data
        kind = type(data)
        self.data = data
        """None when absent."""
        self.unset = data is None
        """Certainly absent or None."""
        self.given = data is not None and kind is not Unknown
        """Certainly present, and not None."""
        self.is_dict = kind is Table
        self.is_complete = kind is Table and not data.open
        """A dict whose keys are all known."""
        self.is_list = data is not None and isinstance(data, (Items, tuple))
        """A list or a tuple."""
        self.text: str | None = data if isinstance(data, str) else None
        self._below: dict[str | int, Node] = {}
        self._children: list[Node] | None = None
        self._dicts: list[Node] | None = None

    def __getitem__(self, part: str | int) -> Node:
        if part in self._below:
            return self._below[part]
        data, key = self.data, self.key + (part,)  # noqa: RUF005 (unpacking is slower)
        if self.is_dict:
            found = data.get(part)
            unknown = None if found or not data.open else Value(data.open, self.span)
        else:
            found = data[part] if self.is_list and type(part) is int and part < len(data) else None
            unknown = self.value if type(data) is Unknown else None
        if found is None or not self.written:
            node = Node(found or unknown, key, self)
        else:
            node = _written(found, key) if isinstance(found.data, (Table, Items)) else Node(found, key)
        self._below[part] = node
        return node

    def __repr__(self) -> str:
        return f"Node({format_key(self.key)})"

    def follow(self, key: KeyPath) -> Node:
        node = self
        for part in key:
            node = node[part]
        return node

    def owners(self, node: Node) -> Iterator[Node]:
        """Those around a node, from the nearest up to this one. It cannot know them, as other configs share it."""
        while node.holder or len(node.key) > len(self.key):
            node = node.holder or self.follow(node.key[len(self.key) : -1])
            yield node

    def owner(self, node: Node) -> Node:
        return next(self.owners(node), self)

    def defaulting_to(self, default: object, span: Span | None = None) -> Node:
        if self.value is not None:
            return self
        return Node(lift(default, span or self.span), self.key, self.holder or self)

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
    def unknown(self) -> bool:
        return isinstance(self.data, Unknown)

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
    def length(self) -> int | None:
        return len(self.data) if self.is_list else None

    @property
    def plain(self) -> Any:
        return None if self.value is None else self.value.plain

    def list_of(self, kind: type) -> list[Any] | None:
        """The entries, if this is a list of that kind of scalar only."""
        entries = [item.data for item in self.data] if self.is_list else None
        return (
            entries if entries is not None and all(issubclass(each, kind) for each in {*map(type, entries)}) else None
        )

    def children(self) -> Sequence[Node]:
        if self._children is None:
            parts = self.data if self.is_dict else range(len(self.data)) if self.is_list else ()
            self._children = [self[part] for part in parts]
        return self._children

    def each(self) -> Sequence[Node]:
        """The entries of a list, or the value alone: many keys take either."""
        return self.children() if self.is_list else [] if self.unset else [self]

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in the config's order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.is_dict or node.is_list:
                pending.extend(reversed(node.children()))

    def dicts(self) -> Sequence[Node]:
        """The same for dicts alone, without the cost of visiting scalars."""
        if self._dicts is None:
            found = [self] if self.is_dict else []
            for part, value in self.data.items() if found else enumerate(self.data) if self.is_list else ():
                if isinstance(value.data, (Table, Items, tuple)):
                    found += self[part].dicts()
            self._dicts = found
        return self._dicts

    @property
    def span(self) -> Span:
        """Where the value is written. A dict is shown by its key, and an absent value by the dict that lacks it."""
        if self.value is None:
            return self.holder.span if self.holder else Span("")
        return self.value.key_span or self.value.span if self.is_dict else self.value.span

    def place(self, message: str = "") -> Place:
        return Place(message, self.span, self.key)

    def key_place(self, message: str = "") -> Place:
        return Place(message, (self.value and self.value.key_span) or self.span, self.key)


_written = shared(Node)
