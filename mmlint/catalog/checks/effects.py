"""What a piece of code that is not followed may do to the variables around it."""

from __future__ import annotations

import ast

from mmlint.catalog.checks.logic import ANY_ATTRIBUTE, ITEMS, OWN_METHOD
from mmlint.catalog.expressions import dotted

_ONLY_LOOK = frozenset(("len", "isinstance", "range", "int", "float", "str", "bool", "hasattr", "type", "super"))
_ONLY_TEST = (ast.Compare, ast.FormattedValue, ast.UnaryOp)


def variable_of(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "self":
        return f".{node.attr}"
    return None


def bound_name(node: ast.AST) -> str | None:
    """The local that an assignment's target, an import, a definition, a handler or a pattern binds."""
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return getattr(node, "name", None) or getattr(node, "rest", None)


class Effects:
    def __init__(self) -> None:
        self.rebound: set[str] = set()
        self.changed: set[str] = set()
        self.returns = False

    def add(self, node: ast.AST, looked_at: bool = False) -> None:
        """`looked_at` says that the value of this expression is neither kept nor handed on."""
        if variable := variable_of(node):
            self._add_variable(variable, isinstance(getattr(node, "ctx", None), ast.Load), looked_at)
        elif isinstance(node, ast.Call):
            self._add_call(node)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load) and (owner := variable_of(node.value)):
            self.changed.update(() if looked_at else [owner + ITEMS])
            self.add(node.slice, looked_at=True)
        elif not isinstance(node, ast.Constant):
            self._add_other(node)

    def _add_variable(self, variable: str, is_read: bool, looked_at: bool) -> None:
        if variable == ".__dict__" or (variable == "self" and not looked_at):
            self.rebound.add(ANY_ATTRIBUTE)
        elif not is_read:
            self.rebound.add(variable)
        elif not looked_at:
            self.changed.add(variable)

    def _add_call(self, call: ast.Call) -> None:
        function = call.func
        if isinstance(function, ast.Attribute):
            through_super = isinstance(function.value, ast.Call) and dotted(function.value.func) == "super"
            if function.attr in ("__init__", "__setattr__"):
                self.rebound.add(ANY_ATTRIBUTE)
            elif through_super or variable_of(function):
                self.rebound.add(OWN_METHOD)
        self.add(function, looked_at=variable_of(function) is not None)
        looked_at = isinstance(function, ast.Name) and function.id in _ONLY_LOOK
        for given in (*call.args, *call.keywords):
            self.add(given, looked_at)

    def _add_other(self, node: ast.AST) -> None:
        self.returns |= isinstance(node, ast.Return)
        if name := bound_name(node):
            self.rebound.add(name)
        if isinstance(node, ast.AugAssign) and (target := variable_of(node.target)):
            self.changed.add(target)
        for child in ast.iter_child_nodes(node):
            self.add(child, isinstance(node, _ONLY_TEST) or child is getattr(node, "test", None))
