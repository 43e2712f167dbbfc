"""What a piece of code could do to a file's names, judged without evaluating it."""

from __future__ import annotations

import ast
from typing import Any, Mapping

from mmlint.config.python import functions
from mmlint.config.python.methods import CHANGING_METHODS
from mmlint.config.python.site import Site
from mmlint.config.values import Symbol, Table

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_KNOWN_METHODS = frozenset(name for kind in (str, list, dict) for name in dir(kind) if not name.startswith("_"))


class Effects:
    """A local that has the name of a setting is taken to reach that setting, which only makes more things unknown."""

    def __init__(self, code: ast.AST, names: Table, defined: Mapping[str, ast.AST], site: Site) -> None:
        self.assigned: dict[str, ast.AST] = {}
        """The file's names that it may bind or delete, each with the node that does."""
        self.reached: dict[str, ast.AST] = {}
        """The file's names whose values it may change or keep hold of."""
        self.changes_values = self.sees_every_name = False
        self._names, self._defined = names, defined
        self._unfollowed = dict(defined)
        self._bound: set[str] = set()
        self._pending: list[tuple[ast.AST, bool]] = [(code, False)]
        site.budget.spend(len(defined), site.span)
        while self._pending:
            site.budget.spend(2, site.span)
            self._visit(*self._pending.pop())

    def _visit(self, node: ast.AST, is_local: bool) -> None:
        bound = _bound_by(node)
        self._bound.update(bound)
        if not is_local or isinstance(node, ast.Global):
            self.assigned.update(dict.fromkeys(bound, node))
        children = self._call(node) if isinstance(node, ast.Call) else list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            self.reached[node.id] = node
            self._follow(node.id)
        elif isinstance(node, ast.AugAssign):
            self.changes_values = True
            self.reached[getattr(node.target, "id", "")] = node.target
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            self.changes_values |= self._dotted_name(node.value) is None
        own_variable = node.target if isinstance(node, ast.comprehension) else None
        is_local |= isinstance(node, _SCOPES)
        self._pending.extend((child, is_local or child is own_variable) for child in reversed(children))

    def _follow(self, *names: str) -> None:
        self._pending.extend((self._unfollowed.pop(name), True) for name in names if name in self._unfollowed)

    def _call(self, call: ast.Call) -> list[ast.AST]:
        """Returns the parts of the call that are still to be looked at."""
        function, parts = self._dotted_name(call.func), list(ast.iter_child_nodes(call))
        if function in functions.SEES_EVERY_NAME:
            self.sees_every_name = True
        elif function is not None and functions.keeps_nothing(function):
            return [part for part in parts if not isinstance(part, ast.Name) or part.id in self._defined]
        elif function is not None:
            self.changes_values |= not functions.leaves_arguments_alone(function)
        elif isinstance(call.func, ast.Attribute):
            method = call.func.attr
            self.changes_values |= method in CHANGING_METHODS or (method not in _KNOWN_METHODS and len(parts) > 1)
        elif getattr(call.func, "id", None) not in self._defined:
            # It may be any function of the file under another name.
            self.changes_values = True
            self._follow(*self._defined)
        return parts

    def _dotted_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute):
            owner = self._dotted_name(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or node.id in self._bound:
            return None
        data = self._names[node.id].data if node.id in self._names else functions.builtin(node.id)
        return data if isinstance(data, Symbol) else None


def _bound_by(node: Any) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, (ast.Global, ast.arg)):
        return node.names if isinstance(node, ast.Global) else [node.arg]
    # Definitions, `except ... as name` and the captures of `match`.
    name = None if isinstance(node, ast.alias) else getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if isinstance(name, str) else []
