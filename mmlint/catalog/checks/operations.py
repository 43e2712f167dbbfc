"""Python's own operations, on plain values of bounded size."""

from __future__ import annotations

import numbers
import operator
from collections import abc
from typing import Any, Callable, Iterable, Iterator

from mmlint.catalog.constants import UNKNOWN

_LARGEST = 5000
_WIDEST_INTEGER = 256
_SCALARS = (type(None), bool, int, float, str)

OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.xor,
    "&": operator.and_,
    "|": operator.or_,
    "negative": operator.neg,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "len": len,
    "min": min,
    "max": max,
    "sum": sum,
    "abs": abs,
    "all": all,
    "any": any,
    "sorted": sorted,
    "list": list,
    "tuple": tuple,
    "set": set,
    "range": range,
    "int": int,
    "float": float,
    "bool": bool,
    "callable": callable,
    "zip": lambda *sequences: list(zip(*sequences)),
    "enumerate": lambda *given: list(enumerate(*given)),
}
METHODS: dict[str, type] = {
    **dict.fromkeys(("lower", "upper", "startswith", "endswith"), str),
    **dict.fromkeys(("keys", "values", "items", "get"), dict),
    **dict.fromkeys(("issubset", "issuperset"), set),
}
TYPE_TESTS: dict[str, Any] = {"isinstance": None, "is_seq_of": abc.Sequence, "is_list_of": list, "is_tuple_of": tuple}
"""With the container that each of mmcv's and mmengine's helpers asks for."""
BUILTIN_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (bool, int, float, str, list, tuple, dict, set)}
IMPORTED_TYPES: dict[str, Any] = {
    "Sequence": abc.Sequence,
    "Iterable": abc.Iterable,
    "Mapping": abc.Mapping,
    "List": list,
    "Tuple": tuple,
    "Dict": dict,
    "Number": numbers.Number,
    "Real": numbers.Real,
    "Integral": numbers.Integral,
    # No plain value is one of these.
    **dict.fromkeys(("Tensor", "ndarray", "Module", "Path", "Callable"), ()),
}


class NotKnownError(Exception):
    """The value cannot be told."""


class TooMuchWorkError(Exception):
    """The constructor does more than a check is worth."""


class Heap:
    """Tells which containers still hold what they were seen to hold. No value is ever changed."""

    def __init__(self) -> None:
        self._spoiled: dict[int, object] = {}
        self._work = 0

    def spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > 4 * _LARGEST:
            raise TooMuchWorkError

    def spoil(self, value: Any, itself: bool = True) -> None:
        """Code out of sight may change the value, or with `itself=False` what is in it."""
        if isinstance(value, _SCALARS) or value is UNKNOWN:
            return
        if itself and not isinstance(value, (tuple, range)):
            self._spoiled[id(value)] = value
        for part in self._parts(value):
            self.spoil(part)

    def outer(self, value: Any) -> Any:
        """The value, if its length and its keys are known."""
        if value is UNKNOWN or id(value) in self._spoiled:
            raise NotKnownError
        if isinstance(value, abc.MappingView) and self._spoiled:
            raise NotKnownError  # it follows a dict that may be among them
        return value

    def whole(self, value: Any) -> Any:
        """The value, if it is known throughout."""
        if isinstance(value, str):
            self.spend(len(value) // 100)
        elif not isinstance(value, _SCALARS):
            for part in self._parts(self.outer(value)):
                self.whole(part)
        return value

    def ordered(self, value: Any) -> Any:
        """The value, if going through it gives the same items in every run."""
        if isinstance(self.outer(value), set):
            raise NotKnownError
        self.spend(len(value) if isinstance(value, abc.Sized) else 1)
        return value

    def _parts(self, value: Any) -> Iterable[Any]:
        self.spend(len(value))
        return value.values() if isinstance(value, dict) else value


def calculate(heap: Heap, symbol: str, *operands: Any) -> Any:
    for operand in operands:
        heap.whole(operand)
    # A ConfigDict has operators of its own, and formatting can fill any amount of memory.
    if any(isinstance(operand, dict) for operand in operands) or (symbol == "%" and isinstance(operands[0], str)):
        raise NotKnownError
    if symbol == "*":
        for sequence, count in (operands, operands[::-1]):
            if isinstance(sequence, abc.Sized) and isinstance(count, int):
                heap.spend(max(len(sequence) * count, 0))
    return _bounded(OPERATORS[symbol](*operands))


def compare(heap: Heap, symbol: str, left: Any, right: Any) -> bool:
    if symbol in ("is", "is not"):
        if left is UNKNOWN or right is UNKNOWN or not (right is None or isinstance(right, bool)):
            raise NotKnownError
        return (left is right) == (symbol == "is")
    if symbol in ("in", "not in"):
        container = heap.outer(right) if isinstance(right, (dict, abc.KeysView)) else heap.whole(right)
        return (heap.whole(left) in container) == (symbol == "in")
    return bool(OPERATORS[symbol](heap.whole(left), heap.whole(right)))


def call_function(heap: Heap, name: str, arguments: list[Any]) -> Any:
    for argument in arguments:
        if name in ("list", "tuple", "zip", "enumerate"):
            heap.ordered(argument)
        elif name in ("len", "bool") or (name in ("set", "sorted") and isinstance(argument, (dict, abc.KeysView))):
            heap.outer(argument)
        else:
            heap.whole(argument)
    return _bounded(FUNCTIONS[name](*arguments))


def call_method(heap: Heap, name: str, owner: Any, arguments: list[Any]) -> Any:
    if not isinstance(heap.outer(owner), METHODS[name]):
        raise NotKnownError
    return getattr(owner, name)(*map(heap.whole, arguments))


def is_instance(heap: Heap, test: str, value: Any, kinds: list[Any]) -> bool:
    """A kind may be UNKNOWN."""
    container = TYPE_TESTS[test]
    if value is UNKNOWN:
        raise NotKnownError
    if container:
        return isinstance(value, container) and all(_each_is_instance(heap, value, kinds))
    if any(kind is not UNKNOWN and isinstance(value, kind) for kind in kinds):
        return True
    if UNKNOWN in kinds:
        raise NotKnownError
    return False


def _each_is_instance(heap: Heap, items: Any, kinds: list[Any]) -> Iterator[bool]:
    return (is_instance(heap, "isinstance", item, kinds) for item in heap.ordered(items))


def _bounded(value: Any) -> Any:
    if isinstance(value, int) and value.bit_length() > _WIDEST_INTEGER:
        raise NotKnownError
    if isinstance(value, (str, list, tuple, range)) and value[_LARGEST:]:
        raise NotKnownError
    return value
