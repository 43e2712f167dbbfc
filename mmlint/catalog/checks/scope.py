"""The variables of one running method, and the values of terms among them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from mmlint.catalog.checks import operations
from mmlint.catalog.checks.instance import Instance, Traced, global_value, type_named
from mmlint.catalog.checks.logic import Term, variables_in
from mmlint.catalog.checks.operations import NotKnownError
from mmlint.catalog.constants import UNKNOWN

if TYPE_CHECKING:
    from mmlint.catalog.classes import ClassInfo

PYTHON_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError)
_DISPLAYS = {"list": list, "tuple": tuple}
_NOT_TRACED = Traced(UNKNOWN)


class Keywords(NamedTuple):
    given: dict[str, Traced]
    open: bool
    """There may be others."""


class Scope:
    def __init__(self, instance: Instance, owner: ClassInfo) -> None:
        self.instance = instance
        self.owner = owner
        self.heap = instance.heap
        self.locals: dict[str, Traced] = {}
        self.kwargs = Keywords({}, open=True)
        self.sources: frozenset[str] = frozenset()
        """The constructor's arguments that have gone into the latest value."""

    def load(self, variable: str) -> Traced:
        return self.instance.get(variable) if variable[0] == "." else self.locals.get(variable, _NOT_TRACED)

    def store(self, target: Term, traced: Traced) -> None:
        if isinstance(target, list):
            self._unpack(target[1:], traced)
        elif target[0] == ".":
            self.instance.set(target, traced)
        else:
            self.locals[target] = traced

    def give_up_on(self, term: Term) -> Traced:
        """An unknown value, through which everything that it is made from may be changed."""
        loaded = [self.load(variable) for variable in variables_in(term)]
        for traced in loaded:
            self.heap.spoil(traced.value)
        return Traced(UNKNOWN, frozenset().union(*(traced.sources for traced in loaded)))

    def truth(self, term: Term) -> bool:
        return bool(self.heap.outer(self.value(term)))

    def value(self, term: Term) -> Any:
        """Raises NotKnownError or gives UNKNOWN, or raises what Python would."""
        if isinstance(term, str):
            value, sources = self.load(term)
            self.sources |= sources
            return value
        if not isinstance(term, list):
            return term
        self.heap.spend()
        kind, *operands = term
        if kind == "text":
            return operands[0]
        if kind == "global":
            return UNKNOWN if operands[0] in self.instance.volatile else global_value(self.owner, operands[0])
        if special := _SPECIAL_FORMS.get(kind):
            return special(self, kind, operands)
        return self._apply(kind, [self.value(operand) for operand in operands])

    def _apply(self, kind: str, values: list[Any]) -> Any:
        heap = self.heap
        if kind in _DISPLAYS:
            return _DISPLAYS[kind](values)
        if kind == "set":
            return set(heap.whole(values))
        if kind == "item":
            return heap.outer(values[0])[heap.whole(values[1])]
        if kind == "slice":
            return heap.ordered(values[0])[heap.whole(values[1]) : heap.whole(values[2])]
        if kind in operations.OPERATORS:
            return operations.calculate(heap, kind, *values)
        if kind[0] == ".":
            return operations.call_method(heap, kind[1:], values[0], values[1:])
        if kind.endswith("()") and self.owner.origin(kind[:-2]) is None:
            return operations.call_function(heap, kind[:-2], values)
        raise NotKnownError

    def _logical(self, kind: str, operands: list[Term]) -> Any:
        if kind == "not":
            return not self.truth(operands[0])
        if kind == "either":
            return self.value(operands[1] if self.truth(operands[0]) else operands[2])
        for operand in operands[:-1]:
            value = self.heap.outer(self.value(operand))
            if bool(value) == (kind == "or"):
                return value
        return self.value(operands[-1])

    def _comparison(self, _: str, operands: list[Term]) -> bool:
        left = self.value(operands[0])
        for symbol, term in operands[1:]:
            right = self.value(term)
            if symbol in ("is", "is not") and isinstance(left, float) and _is_global(term) and right is UNKNOWN:
                right = None  # a config's float is no module's sentinel, such as torch's `required`
            if not operations.compare(self.heap, symbol, left, right):
                return False
            left = right
        return True

    def _type_test(self, kind: str, operands: list[Term]) -> bool:
        test, value = kind[:-2], self.value(operands[0])
        origin = self.owner.origin(test)
        if origin is not None and not origin.startswith(("mmcv", "mmengine")):
            raise NotKnownError
        kinds = [type_named(self.owner, name, value) for name in operands[1][1:]]
        return operations.is_instance(self.heap, test, value, kinds)

    def _comprehension(self, _: str, operands: list[Term]) -> list[Any]:
        element, target, source = operands
        items, outside, results = iter(self.heap.ordered(self.value(source))), self.locals, []
        self.locals = dict(outside)
        try:
            for item in items:
                self.store(target, Traced(item))
                results.append(self.value(element))
        except PYTHON_ERRORS as error:
            raise NotKnownError from error  # `all` and `any` may stop before this item
        finally:
            self.locals = outside
        return results

    def _unpack(self, targets: list[Term], traced: Traced) -> None:
        try:
            items = self.heap.ordered(traced.value)
        except NotKnownError:
            items = None
        if not isinstance(items, (list, tuple)) or len(items) != len(targets):
            self.heap.spoil(traced.value)
            items = [UNKNOWN] * len(targets)
        for target, item in zip(targets, items):
            self.store(target, Traced(item, traced.sources))


def _is_global(term: Term) -> bool:
    return isinstance(term, list) and term[0] == "global"


_SPECIAL_FORMS = {
    **dict.fromkeys(("and", "or", "not", "either"), Scope._logical),
    **dict.fromkeys((f"{test}()" for test in operations.TYPE_TESTS), Scope._type_test),
    "compare": Scope._comparison,
    "each": Scope._comprehension,
}
