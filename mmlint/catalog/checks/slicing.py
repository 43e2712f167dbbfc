"""Keeps, of a class's methods, the statements that its constructor's checks may depend on."""

from __future__ import annotations

import ast
from typing import Container, Iterator, Sequence

from mmlint.catalog.checks.effects import handed_on_by, rebound_by, variable_of
from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, Logic, Step, dump_logic, variables_in
from mmlint.catalog.constructors import HARMLESS_DECORATORS, read_constructor
from mmlint.catalog.expressions import encode
from mmlint.catalog.outline import COMPUTED, Expression
from mmlint.catalog.syntax import changed_names, dotted, last_name, own_call, parameter_names, statements_in

# A constructor of another class may call these, so they are kept even if their own class does not.
_SHARED_HELPERS = ("_init", "_check")
_UNFOLLOWED = (ast.Yield, ast.YieldFrom, ast.Nonlocal, ast.Global)
_SIMPLE_STATEMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Expr)


def slice_class(node: ast.ClassDef) -> tuple[bool, str]:
    """Whether the class has checks, and its `Logic` as text."""
    methods = {method.name: method for method in node.body if isinstance(method, ast.FunctionDef)}
    followed = _followed(methods)
    logic = Logic({}, {}, sorted({name for method in methods.values() for name in _volatile(method, node.name)}))
    for name, method in followed.items():
        if _does_what_it_says(method):
            logic.steps[name] = _Slicer(method, followed).block(method.body)
            if name != "__init__":
                logic.helpers[name] = read_constructor(method, is_method=not _is_static(method))
    return any(_has(methods[name], ast.Assert, ast.Raise) for name in logic.steps), dump_logic(logic)


def _followed(methods: dict[str, ast.FunctionDef]) -> dict[str, ast.FunctionDef]:
    helpers = {name for name, method in methods.items() if _has(method, ast.Assert, ast.Raise)}
    pending = [name for name in methods if name == "__init__" or (name in helpers and name.startswith(_SHARED_HELPERS))]
    followed = {}
    while pending:
        name = pending.pop()
        if name not in followed:
            followed[name] = methods[name]
            calls = filter(None, map(_call_in, statements_in(methods[name])))
            pending += [last_name(call) for call in calls if variable_of(call.func) and last_name(call) in helpers]
    return followed


def _has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(statement, kinds) for statement in statements_in(node))


def _call_in(statement: ast.AST) -> ast.Call | None:
    value = statement.value if isinstance(statement, (ast.Expr, ast.Assign)) else None
    return value if isinstance(value, ast.Call) else None


def _is_static(method: ast.FunctionDef) -> bool:
    return "staticmethod" in map(last_name, method.decorator_list)


def _does_what_it_says(method: ast.FunctionDef) -> bool:
    first = [parameter.arg for parameter in (*method.args.posonlyargs, *method.args.args)][:1]
    allowed = {*HARMLESS_DECORATORS, "deprecated_api_warning" if method.name == "__init__" else "staticmethod"}
    if (first == ["self"]) == _is_static(method) or not allowed.issuperset(map(last_name, method.decorator_list)):
        return False
    hidden = any(isinstance(node, _UNFOLLOWED) or getattr(node, "id", None) == "locals" for node in ast.walk(method))
    return not hidden and "self" not in rebound_by(method)


def _volatile(method: ast.FunctionDef, class_name: str) -> Iterator[str]:
    later = method.name != "__init__"
    for statement in statements_in(method):
        call = _call_in(statement)
        if call and later and last_name(call) in ("setattr", "__setattr__"):
            yield ANY_ATTRIBUTE
        for name in changed_names(statement) if isinstance(statement, _SIMPLE_STATEMENTS) else ():
            owner, _, path = name.partition(".")
            if path and (owner in ("cls", class_name) or (owner == "self" and later)):
                yield ANY_ATTRIBUTE if path == "__dict__" else "." + path.partition(".")[0]
            elif name.isupper():
                yield name


