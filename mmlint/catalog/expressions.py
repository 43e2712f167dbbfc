"""Python expressions reduced to the literals and names in them, in a form that JSON can hold."""

from __future__ import annotations

import ast
from typing import Callable, Iterator, Optional

from mmlint.catalog.outline import COMPUTED, Expression

Names = Callable[[str], Optional[Expression]]
"""What a dotted name stands for in a local scope; None leaves it to the module."""

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_SHORTEST_PALETTE = 9
MUTATORS = ("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse", "update", "setdefault")


def dotted(node: ast.AST | None) -> str | None:
    """`a.b.c` as text, or None for any other kind of expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return None


def last_name(node: ast.AST) -> str:
    """The `c` of `a.b.c` or of `a.b.c(...)`."""
    named = node.func if isinstance(node, ast.Call) else node
    if isinstance(named, ast.Attribute):
        return named.attr
    return named.id if isinstance(named, ast.Name) else ""


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def texts_of(node: ast.AST | None) -> list[str] | None:
    """The strings of a literal list, or one string as a list."""
    items = node.elts if isinstance(node, (ast.List, ast.Tuple)) else [node]
    texts = [text for text in map(text_of, items) if text is not None]
    return texts if len(texts) == len(items) else None


def subscript_key(node: ast.Subscript) -> str | None:
    # Python 3.8 wraps the key in an Index node.
    key = next(ast.iter_child_nodes(node.slice)) if type(node.slice).__name__ == "Index" else node.slice
    return text_of(key)


def argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    if position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def statements_in(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but several times faster for leaving expressions out."""
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for statement in getattr(node, block, ()):
            yield statement
            yield from statements_in(statement)


def encode(node: ast.AST | None, local: Names = lambda name: None) -> Expression:
    """A scalar as itself; else `[kind, ...]`, the kind being an operator or one of

    list, tuple, dict (pairs, or one item to unpack), as-list, as-tuple, colours (a length), name,
    same (a value and the keys that have it), and `?`.
    """
    if isinstance(node, ast.Constant):
        return node.value if node.value is None or isinstance(node.value, (str, int, float)) else COMPUTED
    if name := dotted(node):
        bound = local(name)
        return ["name", name] if bound is None else bound
    if isinstance(node, (ast.List, ast.Tuple)):
        return _sequence(node, local)
    if isinstance(node, ast.Dict):
        pairs = ([value] if key is None else [key, value] for key, value in zip(node.keys, node.values))
        return ["dict", *([encode(part, local) for part in pair] for pair in pairs)]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        operand = encode(node.operand, local)
        return -operand if isinstance(operand, (int, float)) else COMPUTED
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return [_OPERATORS[type(node.op)], encode(node.left, local), encode(node.right, local)]
    return _call(node, local) if isinstance(node, ast.Call) else COMPUTED


def _sequence(node: ast.List | ast.Tuple, local: Names) -> Expression:
    if any(isinstance(item, ast.Starred) for item in node.elts):
        return COMPUTED
    if len(node.elts) >= _SHORTEST_PALETTE and all(map(_is_colour, node.elts)):
        return ["colours", len(node.elts)]
    return ["list" if isinstance(node, ast.List) else "tuple", *(encode(item, local) for item in node.elts)]


def _is_colour(node: ast.expr) -> bool:
    if not isinstance(node, (ast.List, ast.Tuple)) or len(node.elts) != 3:
        return False
    return all(isinstance(item, ast.Constant) and isinstance(item.value, int) for item in node.elts)


def _call(node: ast.Call, local: Names) -> Expression:
    function = dotted(node.func)
    if function == "dict":
        unpacked = ([encode(item, local)] for item in node.args)
        named = ([*([item.arg] if item.arg else []), encode(item.value, local)] for item in node.keywords)
        return ["dict", *unpacked, *named]
    if function == "dict.fromkeys" and len(node.args) == 2 and isinstance(node.args[0], (ast.List, ast.Tuple)):
        keys = texts_of(node.args[0])
        return ["same", encode(node.args[1], local), *keys] if keys else COMPUTED
    if len(node.args) == 1 and function in ("list", "tuple"):
        return [f"as-{function}", encode(node.args[0], local)]
    if len(node.args) == 1 and function in ("copy.deepcopy", "copy.copy", "deepcopy"):
        return encode(node.args[0], local)
    if not node.args and isinstance(node.func, ast.Attribute) and node.func.attr == "copy":
        return encode(node.func.value, local)
    return COMPUTED
