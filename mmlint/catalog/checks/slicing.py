"""Keeps, of a class's methods, the statements that its constructor's checks depend on."""

from __future__ import annotations

import ast
from typing import Container, Iterator, Sequence

from mmlint.catalog.checks.effects import Effects, bound_name, variable_of
from mmlint.catalog.checks.logic import (
    ANY_ATTRIBUTE,
    ITEMS,
    NOT_UNDERSTOOD,
    OWN_ARGS,
    Logic,
    Step,
    Term,
    dump_logic,
    variables_in,
)
from mmlint.catalog.checks.terms import Terms, UnsupportedError
from mmlint.catalog.constructors import HARMLESS_DECORATORS, read_constructor
from mmlint.catalog.expressions import MUTATORS, dotted, last_name, statements_in

# A constructor of another class may call these, so they are kept even if their own class does not.
_SHARED_HELPERS = ("_init", "_check")
_UNFOLLOWED = (ast.Yield, ast.YieldFrom, ast.Nonlocal, ast.Global)
_MAYBE_RETURN = ["if", NOT_UNDERSTOOD, [["return", None]], []]


def slice_class(node: ast.ClassDef) -> tuple[bool, str]:
    """Whether the class has checks, and its `Logic` as text."""
    methods = {method.name: method for method in node.body if isinstance(method, ast.FunctionDef)}
    followed = _followed(methods)
    logic = Logic({}, {}, sorted({name for method in methods.values() for name in _volatile(method, node.name)}))
    for name, method in followed.items():
        steps = _Slicer(method, followed).run()
        if steps is not None:
            logic.steps[name] = steps
            if name != "__init__":
                parameters = read_constructor(method, is_method=not _is_static(method))
                logic.helpers[name] = parameters._replace(transparent=False, parent=None)
    return any(_has_check(methods[name]) for name in logic.steps), dump_logic(logic) if any(logic) else ""


def _followed(methods: dict[str, ast.FunctionDef]) -> dict[str, ast.FunctionDef]:
    helpers = {name for name, method in methods.items() if _has_check(method)}
    pending = [name for name in methods if name == "__init__" or (name in helpers and name.startswith(_SHARED_HELPERS))]
    followed = {}
    while pending:
        name = pending.pop()
        if name not in followed:
            followed[name] = methods[name]
            calls = filter(None, map(_call_in, statements_in(methods[name])))
            pending += [last_name(call) for call in calls if variable_of(call.func) and last_name(call) in helpers]
    return followed


def _has_check(node: ast.AST) -> bool:
    return any(isinstance(statement, (ast.Assert, ast.Raise)) for statement in statements_in(node))


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _call_in(statement: ast.AST) -> ast.Call | None:
    value = statement.value if isinstance(statement, (ast.Expr, ast.Assign)) else None
    return value if isinstance(value, ast.Call) else None


def _is_static(method: ast.FunctionDef) -> bool:
    return any(last_name(decorator) == "staticmethod" for decorator in method.decorator_list)


def _volatile(method: ast.FunctionDef, class_name: str) -> Iterator[str]:
    later = method.name != "__init__"
    for statement in statements_in(method):
        call = _call_in(statement)
        if call and later and last_name(call) in ("setattr", "__setattr__"):
            yield ANY_ATTRIBUTE
        for target in _targets(statement):
            name = dotted(target) or ""
            owner, _, path = name.partition(".")
            if name.startswith("self.__dict__") and later:
                yield ANY_ATTRIBUTE
            elif path and (owner in ("cls", class_name) or (owner == "self" and later)):
                yield "." + path.partition(".")[0]
            elif name.isupper():
                yield name


def _targets(statement: ast.AST) -> Iterator[ast.AST]:
    """What a statement assigns to, or changes in place."""
    pending = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
    if (call := _call_in(statement)) and isinstance(call.func, ast.Attribute) and call.func.attr in MUTATORS:
        pending.append(call.func.value)
    while pending:
        target = pending.pop()
        if isinstance(target, (ast.Tuple, ast.List)):
            pending += target.elts
        elif isinstance(target, (ast.Subscript, ast.Starred)):
            pending.append(target.value)
        elif target:
            yield target