class _Slicer:
    def __init__(self, method: ast.FunctionDef, followed: Container[str]) -> None:
        self._followed = followed
        self._args, self._kwargs = (rest and rest.arg for rest in (method.args.vararg, method.args.kwarg))
        self._tracked = parameter_names(method)
        """The locals that may have a known value by now."""
        self._rebound = {name for statement in method.body for name in rebound_by(statement)}
        self._locals = self._tracked | self._rebound
        inner = [node for node in ast.walk(method) if isinstance(node, (ast.FunctionDef, ast.Lambda))][1:]
        # Inner functions use variables at times that cannot be told.
        self._hidden = {"self", self._kwargs, *(variable_of(part) for node in inner for part in ast.walk(node))}

    def block(self, statements: Sequence[ast.stmt]) -> list[Step]:
        merged: list[Step] = []
        for step in (step for statement in statements for step in self._statement(statement)):
            last: Step = merged[-1] if merged else [None]
            if step[0] == last[0] == "forget":
                last[1:] = sorted({*last[1], *step[1]}), sorted({*last[2], *step[2]})
            elif step[0] == last[0] == "keep":
                last += step[1:]
            else:
                merged.append(step)
        return merged

    def _statement(self, node: ast.stmt) -> list[Step]:
        steps = None
        if isinstance(node, ast.Assert):
            is_chain = isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And)
            steps = [step for test in getattr(node.test, "values", ()) if is_chain for step in self._assert(test)]
            return steps or self._assert(node.test)
        if isinstance(node, ast.Raise):
            return [["raise", last_name(node.exc) if node.exc else ""]]
        if isinstance(node, ast.Return):
            return [*self._forget(node), ["return"]]
        if isinstance(node, ast.If):
            steps = self._branch(node)
        elif isinstance(node, ast.For):
            steps = self._loop(node)
        elif (call := _call_in(node)) and own_call(call):
            steps = self._call(call, getattr(node, "targets", []))
        elif isinstance(node, ast.Assign) and len(node.targets) == 1:
            steps = self._assignment(node.targets[0], node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            steps = self._assignment(node.target, node.value)
        return steps or self._instead(node)

    def _assert(self, node: ast.expr) -> list[Step]:
        test = self._encode(node)
        return [*self._side_effects(node, test, looked_at=True), *([] if test == COMPUTED else [["assert", test]])]

    def _branch(self, node: ast.If) -> list[Step] | None:
        test, instead = self._encode(node.test), self._instead(node)
        if test == COMPUTED:
            return instead
        then, otherwise = self.block(node.body), self.block(node.orelse)
        if all(step[0] == "forget" for step in (*then, *otherwise)):
            return instead
        return [*self._side_effects(node.test, test, looked_at=True), ["if", test, then, otherwise, instead]]

    def _loop(self, node: ast.For) -> list[Step] | None:
        if node.orelse or _has(node, ast.Break, ast.Continue) or not _has(node, ast.Assert, ast.Raise):
            return None
        self._tracked.update(rebound_by(node))  # each round meets what the one before has assigned
        target, items = self._target(node.target), encode(node.iter, self._variable, iterated=True)
        if target is None or _has_gap(items):
            return None
        return [["for", target, items, self.block(node.body), self._instead(node)]]

    def _assignment(self, target_node: ast.expr, node: ast.expr) -> list[Step] | None:
        target, value = self._target(target_node), self._encode(node)
        if target is None or _has_gap(value):
            return None
        if isinstance(target_node, ast.Attribute) and not any(variables_in(value)):
            return None  # no check on it could blame an argument
        self._tracked.add(target)
        is_kept = isinstance(node, ast.Name) and target == f".{node.id}"
        return [["keep", target[1:]] if is_kept else ["assign", target, value]]

    def _call(self, call: ast.Call, targets: list[ast.expr]) -> list[Step] | None:
        method, receiver = last_name(call), own_call(call)
        if not receiver or not (method == "__init__" or method in self._followed or method.startswith(_SHARED_HELPERS)):
            return None
        # A method that gets further positional arguments is not followed, so its `*args` are empty.
        own_args = None if self._args in self._rebound else self._args
        given = [item for item in receiver.positional if not (own_args and _unpacks(item, own_args))]
        if any(isinstance(item, ast.Starred) for item in given):
            return None
        named = {item.arg or ("**" if dotted(item.value) == self._kwargs else "?"): item for item in call.keywords}
        positional = [self._encode(item) for item in given]
        keywords = {name: self._encode(item.value) for name, item in named.items()}
        handed = [*given, *(item.value for item in call.keywords if item is not named.get("**"))]
        before = [step for item in handed for step in self._side_effects(item, self._encode(item))]
        step = ["call", receiver.base, receiver.through_super, method, positional, keywords]
        return [*before, step, *(step for target in targets for step in self._forget(target))]

    def _encode(self, node: ast.expr) -> Expression:
        return encode(node, self._variable)

    def _variable(self, name: str) -> Expression:
        if name.partition(".")[0] not in self._locals:
            return None
        variable = name[len("self") :] if name.startswith("self.") else name
        return COMPUTED if variable in self._hidden or "." in variable[1:] or variable[:3] == ".__" else ["$", variable]

    def _target(self, node: ast.expr) -> str | None:
        return next(variables_in(self._encode(node)), None) if variable_of(node) else None

    def _side_effects(self, node: ast.expr, encoded: Expression, looked_at: bool = False) -> list[Step]:
        return self._forget(node, looked_at) if _has_gap(encoded) else []

    def _instead(self, node: ast.stmt) -> list[Step]:
        may_return = not isinstance(node, ast.FunctionDef) and _has(node, ast.Return)
        return [["give_up"]] if may_return else self._forget(node)

    def _forget(self, node: ast.AST, looked_at: bool = False) -> list[Step]:
        handed = set(handed_on_by(node, looked_at))
        rebound = {*rebound_by(node), *(ANY_ATTRIBUTE for name in handed if name in ("self", ".__dict__"))}
        changed = {"**" if name == self._kwargs else name for name in self._of_interest(handed - {"self"})}
        return [["forget", sorted(self._of_interest(rebound)), sorted(changed)]] if rebound or changed else []

    def _of_interest(self, variables: set[str]) -> Iterator[str]:
        return (name for name in variables if name[0] == "." or name in self._tracked)


def _unpacks(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Starred) and dotted(node.value) == name


def _has_gap(expression: Expression) -> bool:
    return isinstance(expression, list) and (expression == COMPUTED or any(map(_has_gap, expression)))
