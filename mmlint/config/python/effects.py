"""What a piece of code could do to a file's names, judged without evaluating it."""

from __future__ import annotations

import ast
from typing import Any, Iterator, Mapping

from mmlint.config.python import functions
from mmlint.config.python.methods import CHANGING_METHODS
from mmlint.config.python.site import Site
from mmlint.config.values import Symbol, Table

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda)
_KNOWN_METHODS = frozenset(name for kind in (str, list, dict) for name in dir(kind) if not name.startswith("_"))


class Effects:
    def __init__(self, code: ast.AST, names: Table, defined: Mapping[str, ast.AST], site: Site) -> None:
        self.assigned: dict[str, ast.AST] = {}
        """The file's names that it may bind or delete, each with the node that does."""
        self.reached: dict[str, ast.AST] = {}
        """The file's names whose values it may change or keep hold of."""
        self.changes_values = False
        self.sees_every_name = False
        self._names, self._defined, self._site = names, defined, site
        self._followed: set[str] = set()
        self._pending: list[tuple[ast.AST, frozenset[str]]] = [(code, frozenset())]
        while self._pending:
            site.budget.spend(2, site.span)
            self._visit(*self._pending.pop())

    def _visit(self, node: ast.AST, local: frozenset[str]) -> None:
        self.assigned.update((name, node) for name in _bound_by(node) if name not in local)
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, _SCOPES):
            # Default values and decorators are evaluated outside, where a parameter hides nothing.
            outside = [*getattr(node, "decorator_list", ()), *([] if isinstance(node, ast.ClassDef) else [node.args])]
            self._pending.extend((part, local) for part in outside)
            local = _local_names(node, local)
            self._site.budget.spend(len(local), self._site.span)
        elif isinstance(node, ast.comprehension):
            children.remove(node.target)
        elif isinstance(node, ast.Name) and node.id not in local:
            self._read(node)
        elif isinstance(node, ast.AugAssign):
            self.changes_values = True
            self._pending.append((_as_read(node.target), local))
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            self.changes_values |= self._dotted_name(node.value, local) is None
        elif isinstance(node, ast.Call):
            children = self._call(node, local)
        self._pending.extend((child, local) for child in reversed(children))

    def _read(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.reached[node.id] = node
            self._follow(node.id)

    def _follow(self, name: str) -> None:
        if name in self._defined and name not in self._followed:
            self._followed.add(name)
            self._pending.append((self._defined[name], frozenset([name])))

    def _call(self, call: ast.Call, local: frozenset[str]) -> list[ast.AST]:
        """Returns the parts of the call that are still to be looked at."""
        function, parts = self._dotted_name(call.func, local), list(ast.iter_child_nodes(call))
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
            for name in self._defined:
                self._site.budget.spend(1, self._site.span)
                self._follow(name)
        return parts

    def _dotted_name(self, node: ast.AST, local: frozenset[str]) -> str | None:
        if isinstance(node, ast.Attribute):
            owner = self._dotted_name(node.value, local)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or node.id in local or node.id in self.assigned:
            return None
        data = self._names[node.id].data if node.id in self._names else functions.builtin(node.id)
        return data if isinstance(data, Symbol) else None


def _as_read(target: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Name(target.id, ast.Load()), target) if isinstance(target, ast.Name) else target


def _bound_by(node: Any) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    # Definitions, `except ... as name` and the captures of `match`.
    name = None if isinstance(node, ast.alias) else getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if isinstance(name, str) else []


def _local_names(scope: ast.AST, outer: frozenset[str]) -> frozenset[str]:
    nodes = list(_own_nodes(scope))
    bound = {name for node in nodes for name in ([node.arg] if isinstance(node, ast.arg) else _bound_by(node))}
    return (outer | bound) - {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    pending = list(ast.iter_child_nodes(scope))
    for node in pending:
        yield node
        if isinstance(node, ast.comprehension):
            pending.extend([node.iter, *node.ifs])
        elif not isinstance(node, _SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def binds_no_setting(node: ast.AST) -> bool:
    """The loaders drop modules and functions from a config."""
    return isinstance(node, (*_DEFINITIONS, ast.Import, ast.ImportFrom))
