"""What a script or a module does to `sys.path`, and to the classes that it imports."""

from __future__ import annotations

import ast
import functools
import os
from typing import Any, Callable

from mmlint.catalog.interpreter import folders_above
from mmlint.catalog.syntax import (
    IMPORTERS,
    changed_names,
    dotted,
    last_name,
    parse_file,
    simple_assignment,
    statements_in,
    subscript_of,
)
from mmlint.records import NamedTuple

_PATH_CALLS = ("sys.path.append", "sys.path.insert", "sys.path.extend", "site.addsitedir")


class SideEffects(NamedTuple):
    first: tuple[str, ...] = ()
    """Folders that it puts at the start of `sys.path`."""
    last: tuple[str, ...] = ()
    complete: bool = False
    """It adds no other folder, and imports nothing by a computed name."""
    changed: tuple[str, ...] = ()
    """The dotted names that it assigns to, inside functions too."""


def read_side_effects(path: str, root: str) -> SideEffects:
    tree = parse_file(path)
    return SideEffects() if tree is None else _effects_of(tree, path, root)


@functools.lru_cache(maxsize=16)
def _effects_of(tree: ast.Module, path: str, root: str) -> SideEffects:
    paths = _Paths(tree, path, root)
    nodes = list(ast.walk(tree))
    edits = [(at_start, paths.folder(node)) for at_start, node in _additions(nodes)]
    calls = (node for node in nodes if isinstance(node, ast.Call))
    # Old scripts import the config's `custom_imports` themselves.
    importing = (call for call in calls if last_name(call) in IMPORTERS or dotted(call.func) == "exec")
    computed = any("custom_imports" not in ast.dump(call) for call in importing)
    simple = (statement for statement in statements_in(tree) if not hasattr(statement, "body"))
    return SideEffects(
        tuple(folder for at_start, folder in reversed(edits) if at_start and folder),
        tuple(folder for at_start, folder in edits if not at_start and folder),
        not computed and all(folder for _, folder in edits),
        tuple(name for statement in simple for name in changed_names(statement) if "." in name),
    )


def _additions(nodes: list[ast.AST]) -> list[tuple[bool, ast.expr]]:
    found: list[tuple[bool, ast.expr]] = []
    for node in nodes:
        if isinstance(node, ast.Call) and dotted(node.func) in _PATH_CALLS and node.args:
            at_start, added = last_name(node) == "insert", node.args[-1]
        elif isinstance(node, ast.AugAssign) and dotted(node.target) == "sys.path":
            at_start, added = False, node.value
        elif isinstance(node, ast.Assign) and dotted(node.targets[0]) == "sys.path":
            at_start, added = True, node.value.left if isinstance(node.value, ast.BinOp) else node.value
        else:
            continue
        found += [(at_start, entry) for entry in (added.elts if isinstance(added, (ast.List, ast.Tuple)) else [added])]
    return found


class _Paths:
    """Computes the expressions with which scripts name folders."""

    def __init__(self, tree: ast.Module, path: str, root: str) -> None:
        self._root = root
        self._variables: dict[str, ast.expr | None] = {"__file__": ast.Constant(path)}
        for statement in statements_in(tree):
            names, value = (isinstance(statement, ast.stmt) and simple_assignment(statement)) or ([], None)
            self._variables.update({name: None if name in self._variables else value for name in names})
        self._functions: dict[str, Callable[..., Any]] = {
            **dict.fromkeys(("abspath", "realpath", "resolve", "absolute", "getcwd", "cwd"), self._absolute),
            **dict.fromkeys(("join", "joinpath", "Path", "str", "fspath", "as_posix"), _joined),
            **{name: getattr(os.path, name) for name in ("dirname", "split", "normpath", "expanduser")},
        }

    def folder(self, node: ast.expr) -> str | None:
        try:
            return self._absolute(self._value(node))
        except (LookupError, TypeError, ValueError, RecursionError):
            return None

    def _absolute(self, path: str = "") -> str:
        return os.path.normpath(os.path.join(self._root, path))

    def _value(self, node: ast.AST | None) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self._value(self._variables[node.id])
        if isinstance(node, ast.Attribute):
            return self._attribute(node)
        if isinstance(node, ast.Subscript):
            return self._value(node.value)[self._value(subscript_of(node))]
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
            left, right = self._value(node.left), self._value(node.right)
            return left + right if isinstance(node.op, ast.Add) else os.path.join(left, right)
        if isinstance(node, ast.Call):
            is_method = last_name(node) in ("resolve", "absolute", "joinpath", "as_posix")
            arguments = [getattr(node.func, "value", None), *node.args] if is_method else node.args
            return self._functions[last_name(node)](*map(self._value, arguments))
        raise ValueError(node)

    def _attribute(self, node: ast.Attribute) -> Any:
        if node.attr not in ("parent", "parents"):
            return {"curdir": os.curdir, "pardir": os.pardir, "sep": os.sep}[node.attr]
        parents = folders_above(os.path.normpath(self._value(node.value)))
        return parents[0] if node.attr == "parent" else parents


def _joined(*parts: str) -> str:
    return os.path.join("", *parts)
