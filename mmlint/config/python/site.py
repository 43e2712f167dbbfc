"""What every operation of the evaluator needs: its place, its budget, and the two ways to give up."""

from __future__ import annotations

from typing import Any, Callable, Sequence

from mmlint.config.limits import OPERATION_STEPS, Budget, check_bits, check_depth
from mmlint.config.source import PLACEHOLDER
from mmlint.config.values import Items, Members, Symbol, Table, Unknown, Value, derived_uses, kind_of, lift
from mmlint.findings import Span
from mmlint.records import NamedTuple

FUNCTION = Unknown("functions defined in a config are not evaluated")
"""The value of a function itself, which the loaders drop from a config. What is computed from it stays."""
ITERATOR = Unknown("it is an iterator or a view of a dict, not a list", computed=False)


class Raises(Exception):
    """Python would raise here."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message)
        self.help = help


class CannotTell(Exception):
    """The result is unknown to mmlint."""

    def __init__(self, unknown: Unknown | str) -> None:
        super().__init__()
        why = FUNCTION.why if unknown is FUNCTION else unknown
        self.unknown = Unknown(why) if isinstance(why, str) else why


class Site(NamedTuple):
    span: Span
    budget: Budget

    def make(self, data: Any, *sources: Value) -> Value:
        """A result computed here from `sources`."""
        if isinstance(data, (Table, Items, tuple, set)):
            self.budget.spend(len(data), self.span)
        elif isinstance(data, (str, bytes)):
            self.budget.spend_on_text(len(data), self.span)
        elif isinstance(data, int):
            check_bits(data.bit_length(), self.span)
        return Value(data, self.span, None, derived_uses(*sources))

    def compute(self, function: Callable[..., Any], *arguments: Value, **keywords: Value) -> Value:
        """Apply one of Python's own harmless functions to plain copies of the arguments."""
        try:
            result = function(*map(self.plain, arguments), **{k: self.plain(v) for k, v in keywords.items()})
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
            raise Raises(f"{type(error).__name__}: {error}") from error
        return self.make(lift(result, self.span).data, *arguments, *keywords.values())

    def plain(self, value: Value, depth: int = 0) -> Any:
        data = known(value)
        if isinstance(data, (str, bytes)):
            if isinstance(data, str) and PLACEHOLDER in data:
                raise CannotTell(MISUSED_TEMPLATE)
            self.budget.spend_on_text(len(data), self.span)
        elif isinstance(data, range):
            self.budget.spend(length(data), self.span)
        if not isinstance(data, (Table, Items, tuple)):
            return set(data) if isinstance(data, Members) else data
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
            self.budget.spend(len(data) * (OPERATION_STEPS if value.uses else 1), self.span)
            return [item.taken_from(value) for item in data]
        if not isinstance(data, (Table, str, bytes, range, set)):
            raise Raises(f"TypeError: {kind_of(data)} is not iterable")
        self.budget.spend(length(data), self.span)
        return [
            lift(item, self.span).taken_from(value) for item in (data if isinstance(data, Table) else self.plain(value))
        ]


MISUSED_TEMPLATE = Unknown("a `{{_base_...}}` template is used inside an expression", computed=False)


def known(value: Value) -> Any:
    """The data, if at least its outer level is certain and can be computed with."""
    data = value.data
    if isinstance(data, Unknown):
        raise CannotTell(data)
    if isinstance(data, (Table, Items, Members)) and data.open:
        raise CannotTell(data.open)
    if isinstance(data, Symbol):
        raise CannotTell(f"`{data}` is imported")
    if isinstance(data, Members) and len(data) > 1:
        raise CannotTell("the order of a set changes from run to run")
    return data


def length(data: Any) -> int:
    """`len` overflows on a huge range."""
    return max(0, -((data.start - data.stop) // data.step)) if isinstance(data, range) else len(data)


def spoil(site: Site, value: Value, why: Unknown) -> None:
    """Forget, in place so that aliases follow, everything that unknown code could have changed."""
    pending, seen = [value.data], set()
    while pending:
        data = pending.pop()
        if id(data) in seen or not isinstance(data, (Table, Items, tuple, Members)):
            continue
        seen.add(id(data))
        if not isinstance(data, Members):
            site.budget.spend(len(data), site.span)
            pending.extend(part.data for part in (data.values() if isinstance(data, Table) else data))
        if isinstance(data, Table):
            data.update({key: entry.holding(why) for key, entry in data.items()})
        if not isinstance(data, tuple):
            data.open = why