class _Slicer:
    """Reads a method backwards, so that it knows at each statement which variables later steps need."""

    def __init__(self, method: ast.FunctionDef, followed: Container[str]) -> None:
        self._method = method
        self._followed = followed
        self._nodes = [node for statement in method.body for node in ast.walk(statement)]
        self._parameters = {node.arg for node in ast.walk(method.args) if isinstance(node, ast.arg)}
        self._bound = set(filter(None, map(bound_name, self._nodes)))
        inner = (node for node in self._nodes if isinstance(node, (ast.FunctionDef, ast.Lambda)))
        captured = {variable for node in inner for part in ast.walk(node) if (variable := variable_of(part))}
        self._terms = Terms(self._parameters | self._bound, captured)
        self._needed: set[str] = set()

    def run(self) -> list[Step] | None:
        """None if the method may not do what its statements say."""
        method = self._method
        first = [parameter.arg for parameter in (*method.args.posonlyargs, *method.args.args)][:1]
        allowed = {*HARMLESS_DECORATORS, "deprecated_api_warning" if method.name == "__init__" else "staticmethod"}
        if (first == ["self"]) == _is_static(method) or "self" in self._bound:
            return None
        if any(last_name(decorator) not in allowed for decorator in method.decorator_list):
            return None
        if any(isinstance(node, _UNFOLLOWED) or getattr(node, "id", None) == "locals" for node in self._nodes):
            return None
        return self._tidied(self._block(method.body))

    def _block(self, block: Sequence[ast.stmt]) -> list[Step]:
        return [step for steps in reversed([self._statement(node) for node in reversed(block)]) for step in steps]

    def _statement(self, node: ast.stmt) -> list[Step]:
        if isinstance(node, ast.Assert):
            return [step for test in _conjuncts(node.test) for step in self._assert(test)]
        effects = Effects()
        try:
            steps = self._understood(node, effects)
        except UnsupportedError:
            effects.add(node)
            steps = [_MAYBE_RETURN] if effects.returns else []
        return [self._forget(effects), *steps]

    def _assert(self, test: ast.expr) -> list[Step]:
        effects = Effects()
        term = self._test(test, effects)
        return [self._forget(effects), *([] if term == NOT_UNDERSTOOD else [["assert", term]])]

    def _understood(self, node: ast.stmt, effects: Effects) -> list[Step]:
        if isinstance(node, ast.Raise):
            return [["raise", last_name(node.exc) if node.exc else ""]]
        if isinstance(node, ast.Return):
            return [["return", node.value and self._value(node.value, effects)]]
        if isinstance(node, ast.If):
            return self._branch(node, effects)
        if isinstance(node, ast.For):
            return [self._loop(node)]
        if (call := _call_in(node)) and self._is_followed(last_name(call)):
            return [self._call(call, getattr(node, "targets", []), effects)]
        if isinstance(node, ast.Assign) and len(node.targets) == 1:
            return [self._assignment(node.targets[0], node.value)]
        if isinstance(node, ast.AnnAssign) and node.value:
            return [self._assignment(node.target, node.value)]
        raise UnsupportedError

    def _is_followed(self, method: str) -> bool:
        return method == "__init__" or method in self._followed or method.startswith(_SHARED_HELPERS)

    def _branch(self, node: ast.If, effects: Effects) -> list[Step]:
        otherwise, then = self._block(node.orelse), self._block(node.body)
        if all(step[0] == "forget" for step in (*then, *otherwise)):
            effects.add(node.test, looked_at=True)
            return [*then, *otherwise]
        return [["if", self._test(node.test, effects), then, otherwise]]

    def _loop(self, node: ast.For) -> Step:
        jumps = any(isinstance(inner, (ast.Break, ast.Continue)) for inner in statements_in(node))
        if jumps or node.orelse or not _has_check(node):
            raise UnsupportedError
        target, items = self._terms.target(node.target), self._terms.read(node.iter, consumed=True)
        # Each round may need what the one before has assigned.
        self._needed.update(filter(None, map(variable_of, ast.walk(node))))
        return ["for", target, items, self._block(node.body)]

    def _assignment(self, target_node: ast.expr, value: ast.expr) -> Step:
        target, term = self._terms.target(target_node), self._terms.read(value)
        assigned, used = set(variables_in(target)), set(variables_in(term))
        # Other methods and classes may check an attribute that is made from the arguments.
        if self._needed.isdisjoint(assigned) and not (used and any(name[0] == "." for name in assigned)):
            raise UnsupportedError
        self._needed |= used | assigned
        return ["keep", term] if isinstance(term, str) and target == f".{term}" else ["=", target, term]

    def _call(self, call: ast.Call, targets: list[ast.expr], effects: Effects) -> Step:
        if not isinstance(call.func, ast.Attribute) or len(targets) > 1:
            raise UnsupportedError
        owner, given = call.func.value, call.args
        if dotted(owner) == "self":
            receiver, base = "self", None
        elif isinstance(owner, ast.Call) and dotted(owner.func) == "super":
            receiver, base = "super", dotted(owner.args[0]) if owner.args else None
            if owner.args and (base is None or base.startswith("self")):
                raise UnsupportedError
        elif dotted(owner) and given and dotted(given[0]) == "self":
            receiver, base, given = "class", dotted(owner), given[1:]
        else:
            raise UnsupportedError
        target = self._terms.target(targets[0]) if targets else None
        self._needed.update(variables_in(target))
        positional = [self._positional(item, effects) for item in given]
        keywords = dict(self._keyword(keyword, effects) for keyword in call.keywords)
        return ["call", target, receiver, base, call.func.attr, positional, keywords]

    def _positional(self, node: ast.expr, effects: Effects) -> Term:
        if not isinstance(node, ast.Starred):
            return self._value(node, effects)
        own = self._method.args.vararg
        if own is None or dotted(node.value) != own.arg or own.arg in self._bound:
            raise UnsupportedError
        return OWN_ARGS

    def _keyword(self, keyword: ast.keyword, effects: Effects) -> tuple[str, Term]:
        own = self._method.args.kwarg
        if keyword.arg:
            return keyword.arg, self._value(keyword.value, effects)
        if own and dotted(keyword.value) == own.arg:
            return "**", None
        effects.add(keyword.value)
        return "?", None

    def _test(self, node: ast.expr, effects: Effects) -> Term:
        if isinstance(node, ast.BoolOp):
            kind = "and" if isinstance(node.op, ast.And) else "or"
            return [kind, *(self._test(operand, effects) for operand in node.values)]
        return self._value(node, effects)

    def _value(self, node: ast.expr, effects: Effects) -> Term:
        try:
            term = self._terms.read(node)
        except UnsupportedError:
            effects.add(node)
            return NOT_UNDERSTOOD
        self._needed.update(variables_in(term))
        return term

    def _forget(self, effects: Effects) -> Step:
        own = self._method.args.kwarg
        changed = {"**" if own and name == own.arg else name for name in effects.changed}
        return ["forget", {name for name in effects.rebound if name[0] == "." or name in self._needed}, changed]

    def _tidied(self, steps: list[Step]) -> list[Step]:
        """Neighbours of one kind merged, and untracked variables left out."""
        merged: list[Step] = []
        for step in steps:
            last: Step = merged[-1] if merged else [None]
            if step[0] == "forget":
                changed = set(filter(self._is_tracked, step[2]))
                if last[0] == "forget":
                    last[1:] = sorted({*last[1], *step[1]}), sorted({*last[2], *changed})
                elif step[1] or changed:
                    merged.append(["forget", sorted(step[1]), sorted(changed)])
            elif step[0] == last[0] == "keep":
                last += step[1:]
            elif step[0] == "if":
                merged.append([*step[:2], self._tidied(step[2]), self._tidied(step[3])])
            else:
                merged.append([*step[:3], self._tidied(step[3])] if step[0] == "for" else step)
        return merged

    def _is_tracked(self, changed: str) -> bool:
        name = changed.partition(ITEMS)[0]
        return name[0] in ".*" or name in self._needed or name in self._parameters
