"""A failed check, put into words."""

from __future__ import annotations

from collections import abc
from typing import Any, Iterator, NamedTuple, Sequence

from mmlint.catalog.checks.logic import Term, variables_in
from mmlint.catalog.checks.operations import OPERATORS, NotKnownError
from mmlint.catalog.checks.scope import PYTHON_ERRORS, Scope

_OPPOSITES = {"in": "not in", "is": "is not", "==": "!=", "<": ">=", ">": "<="}
_OPPOSITES.update({second: first for first, second in _OPPOSITES.items()})
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}"}
_BINDING = {"either": 0, "or": 1, "and": 2, "not": 3, "compare": 4, "|": 5, "^": 5, "&": 5, "+": 6, "-": 6}
_BINDING.update(dict.fromkeys(("*", "/", "//", "%"), 7))
_TIGHTEST = 8
_MOST_CHOICES = 12


class Branch(NamedTuple):
    test: Term
    holds: bool
    sources: frozenset[str]


class Choice(NamedTuple):
    """A string that is not among those allowed."""

    given: str
    allowed: tuple[str, ...]


class Rejection(NamedTuple):
    exception: str
    """Its type, with Python's own text if an operation raises it."""
    code: str
    """The condition that does not hold, or the expression that cannot be computed."""
    is_condition: bool
    arguments: frozenset[str]
    """Those that `code` reads."""
    circumstance: str | None
    """The condition under which the check is made."""
    circumstantial: frozenset[str]
    choice: Choice | None
    owner: str


def broken_requirement(scope: Scope, test: Term, branches: Sequence[Branch]) -> Rejection:
    return _rejection(scope, "AssertionError", test, scope.sources, branches)


def failed_operation(scope: Scope, term: Term, error: Exception, branches: Sequence[Branch]) -> Rejection:
    rejection = _rejection(scope, f"{type(error).__name__}: {error}", term, scope.sources, branches)
    return rejection._replace(is_condition=False)


def reached_raise(scope: Scope, exception: str, branches: Sequence[Branch]) -> Rejection | None:
    if not branches:
        return None
    # The `else` of a chain is avoided by meeting any of its conditions.
    start = len(branches) - 1
    while start and not branches[start].holds and not branches[start - 1].holds:
        start -= 1
    ways_out = [_negated(test) if holds else test for test, holds, _ in branches[start:]]
    sources = frozenset().union(*(branch.sources for branch in branches[start:]))
    test = ["or", *ways_out] if len(ways_out) > 1 else ways_out[0]
    return _rejection(scope, exception or "RuntimeError", test, sources, branches[:start])


def _rejection(scope: Scope, exception: str, term: Term, sources: frozenset[str], outer: Sequence[Branch]) -> Rejection:
    writer = _Writer(scope)
    others = [branch for branch in outer if branch.sources - sources]
    conditions = [test if holds else _negated(test) for test, holds, _ in others]
    circumstance = writer.write(["and", *conditions] if len(others) > 1 else conditions[0]) if others else None
    circumstantial = frozenset().union(*(branch.sources for branch in others)) - sources
    code, choice = writer.write(term), _choice(scope, term)
    return Rejection(exception, code, True, sources, circumstance, circumstantial, choice, scope.owner.name)


def _negated(term: Term) -> Term:
    kind = term[0] if isinstance(term, list) else None
    if kind == "not":
        return term[1]
    if kind == "compare" and len(term) == 3:
        return [kind, term[1], [_OPPOSITES[term[2][0]], term[2][1]]]
    if kind in ("and", "or"):
        return ["or" if kind == "and" else "and", *map(_negated, term[1:])]
    return ["not", term]


def _peek(scope: Scope, term: Term) -> Any:
    try:
        return scope.value(term)
    except (NotKnownError, *PYTHON_ERRORS):
        return None


def _choice(scope: Scope, term: Term) -> Choice | None:
    pairs = [(given, option) for given, option in _alternatives(scope, term) if isinstance(given, str)]
    allowed = [option for given, option in pairs if given == pairs[0][0] and isinstance(option, str)]
    return Choice(pairs[0][0], tuple(sorted(allowed))) if allowed else None


def _alternatives(scope: Scope, term: Term) -> Iterator[tuple[Any, Any]]:
    kind = term[0] if isinstance(term, list) else None
    if kind == "or":
        for operand in term[1:]:
            yield from _alternatives(scope, operand)
    elif kind == "compare" and term[2][0] == "==":
        yield _peek(scope, term[1]), _peek(scope, term[2][1])
    elif kind == "item" or (kind == "compare" and term[2][0] == "in"):
        given, options = (term[2], term[1]) if kind == "item" else (term[1], term[2][1])
        if _is_collection(allowed := _peek(scope, options)):
            yield from ((_peek(scope, given), option) for option in allowed)


def _is_collection(value: Any) -> bool:
    return isinstance(value, abc.Collection) and not isinstance(value, str)


class _Writer:
    """Writes a term as Python, in the config's words: without `self.`, and with tables of choices spelt out."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def write(self, term: Term, binding: int = 0) -> str:
        if not isinstance(term, list):
            return term.lstrip(".") if isinstance(term, str) else repr(term)
        kind, *operands = term
        if kind not in _BINDING:
            return self._atom(kind, operands)
        text = self._operation(kind, operands, _BINDING[kind] + 1)
        return f"({text})" if _BINDING[kind] < binding else text

    def _operation(self, kind: str, operands: list[Term], binding: int) -> str:
        if kind == "compare":
            rest = (f"{symbol} {self._compared(symbol, right, binding)}" for symbol, right in operands[1:])
            return " ".join([self.write(operands[0], binding), *rest])
        parts = [self.write(operand, binding) for operand in operands]
        if kind == "either":
            return f"{parts[1]} if {parts[0]} else {parts[2]}"
        return f"not {parts[0]}" if kind == "not" else f" {kind} ".join(parts)

    def _compared(self, symbol: str, term: Term, binding: int) -> str:
        is_fixed = not any(self._scope.load(variable).sources for variable in variables_in(term))
        options: Any = _peek(self._scope, term) if symbol in ("in", "not in") and is_fixed else None
        if not _is_collection(options) or isinstance(options, range):
            return self.write(term, binding)
        unordered = isinstance(options, set)
        texts = sorted(map(repr, options)) if unordered else [repr(option) for option in options]
        shown = texts if len(texts) <= _MOST_CHOICES else [*texts[:_MOST_CHOICES], "..."]
        return f"({', '.join(shown)}{',' * (len(shown) == 1)})"

    def _atom(self, kind: str, operands: list[Term]) -> str:
        if kind in ("text", "global"):
            return repr(operands[0]) if kind == "text" else str(operands[0])
        if kind == "types":
            return str(operands[0]) if len(operands) == 1 else f"({', '.join(operands)})"
        parts = [self.write(operand) for operand in operands]
        if kind in _BRACKETS:
            return ", ".join(parts).join(_BRACKETS[kind])
        if kind == "each":
            return "[{} for {} in {}]".format(*parts)
        if kind.endswith("()"):
            return f"{kind[:-2]}({', '.join(parts)})"
        return self._trailer(kind, self.write(operands[0], _TIGHTEST), parts[1:]) if operands else "..."

    @staticmethod
    def _trailer(kind: str, first: str, rest: list[str]) -> str:
        if kind in OPERATORS:
            return f"-{first}"
        if kind[0] == ".":
            return f"{first}{kind}({', '.join(rest)})"
        return f"{first}[{':'.join('' if part == 'None' else part for part in rest)}]"
