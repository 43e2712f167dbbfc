"""Follows the steps of a constructor, and of what it calls, until a check is certain to fail.

A step that is skipped might raise in the real run. That changes nothing: the run fails then as well.
"""

from __future__ import annotations

import functools
from typing import Any, Sequence

from mmlint.catalog.ancestor import Ancestor, definers, following, is_torch_module
from mmlint.catalog.checks.instance import NOT_TRACED, Instance, Traced, global_value, is_instance
from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, OWN_METHOD, Step, load_logic, variables_in
from mmlint.catalog.checks.rejection import Branch, Rejection, Wording
from mmlint.catalog.constants import UNKNOWN
from mmlint.catalog.evaluation import PYTHON_ERRORS, TYPE_TESTS, Evaluator, NotKnownError
from mmlint.catalog.outline import Constructor, Expression
from mmlint.records import NamedTuple

_DEEPEST_CALL = 16


class EndedError(Exception):
    """The constructor raises; without a rejection, for a reason that is not a check, or it cannot be followed."""

    def __init__(self, rejection: Rejection | None = None) -> None:
        self.rejection = rejection


class Keywords(NamedTuple):
    given: dict[str, Traced]
    open: bool
    """There may be others."""


_ANY_KEYWORDS = Keywords({}, open=True)


@functools.lru_cache(maxsize=4096, typed=True)
def _usual(name: str, default: object) -> Traced:
    return Traced(default, frozenset((name,)))


def _until_last_check(steps: list[Step]) -> list[Step]:
    end = len(steps)
    while end and steps[end - 1][0] in ("forget", "keep"):
        end -= 1
    return steps[:end]


class _Frame:
    def __init__(self, owner: Ancestor) -> None:
        self.owner = owner
        self.locals: dict[str, Traced] = {}
        self.kwargs = _ANY_KEYWORDS
        self.branches: list[Branch] = []
        self.returned = False


