"""The keywords that a class accepts, found by following `**kwargs` up through its constructors."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from mmlint.catalog.ancestor import Ancestor, following, is_torch_module
from mmlint.catalog.constants import UNKNOWN, Constant
from mmlint.catalog.evaluation import Lookup
from mmlint.catalog.outline import COMPUTED, Constructor, Expression, ParentCall
from mmlint.records import NamedTuple


class Parameter(NamedTuple):
    required: bool
    """Leaving it out is certain to raise, unless the framework passes it itself."""
    default: Constant | None
    owner: str
    forced: bool = False
    """The class replaces or changes what a config gives; `default` is then what holds, if it is known."""


class Signature(NamedTuple):
    parameters: Mapping[str, Parameter]
    closed: bool
    """Any other keyword is certain to raise TypeError."""
    fixed: Mapping[str, Constant]
    """What the class itself passes to its parents. Repeating one in a config is a TypeError."""
    required: Sequence[str]


def trace_signature(start: Ancestor) -> Signature:
    trace = _Trace(start)
    closed = trace.run()
    parameters = {**trace.parameters, **trace.only_read()}
    return Signature(parameters, closed, trace.fixed, [name for name in parameters if parameters[name].required])


def class_attributes(start: Ancestor) -> Lookup:
    """Values for the `self.name`s in a constructor, where no own method gives the object an attribute of that name."""

    def value(variable: str) -> Any:
        constant = start.attribute(variable[1:]) if variable[0] == "." else None
        if constant is None:
            return UNKNOWN
        own = [(ancestor, ancestor.members or {}) for ancestor in start.mro if not ancestor.stock]
        methods = (members.get(f"{ancestor.name}.{name}") for ancestor, members in own for name in ancestor.methods)
        assigned = {step.attribute for member in methods if member for step in member.assignments}
        return UNKNOWN if variable[1:] in assigned else constant.value

    return value


class _Trace:
    """Plays a call that has only keywords, as a registry makes it, one constructor at a time."""

    def __init__(self, start: Ancestor) -> None:
        self._mro = start.mro
        self._variables = class_attributes(start)
        self.parameters: dict[str, Parameter] = {}
        self.fixed: dict[str, Constant] = {}
        self._read: dict[str, Parameter] = {}
        self._positional: list[Constant] = []
        self._certain = all(ancestor.definition.plain for ancestor in start.mro if ancestor.definition)

    def only_read(self) -> dict[str, Parameter]:
        return {name: entry for name, entry in self._read.items() if name not in {*self.parameters, *self.fixed}}

    def run(self) -> bool:
        """Whether an unknown keyword is certain to be rejected."""
        candidates: Sequence[Ancestor] | None = self._mro
        visited = set()
        while owner := next(filter(_may_construct, candidates or ()), None):
            if is_torch_module(owner):
                break  # torch 2 takes **kwargs only to raise TypeError itself
            constructor = owner.definition.constructor if owner.definition else None
            if constructor is None or owner in visited:
                return False
            visited.add(owner)
            self._certain &= constructor.transparent
            self._bind(owner, constructor)
            call = constructor.parent
            if call and (call.passes_kwargs or not constructor.has_kwargs):
                self._fix_keywords(owner, call, constructor.line)
            if not constructor.has_kwargs:
                break
            if call is None or not call.passes_kwargs:
                return False
            self._certain &= call.certain
            self._pass_positional(owner, call, constructor.line)
            candidates = following(self._mro, owner, call.base, call.through_super)
            if candidates is None:
                return False
        return self._certain

    def _constant(self, owner: Ancestor, expression: Expression, line: int) -> Constant:
        return owner.constant(expression, line, self._variables)

    def _bind(self, owner: Ancestor, constructor: Constructor) -> None:
        filled = dict(zip(constructor.positional, self._positional))
        self._positional = self._positional[len(filled) :]
        for name in (*constructor.positional, *constructor.keyword_only):
            if name in self.parameters or name in self.fixed:
                continue
            if name in filled and self._certain:
                self.fixed[name] = filled[name]
            elif name in filled or name in constructor.defaults:
                default = COMPUTED if name in filled else constructor.defaults[name]
                self.parameters[name] = Parameter(False, self._constant(owner, default, constructor.line), owner.name)
            else:
                self.parameters[name] = Parameter(self._certain, None, owner.name)
        for name in constructor.overwritten:
            if name not in self.fixed:
                value = self._constant(owner, constructor.supplied.get(name, COMPUTED), constructor.line)
                self.parameters.setdefault(name, Parameter(False, value, owner.name, forced=True))
        for name, default in (*constructor.taken.items(), *constructor.supplied.items()):
            if name not in self.fixed:
                self.parameters.setdefault(
                    name, Parameter(False, self._constant(owner, default, constructor.line), owner.name)
                )
        for name in constructor.read:
            self._read.setdefault(name, Parameter(False, None, owner.name))

    def _fix_keywords(self, owner: Ancestor, call: ParentCall, line: int) -> None:
        for name, expression in call.keywords.items():
            if name in self.parameters or name in self.fixed:
                continue
            if self._certain and call.certain:
                self.fixed[name] = self._constant(owner, expression, line)
            elif call.passes_kwargs:
                self.parameters[name] = Parameter(False, self._constant(owner, COMPUTED, line), owner.name)

    def _pass_positional(self, owner: Ancestor, call: ParentCall, line: int) -> None:
        own_args, self._positional = self._positional, []
        for expression in call.positional:
            self._positional += own_args if expression == ["*"] else [self._constant(owner, expression, line)]


def _may_construct(candidate: Ancestor) -> bool:
    definition = candidate.definition
    return definition is None or not definition.is_class or definition.constructor is not None
