"""Two things that an own or edited method may do: hand a call on unchanged, and set attributes."""

from __future__ import annotations

import ast
from typing import Iterator, Sequence

from mmlint.catalog.expressions import encode
from mmlint.catalog.history.canonical import flattened, mark_of
from mmlint.catalog.history.essence import CLOCKS, only_computes
from mmlint.catalog.history.members import AttributeChange, PassThrough
from mmlint.catalog.outline import COMPUTED, Expression
from mmlint.catalog.syntax import (
    as_dict,
    changed_targets,
    dotted,
    last_name,
    own_attribute,
    own_call,
    parameter_names,
    simple_assignment,
    subscript_of,
    text_of,
)
from mmlint.catalog.variables import Variables


def pass_through(method: ast.FunctionDef, statements: list[ast.stmt], defaults: list[str]) -> PassThrough | None:
    """`statements` are the method's essence."""
    counters = {id(statement): _counter(statement) for statement in statements}
    rest = [s for s in statements if not counters[id(s)] and not _reads_clock(s, parameter_names(method))]
    if len(rest) == 2 and isinstance(rest[1], ast.Return) and (kept := simple_assignment(rest[0])):
        call = kept[1] if kept[0] == [dotted(rest[1].value)] else None
    else:
        call = rest[0].value if len(rest) == 1 and isinstance(rest[0], (ast.Return, ast.Expr)) else None
    if method.decorator_list or not isinstance(call, ast.Call) or not _hands_everything_on(method, call):
        return None
    return PassThrough(defaults, sorted(set(filter(None, counters.values()))), isinstance(rest[0], ast.Expr))


def _hands_everything_on(method: ast.FunctionDef, call: ast.Call) -> bool:
    parent, own = own_call(call), method.args
    if last_name(call) != method.name or parent is None or not (parent.through_super or parent.base):
        return False
    given = [f"*{dotted(item.value)}" if isinstance(item, ast.Starred) else dotted(item) for item in parent.positional]
    named = [item.arg or f"**{dotted(item.value)}" for item in call.keywords if item.arg in (None, dotted(item.value))]
    expected = [parameter.arg for parameter in (*own.posonlyargs, *own.args)][1:]
    expected += [f"*{own.vararg.arg}"] if own.vararg else []
    others = [parameter.arg for parameter in own.kwonlyargs] + ([f"**{own.kwarg.arg}"] if own.kwarg else [])
    in_order = given == expected[: len(given)] and len(named) == len(call.keywords)
    return in_order and sorted(named) == sorted(expected[len(given) :] + others)


def _reads_clock(statement: ast.stmt, parameters: set[str]) -> bool:
    names, value = simple_assignment(statement) or ([], None)
    return value is not None and parameters.isdisjoint(names) and _is_amount(value) and not _is_number(value)


def _counter(statement: ast.stmt) -> str | None:
    """The attribute in which the statement keeps a count or a time."""
    if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
        is_log = isinstance(call.func, ast.Attribute) and call.func.attr == "append" and all(map(_is_amount, call.args))
        return own_attribute(call.func.value) if isinstance(call.func, ast.Attribute) and is_log else None
    if not isinstance(statement, (ast.Assign, ast.AugAssign)) or not _is_amount(statement.value):
        return None
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return own_attribute(targets[0]) if len(targets) == 1 else None


def _is_amount(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return (_is_amount(node.left) or _is_amount(node.right)) and only_computes(node)
    if isinstance(node, ast.Call):
        return last_name(node) in (*CLOCKS, "len") and only_computes(node)
    return _is_number(node) or (isinstance(node, ast.List) and not node.elts)


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def assignments(method: ast.FunctionDef, statements: list[ast.stmt], class_name: str) -> Iterator[AttributeChange]:
    """Only what a constructor always assigns has a value."""
    variables = Variables(method) if method.name == "__init__" else None
    calls = (node for node in ast.walk(method) if isinstance(node, ast.Call) and last_name(node) == "__init__")
    parent_line = max((call.lineno for call in calls), default=0)
    for _, statement in flattened(statements):
        if hasattr(statement, "body") or not isinstance(statement, ast.stmt):
            continue
        certain = variables if variables and variables.always_runs(statement) else None
        for target, value, is_update in _changes(statement, certain):
            if attribute := own_attribute(target, class_name):
                line = statement.lineno
                yield AttributeChange(attribute, value, is_update, line > parent_line, line, mark_of(statement))


def _changes(statement: ast.stmt, variables: Variables | None) -> Sequence[tuple[ast.AST, Expression, bool]]:
    def encoded(node: ast.expr | None) -> Expression:
        return variables.encode(node) if variables else COMPUTED

    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        target = targets[0] if len(targets) == 1 else None
        if isinstance(target, ast.Attribute):
            return [(target, encoded(statement.value), False)]
        if (
            isinstance(target, ast.Subscript)
            and isinstance(target.value, ast.Attribute)
            and (key := text_of(subscript_of(target)))
        ):
            return [(target.value, ["dict", [key, encoded(statement.value)]], True)]
    call = statement.value if isinstance(statement, ast.Expr) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "update":
        entries = call.args[0] if len(call.args) == 1 and not call.keywords else as_dict(call)
        if isinstance(call.func.value, ast.Attribute):
            return [(call.func.value, encoded(entries) if variables else _without_values(encode(entries)), True)]
    return [(target, COMPUTED, False) for target in changed_targets(statement)]


def _without_values(entries: Expression) -> Expression:
    is_dict = isinstance(entries, list) and entries[0] == "dict"
    if not is_dict or not all(len(pair) == 2 and isinstance(pair[0], str) for pair in entries[1:]):
        return COMPUTED
    return ["dict", *([key, COMPUTED] for key, _ in entries[1:])]
