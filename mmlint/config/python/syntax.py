"""Parsing a Python config, and telling its style."""

from __future__ import annotations

import ast
import sys
import warnings

from mmlint.config.problems import LoadProblem, Unreadable
from mmlint.config.python.scope import BASE, is_standard_module
from mmlint.config.source import SourceText

_LONG_TEXT = 20_000
_LARGE_STACK = 192 << 20


def parse(source: SourceText) -> ast.Module:
    try:
        return parse_text(source.text)
    except (SyntaxError, ValueError) as error:
        if source.garbled:
            raise Unreadable(source.problems.pop(0)) from error
        line, start = getattr(error, "lineno", None) or 1, max((getattr(error, "offset", None) or 1) - 1, 0)
        reason = str(getattr(error, "msg", error))
        if "unicodeescape" in reason:
            help = "in a Windows path write `/` for `\\`, or put an `r` before the string"
        elif "keyword argument repeated" in reason:
            help = "remove one"
        else:
            help = source.pasting_cure(line) or "look for a missing comma, quote or bracket here or just above"
        span = source.span(line, start, line, start + 1)
        raise Unreadable(LoadProblem.SYNTAX.at(span, f"the file is not valid Python: {reason}", help)) from error


def parse_text(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Windows paths are full of invalid escapes
        return _parse_safely(text)


def _parse_safely(text: str) -> ast.Module:
    """Before Python 3.11 a long chain such as `1+1+...` overflows the C stack, so long files get a larger one."""
    if len(text) < _LONG_TEXT or sys.version_info >= (3, 11):
        return ast.parse(text)
    import threading
    from concurrent.futures import ThreadPoolExecutor

    usual = threading.stack_size(_LARGE_STACK)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(lambda: ast.parse(text)).result()
    finally:
        threading.stack_size(usual)


def assigned_name(node: ast.AST) -> str | None:
    return getattr(node.targets[0], "id", None) if isinstance(node, ast.Assign) else None


def reads_bases(node: ast.AST) -> bool:
    call = node.items[0].context_expr if isinstance(node, ast.With) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", None) == "read_base"


def lazy_marker(tree: ast.Module, text: str) -> ast.stmt | None:
    """The statement that makes mmengine read the file as a pure-Python config, unless `_base_` comes first."""
    if "import" not in text and "with" not in text:
        return None
    pending: list[ast.AST] = list(tree.body)
    for node in pending:
        if assigned_name(node) == BASE:
            return None
        if isinstance(node, ast.With):
            return node
        if isinstance(node, ast.Import) and not all(is_standard_module(alias.name) for alias in node.names):
            return node
        if isinstance(node, ast.ImportFrom):
            only_config = node.module == "mmengine" and [alias.name for alias in node.names] == ["Config"]
            if node.level or not (only_config or is_standard_module(node.module or "")):
                return node
        pending.extend(part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr))
    return None