class Construction(Evaluator):
    def __init__(self, instance: Instance, decisive: set[str]) -> None:
        """`decisive` gets the arguments on which the outcome depends."""
        super().__init__(self._global, lambda name: self._frame.owner.origin(name), self._read)
        self._instance, self._decisive = instance, decisive
        self._frame = _Frame(instance.info)
        self._depth = 0
        self._sources: frozenset[str] = frozenset()

    def call(self, classes: Sequence[Ancestor], method: str, positional: list[Traced], keywords: Keywords) -> bool:
        """Call the method of the first class that has it. False if it cannot be followed."""
        owner = next(definers(classes, method), None)
        if owner is None or is_torch_module(owner):
            return method == "__init__"
        if owner.definition is None or method in owner.definition.attributes:
            return False
        logic = load_logic(owner.definition.logic)
        parameters = owner.definition.constructor if method == "__init__" else logic.helpers.get(method)
        if not parameters or method not in logic.steps or len(positional) > len(parameters.positional):
            return False
        if self._depth > _DEEPEST_CALL:
            raise EndedError
        caller, self._frame, self._depth = self._frame, _Frame(owner), self._depth + 1
        self._bind(parameters, positional, keywords)
        self._run(logic.steps[method] if self._depth > 1 else _until_last_check(logic.steps[method]))
        self._frame, self._depth = caller, self._depth - 1
        return True

    def _read(self, name: str) -> Any:
        value, sources = self._load(name)
        self._sources |= sources
        return UNKNOWN if self._instance.is_spoiled(value) else value

    def test_type(self, function: str, operands: list[Expression]) -> Any:
        owner, container, value = self._frame.owner, TYPE_TESTS[function], self.value(operands[0])
        if not (owner.origin(function) or "mmcv").startswith(("mmcv", "mmengine")):
            return UNKNOWN
        if container and not isinstance(value, container):
            return False
        answers = [is_instance(owner, item, operands[1]) for item in (value if container else [value])]
        return UNKNOWN if UNKNOWN in answers else all(answers)

    def _global(self, name: str) -> Any:
        value = UNKNOWN if name in self._instance.volatile else global_value(self._frame.owner, name)
        return UNKNOWN if self._instance.is_spoiled(value) else value

    def _bind(self, parameters: Constructor, positional: list[Traced], keywords: Keywords) -> None:
        names, rest = self._frame.locals, dict(keywords.given)
        is_open = keywords.open or not rest.keys().isdisjoint(parameters.taken)  # it may be renamed
        names.update(zip(parameters.positional, positional))
        for name in (*parameters.positional[len(positional) :], *parameters.keyword_only):
            if name in rest:
                names[name] = rest.pop(name)
            elif not is_open:
                if name not in parameters.defaults:
                    raise EndedError
                default = parameters.defaults[name]
                names[name] = (
                    Traced(self.peek(default), frozenset((name,))) if type(default) is list else _usual(name, default)
                )
        if not (rest or parameters.has_kwargs):
            return
        if not parameters.has_kwargs and rest.keys() - parameters.taken.keys():
            raise EndedError
        names["**"] = Traced(tuple([traced.value for traced in rest.values()]))
        if parameters.transparent and parameters.has_kwargs:
            given = {name: traced for name, traced in rest.items() if name not in parameters.taken}
            self._frame.kwargs = Keywords({**given, **dict.fromkeys(parameters.supplied, NOT_TRACED)}, is_open)
        else:
            self._forget([], ["**"])

    def _load(self, variable: str) -> Traced:
        return self._instance.get(variable) if variable[0] == "." else self._frame.locals.get(variable, NOT_TRACED)

    def _store(self, target: str, traced: Traced) -> None:
        if target[0] == ".":
            self._instance.set(target, traced)
        else:
            self._frame.locals[target] = traced

    def _evaluated(self, expression: Expression) -> Traced:
        self._sources = frozenset()
        try:
            return Traced(self.value(expression), self._sources)
        except NotKnownError:
            return Traced(UNKNOWN, self._sources)
        except PYTHON_ERRORS as error:
            raise EndedError(self._wording().failed_operation(expression, self._sources, error)) from error
        finally:
            self._decisive |= self._sources

    def _passed(self, expression: Expression) -> Traced:
        """A value that gets another name."""
        if isinstance(expression, list) and expression[0] == "$":
            return self._load(expression[1])
        traced = self._evaluated(expression)
        if traced.value is UNKNOWN or isinstance(traced.value, dict):  # it may hide what it is made from
            self._forget([], list(variables_in(expression)))
        return traced

    def _wording(self) -> Wording:
        def fixed_value(expression: Expression) -> Any:
            is_fixed = not any(self._load(variable).sources for variable in variables_in(expression))
            return self.peek(expression) if is_fixed else UNKNOWN

        return Wording(self._frame.owner.name, self._frame.branches, self.peek, fixed_value)

    def _run(self, steps: list[Step]) -> None:
        self.spend(len(steps))
        for kind, *operands in steps:
            if not self._frame.returned:
                _STEPS[kind](self, *operands)

    def _assert(self, test: Expression) -> None:
        holds, sources = self._evaluated(test)
        if not holds:
            raise EndedError(self._wording().unmet(test, sources, "AssertionError"))

    def _raise(self, exception: str) -> None:
        raise EndedError(self._wording().reached_raise(exception))

    def _return(self) -> None:
        self._frame.returned = True

    def _give_up(self) -> None:
        raise EndedError

    def _assign(self, target: str, expression: Expression) -> None:
        self._store(target, self._passed(expression))

    def _keep(self, *names: str) -> None:
        for name in names:
            self._instance.set(f".{name}", self._load(name))

    def _forget(self, rebound: list[str], changed: list[str]) -> None:
        for variable in changed + rebound:  # what is perhaps rebound may still hold its old value
            if (traced := self._load(variable)) is not NOT_TRACED:
                self._instance.spoil(traced.value)
        for variable in rebound:
            self._store(variable, NOT_TRACED)

    def _if(self, test: Expression, then: list[Step], otherwise: list[Step], instead: list[Step]) -> None:
        holds, sources = self._evaluated(test)
        self._frame.branches.append(Branch(test, bool(holds), sources))
        self._run(instead if holds is UNKNOWN else then if holds else otherwise)
        self._frame.branches.pop()

    def _for(self, target: str, source: Expression, body: list[Step], instead: list[Step]) -> None:
        items, sources = self._evaluated(source)
        if items is UNKNOWN or isinstance(items, set):
            self._run(instead)
            return
        if not hasattr(items, "__iter__"):
            error = TypeError(f"'{type(items).__name__}' object is not iterable")
            raise EndedError(self._wording().failed_operation(source, sources, error))
        for item in items:
            self._store(target, Traced(item, sources))
            self._run(body)
            if self._instance.is_spoiled(items) or self.peek(source) is UNKNOWN:  # the body may have changed it
                self._run(instead)
                return

    def _call(self, base: str | None, is_super: bool, method: str, given: list[Any], named: dict[str, Any]) -> None:
        positional = [self._passed(expression) for expression in given]
        passed, is_open = self._frame.kwargs if "**" in named else ({}, False)
        keywords = Keywords(dict(passed), is_open or "?" in named)
        for name, expression in named.items():
            traced = self._passed(expression)
            if name.isidentifier():
                keywords.given[name] = traced
        classes = following(self._instance.info.mro, self._frame.owner, base, is_super)
        if classes is None or not self.call(classes, method, positional, keywords):
            for traced in (*positional, *keywords.given.values()):
                self._instance.spoil(traced.value)
            self._store(ANY_ATTRIBUTE if method == "__init__" else OWN_METHOD, NOT_TRACED)


_STEPS = {
    kind: getattr(Construction, f"_{kind}")
    for kind in ("assert", "raise", "return", "give_up", "assign", "keep", "forget", "if", "for", "call")
}
