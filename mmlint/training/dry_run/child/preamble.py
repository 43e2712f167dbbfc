"""Running what the project's script does before it trains: its imports, its definitions and its edits of the config."""

from __future__ import annotations

import ast
import re
import sys
import types
from typing import Any, Iterator, Sequence

from .journal import Journal

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_SETS_UP = re.compile(r"sys\.path|site\.addsitedir|os\.environ|register|import_module|__import__")
_STARTS = re.compile(r"parse_(known_)?args|fromfile|__main__")


def run_preamble(path: str, journal: Journal) -> dict[str, Any]:
    """The script's globals. Statements that parse arguments, load a config or train are left out."""
    with open(path, "rb") as file:
        body = ast.parse(file.read(), path).body
    module = sys.modules["mmlint_script"] = types.ModuleType("mmlint_script")
    module.__file__ = path
    statements = list(_flattened(body, nested=False))
    imports = (node for node, _ in statements if isinstance(node, _IMPORTS))
    imported = {(alias.asname or alias.name).partition(".")[0] for node in imports for alias in node.names}
    chosen = _with_their_variables([node for node, _ in statements if _is_setup(node, imported)], body)
    for statement, nested in statements:
        if statement in chosen:
            try:
                exec(compile(_alone(statement, body), path, "exec", dont_inherit=True), vars(module))
            except Exception:
                if isinstance(statement, _IMPORTS) and not nested:
                    raise
                journal.tell("left-out", line=statement.lineno)
    return vars(module)


def apply_edits(cfg: Any, edits: Sequence[dict[str, Any]]) -> None:
    for edit in edits:
        owner, (*way, last) = cfg, edit["key"]
        for part in way:
            owner = owner.get(part, {}) if hasattr(owner, "get") else owner[part]
        if "value" in edit:
            owner[last] = ast.literal_eval(edit["value"])
        elif last in owner:
            owner.pop(last)


def _flattened(block: Sequence[ast.AST], nested: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Top-level statements, then the simple ones inside functions and under `if __name__ == "__main__"`."""
    statements = [node for node in block if isinstance(node, ast.stmt)]
    yield from ((node, nested) for node in statements if not (nested and hasattr(node, "body")))
    for node in statements:
        # A function that sets up runs whole where it is called.
        is_whole = isinstance(node, ast.ClassDef) or _SETS_UP.search(getattr(node, "name", ""))
        if not is_whole and (nested or isinstance(node, ast.FunctionDef) or _starts(node)):
            yield from _flattened(list(ast.iter_child_nodes(node)), nested=True)


def _is_setup(statement: ast.stmt, imported: set[str]) -> bool:
    if isinstance(statement, (*_IMPORTS, *_DEFINITIONS)):
        return True
    if _starts(statement) or isinstance(statement, ast.Return):
        return False
    # `runner.register_hook(...)` and the like need a run.
    if _names(statement, ast.Load) & {"args", "cfg", "runner", "model"}:
        return False
    imports = any(isinstance(node, _IMPORTS) for node in ast.walk(statement))
    # Such as `CocoDataset.CLASSES = (...)`.
    patches = any(_names(target, ast.Load) & imported for target in getattr(statement, "targets", ()))
    return imports or patches or bool(_SETS_UP.search(" ".join(_words(statement))))


def _with_their_variables(chosen: list[ast.stmt], body: Sequence[ast.stmt]) -> set[ast.stmt]:
    """Functions are only defined, so their variables are needed where something else names them."""
    pending = [node for node in chosen if not isinstance(node, ast.FunctionDef) or node.decorator_list]
    needed = set(pending)
    while pending:
        names = _names(pending.pop(), ast.Load)
        for node in body:
            assigned = _names(node, ast.Store) if isinstance(node, (ast.Assign, ast.AnnAssign)) else set()
            defined = {node.name} if isinstance(node, ast.FunctionDef) else assigned
            if node not in needed and defined & names and not _starts(node):
                needed.add(node)
                pending.append(node)
    return {*chosen, *needed}


def _alone(statement: ast.stmt, body: Sequence[ast.stmt]) -> ast.Module:
    module = ast.parse("")
    module.body = [*(node for node in body if getattr(node, "module", None) == "__future__"), statement]
    return module


def _starts(statement: ast.stmt) -> bool:
    return any(map(_STARTS.fullmatch, (word.rpartition(".")[2] for word in _words(statement))))


def _names(statement: ast.AST, use: type) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _words(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute):
            yield f"{getattr(node.value, 'id', '')}.{node.attr}"
        elif isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__":
            yield "__main__"
