"""The text of a piece of code that is the same under every Python, however the code is laid out and annotated."""

from __future__ import annotations

import ast
import itertools
from typing import Any, Iterator

from mmlint.catalog.history.essence import BLOCKS
from mmlint.catalog.history.members import MARK_LENGTH, digest
from mmlint.catalog.syntax import dotted

_IGNORED = frozenset(("ctx", "kind", "annotation", "returns", "type_comment", "type_params", "simple", "msg"))
_NAMES = ("id", "attr", "arg")


def canonical(node: ast.AST) -> tuple[str, list[str]]:
    """Its text and its words. The statements nested in a statement are left out."""
    words: set[str] = set()
    return _text(node, words), sorted(words - {"self"})


def mark_of(node: ast.AST) -> str:
    return digest(canonical(node)[0], MARK_LENGTH)


def flattened(statements: list[Any], place: str = "") -> Iterator[tuple[str, ast.AST]]:
    """Each statement, with the blocks that it lies in."""
    for statement in statements:
        yield place, statement
        for block in BLOCKS:
            yield from flattened(getattr(statement, block, []), f"{place}/{block}")


def _text(node: Any, words: set[str]) -> str:
    if isinstance(node, list):
        return "[" + ",".join(_text(item, words) for item in node) + "]"
    if isinstance(node, ast.Constant):
        words.update([node.value] if isinstance(node.value, str) else ())
        return ascii(node.value)
    if not isinstance(node, ast.AST):
        return ascii(node)
    node = _plain_form(node)
    parts = []
    for name, value in sorted(ast.iter_fields(node)):
        is_block = name in BLOCKS and isinstance(value, list)
        if name not in _IGNORED and not is_block and value not in (None, []):
            words.update([value] if name in _NAMES else ())
            parts.append(f"{name}={_text(value, words)}")
    return f"{type(node).__name__}({','.join(parts)})"


def _plain_form(node: Any) -> ast.AST:
    kind = type(node).__name__
    if kind == "Subscript":
        return ast.Subscript(node.value, _key(node.slice), node.ctx)
    if kind == "AnnAssign":
        return ast.Assign([node.target], node.value)
    if kind == "Raise" and isinstance(node.exc, ast.Call):
        return ast.Raise(node.exc.func, node.cause)
    if kind == "Call" and dotted(node.func) == "super":
        return ast.Call(node.func, [], [])
    if kind == "JoinedStr":  # Pythons differ in how they cut the text between the fields
        parts = [part for part in node.values if getattr(part, "value", None) != ""]
        runs = [(key, list(run)) for key, run in itertools.groupby(parts, lambda part: isinstance(part, ast.Constant))]
        return ast.JoinedStr([part for is_text, run in runs for part in (_joined(run) if is_text else run)])
    plain: ast.AST = node
    return plain


def _joined(texts: list[Any]) -> list[Any]:
    return [ast.Constant("".join(text.value for text in texts))]


def _key(node: Any) -> Any:
    """Python 3.8 has nodes of its own for the keys of subscripts."""
    if type(node).__name__ == "ExtSlice":
        return ast.Tuple([_key(part) for part in node.dims], ast.Load())
    return node.value if type(node).__name__ == "Index" else node
