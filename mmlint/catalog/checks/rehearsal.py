"""Plays the steps of a constructor, and of what it calls, until a check is certain to fail.

A step that is skipped might raise in the real run. That changes nothing: the run fails then as well.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Sequence

from mmlint.catalog.checks.instance import Instance, Traced, global_value, is_torch_module
from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, ITEMS, OWN_ARGS, OWN_METHOD, Step, Term
from mmlint.catalog.checks.operations import NotKnownError
from mmlint.catalog.checks.rejection import Branch, Rejection, broken_requirement, failed_operation, reached_raise
from mmlint.catalog.checks.scope import PYTHON_ERRORS, Keywords, Scope
from mmlint.catalog.constants import UNKNOWN, evaluate
from mmlint.catalog.outline import Constructor

if TYPE_CHECKING:
    from mmlint.catalog.classes import ClassInfo

_DEEPEST_CALL = 16


class EndedError(Exception):
    """The constructor raises; without a rejection, for a reason that is not a check."""

    def __init__(self, rejection: Rejection | None = None) -> None:
        self.rejection = rejection


class Rehearsal:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.decisive: set[str] = set()
        """The arguments on which the course so far depends."""
        self._depth = 0

    def call(self, classes: Sequence[ClassInfo], method: str, positional: list[Traced], keywords: Keywords) -> Traced:
        """Call the method of the first class that has it."""
        owner = next((info for info in classes if _may_define(info, method)), None)
        if method == "__init__" and (owner is None or is_torch_module(owner)):
            return Traced(None)
        parameters = _parameters(owner, method) if owner else None
        if owner is None or parameters is None or self._depth > _DEEPEST_CALL:
            return self.skip(method, [*positional, *keywords.given.values()])
        frame = _Frame(self, owner)
        frame.bind(parameters, positional, keywords)
        self._depth += 1
        frame.run(owner.logic.steps[method])
        self._depth -= 1
        return frame.result

    def skip(self, method: str, arguments: list[Traced]) -> Traced:
        for argument in arguments:
            self.instance.heap.spoil(argument.value)
        self.instance.forget(ANY_ATTRIBUTE if method == "__init__" else OWN_METHOD)
        return Traced(UNKNOWN)


def _may_define(info: ClassInfo, method: str) -> bool:
    return info.definition is None or method in info.methods or method in info.definition.attributes


def _parameters(owner: ClassInfo, method: str) -> Constructor | None:
    if owner.definition is None or method in owner.definition.attributes or method not in owner.logic.steps:
        return None
    return owner.definition.constructor if method == "__init__" else owner.logic.helpers[method]


class _Frame(Scope):
    """Steps that may or may not run are played in doubt: they check nothing, and all that they assign is unknown."""

    def __init__(self, rehearsal: Rehearsal, owner: ClassInfo) -> None:
        super().__init__(rehearsal.instance, owner)
        self.result = Traced(None)
        self._rehearsal = rehearsal
        self._branches: list[Branch] = []
        self._doubts = 0
        self._returned = False
        self._has_args = False

    def bind(self, parameters: Constructor, positional: list[Traced], keywords: Keywords) -> None:
        rest = dict(keywords.given)
        renamed = not rest.keys().isdisjoint(parameters.taken)
        self.locals.update(zip(parameters.positional, positional))
        extra = positional[len(parameters.positional) :]
        for traced in extra:
            self.heap.spoil(traced.value)
        self._has_args = bool(extra)
        for name in (*parameters.positional[len(positional) :], *parameters.keyword_only):
            if name in rest:
                self.locals[name] = rest.pop(name)
            elif keywords.open or renamed:
                self.locals[name] = Traced(UNKNOWN)
            elif name in parameters.defaults:
                default = evaluate(parameters.defaults[name], lambda used: global_value(self.owner, used))
                self.locals[name] = Traced(default, frozenset((name,)))
            else:
                raise EndedError
        if not parameters.has_kwargs and rest.keys() - parameters.taken.keys():
            raise EndedError
        self._keep_kwargs(parameters, Keywords(rest, keywords.open))

    def _keep_kwargs(self, parameters: Constructor, rest: Keywords) -> None:
        if parameters.transparent:
            for name in rest.given.keys() & {*parameters.read, *parameters.taken, *parameters.supplied}:
                self.heap.spoil(rest.given[name].value)
            given = {name: traced for name, traced in rest.given.items() if name not in parameters.taken}
            given.update(dict.fromkeys(parameters.supplied, Traced(UNKNOWN)))
            self.kwargs = Keywords(given, rest.open or not rest.given.keys().isdisjoint(parameters.taken))
            self.locals["**"] = Traced([traced.value for traced in given.values()])
        else:
            self.heap.spoil([traced.value for traced in rest.given.values()])

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            if self._returned:
                return
            self.heap.spend()
            _STEPS[step[0]](self, *step[1:])

    def _traced(self, term: Term) -> Traced:
        if self._doubts:
            return self.give_up_on(term)
        try:
            return Traced(self._attempt(self.value, term), self.sources)
        except NotKnownError:
            return self.give_up_on(term)

    def _decide(self, term: Term, question: Callable[[Term], Any]) -> Any:
        """None if the answer is not known."""
        if self._doubts:
            return None
        try:
            return self._attempt(question, term)
        except NotKnownError:
            return None
        finally:
            self._rehearsal.decisive |= self.sources

    def _attempt(self, question: Callable[[Term], Any], term: Term) -> Any:
        self.sources = frozenset()
        try:
            return question(term)
        except PYTHON_ERRORS as error:
            raise EndedError(failed_operation(self, term, error, self._branches)) from error
        finally:
            if isinstance(term, list):  # with other values it might have raised
                self._rehearsal.decisive |= self.sources

    def _assert(self, test: Term) -> None:
        if self._decide(test, self.truth) is False:
            raise EndedError(broken_requirement(self, test, self._branches))

    def _raise(self, exception: str) -> None:
        if not self._doubts:
            raise EndedError(reached_raise(self, exception, self._branches))

    def _return(self, term: Term) -> None:
        self.result = self._traced(term)
        if self._doubts:
            self._doubts += 1  # for the rest of the method
        else:
            self._returned = True

    def _assign(self, target: Term, term: Term) -> None:
        self._put(target, self._traced(term))

    def _put(self, target: Term, traced: Traced) -> None:
        if self._doubts:
            self.give_up_on(target)  # it may still hold its old value
        self.store(target, traced)

    def _keep(self, *names: str) -> None:
        for name in names:
            self._put(f".{name}", self.give_up_on(name) if self._doubts else self.load(name))

    def _forget(self, rebound: list[str], changed: list[str]) -> None:
        for variable in changed:
            name, items, _ = variable.partition(ITEMS)
            self.heap.spoil(self.load(name).value, itself=not items)
        for variable in rebound:
            self.heap.spoil(self.load(variable).value)  # it may still hold its old value
            if variable[0] == ".":
                self.instance.forget(variable)
            else:
                self.locals.pop(variable, None)

    def _if(self, test: Term, then: list[Step], otherwise: list[Step]) -> None:
        holds = self._decide(test, self.truth)
        if holds is None:
            self._run_in_doubt([*then, *otherwise])
            return
        self._branches.append(Branch(test, holds, self.sources))
        self.run(then if holds else otherwise)
        self._branches.pop()

    def _for(self, target: Term, source: Term, body: list[Step]) -> None:
        sequence = self._decide(source, self._iterable)
        sources = self.sources
        for item in sequence or ():
            self._put(target, Traced(item, sources))
            self.run(body)
            if self._returned or self._doubts or self._may_have_changed(sequence):
                sequence = None
                break
        if sequence is None:
            self._run_in_doubt([["=", target, source], *body])

    def _iterable(self, source: Term) -> Any:
        value = self.heap.ordered(self.value(source))
        iter(value)
        return value

    def _may_have_changed(self, sequence: Any) -> bool:
        try:
            self.heap.outer(sequence)
        except NotKnownError:
            return True
        return False

    def _run_in_doubt(self, steps: list[Step]) -> None:
        self._doubts += 1
        self.run(steps)
        self._doubts -= 1

    def _call(
        self, target: Term, receiver: str, base: str | None, method: str, terms: list[Term], named: dict[str, Term]
    ) -> None:
        positional = [self._traced(term) for term in terms if term != OWN_ARGS]
        passed = self.kwargs if "**" in named else Keywords({}, open=False)
        given = {**passed.given, **{name: self._traced(term) for name, term in named.items() if name.isidentifier()}}
        classes = self._receivers(receiver, base)
        if self._doubts or classes is None or (self._has_args and OWN_ARGS in terms):
            result = self._rehearsal.skip(method, [*positional, *given.values()])
        else:
            result = self._rehearsal.call(classes, method, positional, Keywords(given, passed.open or "?" in named))
        if target:
            self._put(target, result)

    def _receivers(self, receiver: str, base: str | None) -> Sequence[ClassInfo] | None:
        mro = self.instance.info.mro
        named = self.owner.named(base) if base else self.owner
        if receiver == "super":
            return mro[mro.index(named) + 1 :] if named in mro else None
        return mro if receiver == "self" else named.mro


_STEPS: dict[str, Callable[..., None]] = {
    "assert": _Frame._assert,
    "raise": _Frame._raise,
    "return": _Frame._return,
    "forget": _Frame._forget,
    "=": _Frame._assign,
    "keep": _Frame._keep,
    "if": _Frame._if,
    "for": _Frame._for,
    "call": _Frame._call,
}
