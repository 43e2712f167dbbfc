"""What every operation of the evaluator needs: its place, its budget, and the two ways to give up."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple, Sequence

from mmlint.config.limits import MOST_INTEGER_BITS, Budget, LimitExceeded, check_depth
from mmlint.config.source import PLACEHOLDER
from mmlint.config.values import Items, Symbol, Table, Unknown, Value, derived_uses, kind_of, lift
from mmlint.findings import Span


class Raises(Exception):
    """Python would raise here."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message)
        self.help = help


class CannotTell(Exception):
    """The result is unknown to mmlint."""

    def __init__(self, unknown: Unknown | str) -> None:
        super().__init__()
        self.unknown = Unknown(unknown) if isinstance(unknown, str) else unknown


class Site(NamedTuple):
    span: Span
    budget: Budget

    def make(self, data: Any, *sources: Value) -> Value:
        """A result computed here from `sources`."""
        if isinstance(data, (Table, Items, tuple, set, frozenset)):
            self.budget.spend(len(data), self.span)
        elif isinstance(data, (str, bytes)):
            self.budget.spend_on_text(len(data), self.span)
        elif isinstance(data, int):
            self.check_bits(data.bit_length())
        return Value(data, self.span, None, derived_uses(*sources))

    def check_bits(self, bits: float) -> None:
        if bits > MOST_INTEGER_BITS:
            raise LimitExceeded(f"this makes a number of more than {MOST_INTEGER_BITS:,} bits", self.span)

    def compute(self, function: Callable[..., Any], *arguments: Value, **keywords: Value) -> Value:
        """Apply one of Python's own harmless functions to plain copies of the arguments."""
        try:
            result = function(*map(self.plain, arguments), **{k: self.plain(v) for k, v in keywords.items()})
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
            raise Raises(f"{type(error).__name__}: {error}") from error
        return self.make(lift(result, self.span).data, *arguments, *keywords.values())

    def plain(self, value: Value, depth: int = 0) -> Any:
        data = known(value)
        if isinstance(data, Symbol):
            raise CannotTell(f"`{data}` is imported")
        if isinstance(data, (str, bytes)):
            if isinstance(data, str) and PLACEHOLDER in data:
                raise CannotTell(MISUSED_TEMPLATE)
            self.budget.spend_on_text(len(data), self.span)
        elif isinstance(data, (range, set, frozenset)):
            self.budget.spend(length(data), self.span)
        if not isinstance(data, (Table, Items, tuple)):
            return data
        check_depth(depth, self.span)
        self.budget.spend(len(data), self.span)
        if isinstance(data, Table):
            return {key: self.plain(entry, depth + 1) for key, entry in data.items()}
        items = [self.plain(item, depth + 1) for item in data]
        return tuple(items) if isinstance(data, tuple) else items

    def key(self, value: Value) -> Any:
        key = self.plain(value)
        try:
            hash(key)
        except TypeError as error:
            raise Raises(f"TypeError: a {kind_of(value.data)} cannot be a key") from error
        return key

    def elements(self, value: Value) -> Sequence[Value]:
        data = known(value)
        if isinstance(data, (Items, tuple)):
            self.budget.spend(len(data), self.span)
            return [item.taken_from(value) for item in data]
        if isinstance(data, (set, frozenset)) and len(data) > 1:
            raise CannotTell("the order of a set changes from run to run")
        if not isinstance(data, (Table, str, bytes, range, set, frozenset)):
            raise Raises(f"TypeError: {kind_of(data)} is not iterable")
        self.budget.spend(length(data), self.span)
        return [
            lift(item, self.span).taken_from(value) for item in (data if isinstance(data, Table) else self.plain(value))
        ]


MISUSED_TEMPLATE = Unknown("a `{{_base_...}}` template is used inside an expression", computed=False)


def known(value: Value) -> Any:
    """The data, if at least its outer level is certain."""
    data = value.data
    if isinstance(data, Unknown):
        raise CannotTell(data)
    if isinstance(data, (Table, Items)) and data.open:
        raise CannotTell(data.open)
    return data


def truth(value: Value) -> bool:
    data = known(value)
    if isinstance(data, Symbol):
        raise CannotTell(f"`{data}` is imported")
    return bool(data)


def length(data: Any) -> int:
    """`len` overflows on a huge range."""
    return max(0, -((data.start - data.stop) // data.step)) if isinstance(data, range) else len(data)


def spoil(value: Value, why: Unknown) -> None:
    """Forget, in place so that aliases follow, everything that unknown code could have changed."""
    pending, seen = [value.data], set()
    while pending:
        data = pending.pop()
        if id(data) in seen or not isinstance(data, (Table, Items, tuple)):
            continue
        seen.add(id(data))
        pending.extend(part.data for part in (data.values() if isinstance(data, Table) else data))
        if isinstance(data, Table):
            data.update({key: entry.holding(why) for key, entry in data.items()})
        if not isinstance(data, tuple):
            data.open = why
