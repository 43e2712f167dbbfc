"""Computes the constants, defaults and checks of classes, on plain values of bounded size.

An expression is a scalar, or `[kind, ...]`. The kind is an operator, a function as `len()`, a method as `.get`, or:

    name (a dotted name of the module)   $ (a variable)           ? (anything else)
    list, tuple, set                     colours (their number)   dict (pairs, or one item to unpack)
    same (a value, and its keys)         item, slice              compare (operands with signs between them)
    either (a test and two values)       each (a value, a name and the items)     it (the item of that name)
"""

from __future__ import annotations

import operator
from collections import abc
from typing import Any, Callable

from mmlint.catalog.constants import UNKNOWN
from mmlint.catalog.outline import Expression

Lookup = Callable[[str], Any]

PYTHON_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (len, list, tuple, set, sorted, range, min, max, sum, abs, all, any, int, float)
}
METHODS: dict[str, type] = {
    **dict.fromkeys(("lower", "upper", "startswith", "endswith"), str),
    **dict.fromkeys(("keys", "values", "get"), dict),
    "issubset": set,
}
TYPE_TESTS: dict[str, Any] = {"isinstance": None, "is_seq_of": abc.Sequence, "is_list_of": list, "is_tuple_of": tuple}
"""With the container that each of mmcv's and mmengine's helpers asks for."""

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.xor,
}
_ORDERINGS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONTAINERS: Any = (list, tuple, dict, type({}.values()))
_MOST_WORK = 200_000
_WORK_OF_AN_OPERATION = 10
_WIDEST_INTEGER = 256


class NotKnownError(Exception):
    """The value cannot be told."""


class TooMuchWorkError(Exception):
    """The source does more than its value is worth."""


