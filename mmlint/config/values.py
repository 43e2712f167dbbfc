"""Config values that remember where they came from."""

from __future__ import annotations

import functools
import math
from typing import Any, Dict, Iterable, List, Set

from mmlint.findings import Span
from mmlint.records import NamedTuple, dataclass

DELETE = "_delete_"
NOWHERE = Span("")
"""The entries of a class's default have this span, so that configs can share them. Their nodes take the default's."""


@dataclass(frozen=True)
class Unknown:
    """Stands for a value that cannot be told without running the config, or that a load error took away."""

    why: str
    computed: bool = True
    """Running the config would give the value."""

    def __repr__(self) -> str:
        return "<unknown>"


class Symbol(str):
    """An imported name, kept as its dotted path."""

    __slots__ = ()


class JoinedText(str):
    """A list entry written as several string literals with no comma between them."""

    parts: tuple[str, ...]


class Use(NamedTuple):
    """A read of a top-level variable on a value's way to its key."""

    name: str
    defined: Span
    at: Span
    whole: bool = True
    """False when the value is a part of the variable, or was computed from it."""


class Contents(NamedTuple):
    """What occurs anywhere in a value, so that a search can pass over it."""

    has_odd_text: bool
    """A string holds one of `ODD_SIGNS`."""
    variables: frozenset[str]
    has_unknown: bool
    size: int
    """The steps that a copy would take: two for each container and one for each entry, however often they recur."""
    depth: int


class Value:
    """Data and its origin. Containers hold further values, as a `Table`, an `Items` or a tuple.

    While a file runs, aliases share one container. Once it has run, nothing is changed in place.
    """

    __slots__ = ("_contents", "data", "key_span", "replaced", "span", "uses")

    def __init__(
        self,
        data: Any,
        span: Span,
        key_span: Span | None = None,
        uses: tuple[Use, ...] = (),
        replaced: Value | None = None,
    ) -> None:
        self.data = data
        self.span = span
        self.key_span = key_span
        self.uses = uses
        self.replaced = replaced
        self._contents: Contents | None = None

    def holding(self, data: Any) -> Value:
        return Value(data, self.span, self.key_span, self.uses, self.replaced)

    def stored(self, key_span: Span | None, replaced: Value | None = None) -> Value:
        value = Value(self.data, self.span, key_span, self.uses, replaced)
        value._contents = self._contents
        return value

    def read_as(self, name: str, at: Span) -> Value:
        return Value(self.data, self.span, None, (Use(name, self.key_span or self.span, at), *self.uses[:_MOST_USES]))

    def taken_from(self, container: Value) -> Value:
        if not container.uses:
            return self
        return Value(self.data, self.span, self.key_span, (*derived_uses(container), *self.uses[:_MOST_USES]))

    @property
    def contents(self) -> Contents:
        """Only for values of a file that has run."""
        return self._contents or self.contents_within(math.inf)

    def contents_within(self, most: float) -> Contents:
        """Raises OverflowError as soon as its size is above `most`: aliases can make it endless."""
        data, uses = self.data, [*self.uses]
        odd = isinstance(data, str) and _is_odd(data)
        unknown = type(data) is Unknown or getattr(data, "open", None) is not None
        variables, size, depth = _NO_NAMES, 0, 0
        if isinstance(data, (dict, list, tuple, set)):
            if (size := len(data) + 2) > most:
                raise OverflowError
            for part in data.values() if isinstance(data, dict) else () if isinstance(data, set) else data:
                if (kind := type(part.data)) is str or kind in NUMBERS:
                    odd = odd or (kind is str and _is_odd(part.data))
                    uses += part.uses
                    continue
                has_odd, names, has_gap, steps, levels = part._contents or part.contents_within(most - size)
                odd, unknown, size = odd or has_odd, unknown or has_gap, size + steps
                variables, depth = variables | names if names else variables, levels + 1 if levels >= depth else depth
        variables = variables.union([use.name for use in uses]) if uses else variables
        self._contents = tuple.__new__(Contents, (odd, variables, unknown, size, depth))
        return self._contents

    @property
    def plain(self) -> Any:
        """The data as ordinary Python containers. Only for values of a file that has run."""
        data = self.data
        if isinstance(data, Table):
            return {key: entry.plain for key, entry in data.items()}
        if isinstance(data, list):
            return [item.plain for item in data]
        if isinstance(data, tuple):
            return tuple(item.plain for item in data)
        if isinstance(data, set):
            return set(data)
        return str(data) if isinstance(data, str) else data


class Table(Dict[Any, Value]):
    open: Unknown | None = None
    """Set when there may be keys that mmlint cannot see."""
    attributes = False
    """Behaves as mmengine's ConfigDict: attribute access, recursive `update`, copies on assignment."""

    def like(self, entries: Any = ()) -> Table:
        table = Table(entries)
        if self.open or self.attributes:  # otherwise it needs no `__dict__`
            table.open, table.attributes = self.open, self.attributes
        return table


class Items(List[Value]):
    open: Unknown | None = None
    """Set when code that mmlint cannot follow may have changed the list."""


class Members(Set[Any]):
    """A set. Its members are plain data."""

    open: Unknown | None = None


class Iteration(Items):
    """What a generator, a `zip` or the like would yield. It is good only for the loop or call that takes it at once."""

    def __init__(self, items: Iterable[Value], *, copyable: bool = True) -> None:
        super().__init__(items)
        self.copyable = copyable


NUMBERS = frozenset((type(None), bool, int, float))
CONTAINERS = frozenset((Table, Items, tuple))
ODD_SIGNS = "$\\'\n"
"""Those to which scripts give a meaning."""
_MOST_USES = 12
_NO_NAMES: frozenset[str] = frozenset()


@functools.lru_cache(maxsize=4096)
def _is_odd(text: str) -> bool:
    return any(sign in text for sign in ODD_SIGNS)


def derived_uses(*sources: Value) -> tuple[Use, ...]:
    uses = {(use.name, use.defined): use for source in sources for use in source.uses}
    return tuple(use._replace(whole=False) for use in list(uses.values())[:_MOST_USES])


def lift(data: Any, span: Span) -> Value:
    """Give ordinary Python data one origin throughout."""
    if type(data) in NUMBERS:
        return Value(data, span)
    if isinstance(data, dict):
        return Value(Table((key, lift(entry, span)) for key, entry in data.items()), span)
    if isinstance(data, (list, tuple)):
        items = [lift(item, span) for item in data]
        return Value(Items(items) if isinstance(data, list) else tuple(items), span)
    return Value(Members(data) if isinstance(data, set) else data, span)


def kind_of(data: object) -> str:
    """The name that Python would give the data's type."""
    kind = next((kind for kind in (dict, list, set, str) if isinstance(data, kind)), type(data))
    return "None" if data is None else kind.__name__


def has_unknown(value: Value | None) -> bool:
    return value is not None and value.contents.has_unknown


@functools.lru_cache(maxsize=1024)
def same_data(first: Value | None, second: Value | None) -> bool:
    """Whether their `plain` data is equal, without making it."""
    if first is None or second is None:
        return first is second
    return _same(first, second)


def _same(first: Value, second: Value) -> bool:
    one, other = first.data, second.data
    if isinstance(one, dict) and isinstance(other, dict):
        return one is other or (one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one))
    if isinstance(one, (list, tuple)) and kind_of(one) == kind_of(other):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)
