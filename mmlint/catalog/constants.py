"""Values written in the source of a class."""

from __future__ import annotations

import operator
from enum import Enum
from typing import Any, Callable, NamedTuple

from mmlint.catalog.outline import Expression
from mmlint.findings import Span

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_LONGEST_REPEAT = 100_000


class Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN
"""Stands for a computed value: a whole constant, a value in a dict, or each colour of a palette."""


class Constant(NamedTuple):
    """A dict is known when all its keys are; a value in it may still be `UNKNOWN`. Values are shared: do not edit."""

    value: Any
    known: bool
    span: Span | None
    owner: str
    """The name of the class that states it."""


def make_constant(expression: Expression, lookup: Callable[[str], Any], span: Span | None, owner: str) -> Constant:
    value = evaluate(expression, lookup)
    return Constant(value, value is not UNKNOWN, span, owner)


def evaluate(expression: Expression, lookup: Callable[[str], Any]) -> Any:
    if not isinstance(expression, list):
        return expression
    kind, *operands = expression
    if kind == "name":
        return lookup(operands[0])
    if kind == "colours":
        return [UNKNOWN] * operands[0]
    if kind == "same":
        return dict.fromkeys(operands[1:], evaluate(operands[0], lookup))
    if kind == "dict":
        return _dict(operands, lookup)
    values = [evaluate(operand, lookup) for operand in operands]
    if UNKNOWN in values:
        return UNKNOWN
    if kind in ("list", "tuple"):
        return values if kind == "list" else tuple(values)
    if kind in ("as-list", "as-tuple") and isinstance(values[0], (list, tuple, dict)):
        return list(values[0]) if kind == "as-list" else tuple(values[0])
    return _calculate(kind, *values) if kind in _ARITHMETIC and len(values) == 2 else UNKNOWN


def _dict(pairs: list[Expression], lookup: Callable[[str], Any]) -> Any:
    result: dict[Any, Any] = {}
    for pair in pairs:
        first, *value = (evaluate(part, lookup) for part in pair)
        if value and (first is None or isinstance(first, (str, int, float))):
            result[first] = value[0]
        elif not value and isinstance(first, dict):
            result.update(first)
        else:
            return UNKNOWN
    return result


def _calculate(symbol: str, left: Any, right: Any) -> Any:
    for sequence, count in ((left, right), (right, left)):
        repeats = symbol == "*" and isinstance(sequence, (str, list, tuple)) and isinstance(count, int)
        if repeats and len(sequence) * count > _LONGEST_REPEAT:
            return UNKNOWN
    try:
        return _ARITHMETIC[symbol](left, right)
    except (TypeError, ArithmeticError):
        return UNKNOWN
