"""A cursor over a merged config. Any path can be followed; what it reaches is present, absent or unknown."""

from __future__ import annotations

import functools
from operator import attrgetter
from typing import Any, Callable, Dict, Iterator, Sequence, Tuple, TypeVar, cast

from mmlint.config.values import CONTAINERS, NOWHERE, Items, Table, Unknown, Value, lift
from mmlint.findings import KeyPath, Place, Span, format_key

F = TypeVar("F", bound=Callable[..., Any])
_SHARED = (Table, Items)
_DATA = attrgetter("data")


def shared(function: F) -> F:
    """Remember the results of a function that depends on its arguments alone, and whose results nobody changes.

    Configs that inherit a value have the same node for it, so in a folder most calls are repeats.
    """
    return cast(F, functools.lru_cache(maxsize=8192)(function))


class _Traits(Dict[type, Tuple[bool, ...]]):
    def __missing__(self, kind: type) -> tuple[bool, ...]:
        unset, unknown = kind is type(None), kind is Unknown
        self[kind] = unset, unknown, not (unset or unknown), kind is Table, issubclass(kind, (Items, tuple))
        return self[kind]


_TRAITS = _Traits()


class Node:
    """`unset`: certainly absent or None. `given`: certainly present, and not None. `is_list`: a list or a tuple."""

    __slots__ = (
        *("_below", "_children", "_dicts", "absent", "data", "given", "holder", "is_complete", "is_dict", "is_list"),
        *("key", "text", "unknown", "unset", "value", "written"),
    )

    def __init__(self, value: Value | None, key: KeyPath = (), holder: Node | None = None) -> None:
        self.value = value
        self.key = key
        self.holder = holder
        """Where the config does not write the value: the node that lacks it."""
        self._below: dict[str | int, Node] = {}
        self._children: list[Node] | None = None
        self._dicts: list[Node] | None = None
        if value is None:  # half of all nodes
            self.data: Any = None
            self.text: str | None = None
            self.absent = self.unset = True
            self.written = self.unknown = self.given = self.is_dict = self.is_list = self.is_complete = False
            return
        data = self.data = value.data
        self.absent = False
        self.written = holder is None
        """The config itself gives the value, rather than a class's default."""
        self.unset, self.unknown, self.given, self.is_dict, self.is_list = _TRAITS[type(data)]
        self.is_complete = self.is_dict and not data.open
        """A dict whose keys are all known."""
        self.text = data if isinstance(data, str) else None

    def __getitem__(self, part: str | int) -> Node:
        if part in self._below:
            return self._below[part]
        key = self.key + (part,)  # noqa: RUF005 (unpacking is slower)
        if self.is_dict:
            found = self.data.get(part)
        else:
            found = self.data[part] if self.is_list and type(part) is int and part < len(self.data) else None
        if found is None:
            node = Node(None if self.is_complete or self.unset else self._doubt(), key, self)
        elif not self.written:
            node = Node(Value(found.data, self.span) if found.span is NOWHERE else found, key, self)
        else:
            node = _written(found, key) if type(found.data) in _SHARED else Node(found, key)
        self._below[part] = node
        return node

    def _doubt(self) -> Value | None:
        """What stands for an entry that it does not show."""
        return Value(self.data.open, self.span) if self.is_dict else self.value if self.unknown else None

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
    def on(self) -> bool:
        """Certainly true. An unknown value is neither on nor off."""
        return self.given and bool(self.data)

    @property
    def off(self) -> bool:
        return self.unset or not (self.data or getattr(self.data, "open", None))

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
        if not self.is_list:
            return None
        entries = list(map(_DATA, self.data))
        return entries if all(issubclass(each, kind) for each in {*map(type, entries)}) else None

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
                if type(value.data) in CONTAINERS:
                    found += self[part].dicts()
            self._dicts = found
        return self._dicts

    @property
    def span(self) -> Span:
        """Where the value is written. A dict is shown by its key, and an absent value by the dict that lacks it."""
        if self.value is None:
            return self.holder.span if self.holder else NOWHERE
        return self.value.key_span or self.value.span if self.is_dict else self.value.span

    def place(self, message: str = "") -> Place:
        return Place(message, self.span, self.key)

    def key_place(self, message: str = "") -> Place:
        return Place(message, (self.value and self.value.key_span) or self.span, self.key)


_written = shared(Node)