class Evaluator:
    """No value is ever changed. What a container holds may be `UNKNOWN`."""

    def __init__(self, lookup: Lookup, origin: Callable[[str], str | None], variable: Lookup | None = None) -> None:
        """For a name of the module, `lookup` gives its value and `origin` the module that it comes from."""
        self._lookup, self._origin, self._variable = lookup, origin, variable
        self._work = 0
        self._items: dict[str, Any] = {}

    def value(self, expression: Expression) -> Any:
        """Raises NotKnownError, or what Python would."""
        if type(expression) is not list:
            return expression
        if (kind := expression[0]) == "$":
            value = self._variable(expression[1]) if self._variable else UNKNOWN
        else:
            self.spend(_WORK_OF_AN_OPERATION + len(expression))
            value = self._lookup(expression[1]) if kind == "name" else self._compute(kind, expression[1:])
        if value is UNKNOWN or (type(value) is int and value.bit_length() > _WIDEST_INTEGER):
            raise NotKnownError
        return value

    def peek(self, expression: Expression) -> Any:
        try:
            return self.value(expression)
        except (NotKnownError, TooMuchWorkError, *PYTHON_ERRORS):
            return UNKNOWN

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise TooMuchWorkError

    def test_type(self, function: str, operands: list[Expression]) -> Any:
        return UNKNOWN

    def _compute(self, kind: str, operands: list[Expression]) -> Any:
        if kind in ("compare", "dict"):
            return self._compare(operands) if kind == "compare" else self._dict(operands)
        if kind[:-2] in TYPE_TESTS:
            return self.test_type(kind[:-2], operands)
        if kind in ("each", "it"):
            return self._each(*operands) if kind == "each" else self._items[operands[0]]
        if kind in ("and", "or"):
            for operand in operands[:-1]:
                if bool(value := self.value(operand)) == (kind == "or"):
                    return value
            return self.value(operands[-1])
        if kind == "either":
            return self.value(operands[1] if self.value(operands[0]) else operands[2])
        if kind == "same":
            return dict.fromkeys(operands[1:], self.peek(operands[0]))
        return self._apply(kind, [self.value(operand) for operand in operands])

    def _each(self, result: Expression, name: str, source: Expression) -> Any:
        """A result that raises is unknown, since `all` and `any` may stop before it."""
        items, outer, results = self.value(source), self._items, []
        if not isinstance(items, (list, tuple, range)):
            return UNKNOWN
        for item in items:
            self.spend(1)
            self._items = {**outer, name: item}
            results.append(self.peek(result))
        self._items = outer
        return UNKNOWN if any(entry is UNKNOWN for entry in results) else results

    def _apply(self, kind: str, values: list[Any]) -> Any:
        if kind in ("list", "tuple", "set"):
            return FUNCTIONS[kind](self._whole(values) if kind == "set" else values)
        if kind == "colours":
            return [UNKNOWN] * values[0]
        if kind == "not":
            return not values[0]
        if kind in ("item", "slice"):
            return values[0][self._whole(values[1]) if kind == "item" else slice(*values[1:])]
        if kind in _ARITHMETIC:
            return self._calculate(kind, *values)
        if kind[0] == "." and isinstance(values[0], METHODS[kind[1:]]):
            return getattr(values[0], kind[1:])(*map(self._whole, values[1:]))
        if kind.endswith("()") and kind[:-2] in FUNCTIONS and self._origin(kind[:-2]) is None:
            return self._function(kind[:-2], values)
        return UNKNOWN

    def _calculate(self, sign: str, left: Any, right: Any) -> Any:
        # A ConfigDict has operators of its own, and formatting can fill any amount of memory.
        if isinstance(left, dict) or isinstance(right, dict) or (sign == "%" and isinstance(left, str)):
            return UNKNOWN
        for sequence, other in ((left, right), (right, left)):
            if isinstance(sequence, abc.Sized):
                self.spend(len(sequence) * (max(other, 0) if sign == "*" and isinstance(other, int) else 1))
        return _ARITHMETIC[sign](left, right)

    def _function(self, name: str, arguments: list[Any]) -> Any:
        for argument in arguments:
            if name in ("list", "tuple") and isinstance(argument, set):
                return UNKNOWN  # the order changes from run to run
            self.spend(len(argument) if isinstance(argument, abc.Sized) and name != "len" else 0)
            if name not in ("list", "tuple", "len") and not isinstance(argument, dict):
                self._whole(argument)
        result = FUNCTIONS[name](*arguments)
        self.spend(len(result[: _MOST_WORK + 1]) if name == "range" else 0)
        return result

    def _compare(self, operands: list[Expression]) -> bool:
        left = self.value(operands[0])
        for sign, operand in zip(operands[1::2], operands[2::2]):
            # A config's float is no module's sentinel, such as torch's `required`.
            is_sentinel = sign.startswith("is") and isinstance(left, float) and self.peek(operand) is UNKNOWN
            right = None if is_sentinel and operand[0] == "name" else self.value(operand)
            if not self._holds(left, sign, right):
                return False
            left = right
        return True

    def _holds(self, left: Any, sign: str, right: Any) -> bool:
        if sign in _ORDERINGS:
            return bool(_ORDERINGS[sign](self._whole(left), self._whole(right)))
        if sign in ("in", "not in"):
            return (self._whole(left) in (right if isinstance(right, dict) else self._whole(right))) == (sign == "in")
        if right is not None and not isinstance(right, bool):
            raise NotKnownError
        return (left is right) == (sign == "is")

    def _dict(self, pairs: list[Expression]) -> Any:
        result: dict[Any, Any] = {}
        for pair in pairs:
            first = self.value(pair[0])
            if len(pair) == 2:
                result[self._whole(first)] = self.peek(pair[1])
            elif isinstance(first, dict):
                result.update(first)
            else:
                return UNKNOWN
        return result

    def _whole(self, value: Any) -> Any:
        """The value, if it is known throughout."""
        if value is UNKNOWN:
            raise NotKnownError
        if isinstance(value, _CONTAINERS):
            self.spend(len(value))
            for part in value.values() if isinstance(value, dict) else value:
                self._whole(part)
        return value
