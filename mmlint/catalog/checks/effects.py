"""What a piece of code that is not followed may do to the variables around it."""

from __future__ import annotations

import ast
from typing import Iterator

from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, OWN_METHOD
from mmlint.catalog.syntax import dotted, last_name, own_call, subscript_of

_ONLY_LOOK = frozenset(("len", "isinstance", "range", "int", "float", "str", "bool", "hasattr", "type", "super"))
_ONLY_TEST = (ast.Compare, ast.FormattedValue, ast.UnaryOp, ast.Assert)


def variable_of(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute) and dotted(node.value) == "self":
        return f".{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def rebound_by(code: ast.AST) -> Iterator[str]:
    for node in ast.walk(code):
        if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
            yield from filter(None, [variable_of(node)])
        elif isinstance(node, ast.Call) and own_call(node):
            yield ANY_ATTRIBUTE if last_name(node) in ("__init__", "__setattr__") else OWN_METHOD
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):  # a definition, handler or pattern
            yield name


def handed_on_by(node: ast.AST, looked_at: bool = False) -> Iterator[str]:
    """The variables whose values may be changed or kept. `looked_at` says that the node's own value is neither."""
    if variable := variable_of(node):
        if variable == ".__dict__" or (not looked_at and isinstance(getattr(node, "ctx", None), ast.Load)):
            yield variable
        return
    if isinstance(node, ast.AugAssign):
        yield from filter(None, [variable_of(node.target)])
    looks = isinstance(node, _ONLY_TEST) or (isinstance(node, ast.Call) and dotted(node.func) in _ONLY_LOOK)
    looks |= looked_at and isinstance(node, (ast.Subscript, ast.BoolOp))
    for child in (node.value, subscript_of(node)) if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        is_called = child is getattr(node, "func", None) and variable_of(child) is not None
        yield from handed_on_by(child, looks or is_called or child is getattr(node, "test", None))
