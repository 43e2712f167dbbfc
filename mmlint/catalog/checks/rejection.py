"""A failed check, put into words."""

from __future__ import annotations

from collections import abc
from typing import Any, Callable, Iterator

from mmlint.catalog.outline import Expression
from mmlint.records import NamedTuple

_OPPOSITES = {"in": "not in", "is": "is not", "==": "!=", "<": ">=", ">": "<="}
_OPPOSITES.update({second: first for first, second in _OPPOSITES.items()})
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}"}
_BINDING = {"either": 0, "or": 1, "and": 2, "not": 3, "compare": 4, "^": 5, "+": 6, "-": 6}
_BINDING.update(dict.fromkeys(("*", "/", "//", "%"), 7))
_TIGHTEST = 8
_MOST_CHOICES = 12


class Branch(NamedTuple):
    test: Expression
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


class Wording(NamedTuple):
    """Writes expressions in the config's words: without `self.`, and with tables of choices spelt out."""

    owner: str
    branches: list[Branch]
    peek: Callable[[Expression], Any]
    fixed_value: Callable[[Expression], Any]
    """The value of an expression that no argument has a part in."""

    def unmet(self, test: Expression, sources: frozenset[str], exception: str) -> Rejection:
        others = [branch for branch in self.branches if branch.sources - sources]
        conditions = [branch.test if branch.holds else _negated(branch.test) for branch in others]
        circumstance = self._write(_joined("and", conditions)) if others else None
        around = frozenset().union(*(branch.sources for branch in others)) - sources
        pairs = [(given, option) for given, option in self._alternatives(test) if isinstance(given, str)]
        allowed = [option for given, option in pairs if given == pairs[0][0] and isinstance(option, str)]
        choice = Choice(pairs[0][0], tuple(sorted(allowed))) if allowed else None
        return Rejection(exception, self._write(test), True, sources, circumstance, around, choice, self.owner)

    def failed_operation(self, expression: Expression, sources: frozenset[str], error: Exception) -> Rejection:
        return self.unmet(expression, sources, f"{type(error).__name__}: {error}")._replace(is_condition=False)

    def reached_raise(self, exception: str) -> Rejection | None:
        branches = self.branches
        if not branches:
            return None
        # The `else` of a chain is avoided by meeting any of its conditions.
        start = len(branches) - 1
        while start and not branches[start].holds and not branches[start - 1].holds:
            start -= 1
        ways_out = _joined("or", [_negated(test) if holds else test for test, holds, _ in branches[start:]])
        sources = frozenset().union(*(branch.sources for branch in branches[start:]))
        return self._replace(branches=branches[:start]).unmet(ways_out, sources, exception or "RuntimeError")

    def _alternatives(self, test: Expression) -> Iterator[tuple[Any, Any]]:
        kind, *operands = test if isinstance(test, list) else [None]
        if kind == "or":
            for operand in operands:
                yield from self._alternatives(operand)
        elif kind == "compare" and operands[1] == "==":
            yield self.peek(operands[0]), self.peek(operands[2])
        elif kind == "item" or (kind == "compare" and operands[1] == "in"):
            given, options = map(self.peek, operands[::-1] if kind == "item" else operands[:3:2])
            yield from ((given, option) for option in (options if _is_collection(options) else ()))

    def _write(self, expression: Expression, binding: int = 0) -> str:
        if not isinstance(expression, list):
            return repr(expression)
        kind, *operands = expression
        if kind not in _BINDING:
            return self._atom(kind, operands)
        parts = [self._write(operand, _BINDING[kind] + 1) for operand in operands]
        if kind == "compare":
            parts[1::2] = operands[1::2]
            if operands[-2] in ("in", "not in") and _is_collection(options := self.fixed_value(operands[-1])):
                parts[-1] = _spelt_out(options)
        forms = {"either": "{1} if {0} else {2}", "not": "not {0}"}
        text = forms[kind].format(*parts) if kind in forms else (" " if kind == "compare" else f" {kind} ").join(parts)
        return f"({text})" if _BINDING[kind] < binding else text

    def _atom(self, kind: str, operands: list[Expression]) -> str:
        if kind in ("$", "name", "it"):
            return str(operands[0]).lstrip(".")
        if kind in ("?", "dict", "same", "colours"):
            return "..."
        parts = [self._write(operand) for operand in operands]
        if kind == "each":
            return f"[{parts[0]} for {operands[1]} in {parts[2]}]"
        if kind in _BRACKETS or kind.endswith("()"):
            return ", ".join(parts).join(_BRACKETS.get(kind) or (kind[:-1], ")"))
        first = self._write(operands[0], _TIGHTEST)
        if kind[0] == ".":
            return f"{first}{kind}({', '.join(parts[1:])})"
        return f"{first}[{':'.join('' if part == 'None' else part for part in parts[1:])}]"


def _joined(kind: str, tests: list[Expression]) -> Expression:
    return [kind, *tests] if len(tests) > 1 else tests[0]


def _negated(test: Expression) -> Expression:
    kind = test[0] if isinstance(test, list) else None
    if kind == "not":
        return test[1]
    if kind == "compare" and len(test) == 4:
        return [kind, test[1], _OPPOSITES[test[2]], test[3]]
    if kind in ("and", "or"):
        return ["or" if kind == "and" else "and", *map(_negated, test[1:])]
    return ["not", test]


def _is_collection(value: Any) -> bool:
    return isinstance(value, abc.Collection) and not isinstance(value, (str, range))


def _spelt_out(options: Any) -> str:
    texts = sorted(map(repr, options)) if isinstance(options, set) else [repr(option) for option in options]
    shown = texts if len(texts) <= _MOST_CHOICES else [*texts[:_MOST_CHOICES], "..."]
    return f"({', '.join(shown)}{',' * (len(shown) == 1)})"
