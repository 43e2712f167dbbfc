"""Python expressions in the form that JSON can hold and `evaluation` can compute."""

from __future__ import annotations

import ast
from typing import Callable, Optional

from mmlint.catalog.evaluation import FUNCTIONS, METHODS, TYPE_TESTS
from mmlint.catalog.outline import COMPUTED, Expression
from mmlint.catalog.syntax import dotted, last_name, subscript_of, texts_of

Names = Callable[[str], Optional[Expression]]
"""What a dotted name stands for in a local scope; None leaves it to the module."""

_KINDS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.List: "list",
    ast.Tuple: "tuple",
    ast.Set: "set",
}
# A view follows its dict, so it is good only where it is run through at once.
_VIEWS = ("keys", "values")
_SHORTEST_PALETTE = 9


def encode(node: ast.AST | None, local: Names = lambda name: None, iterated: bool = False) -> Expression:
    if isinstance(node, ast.Constant):
        return node.value if node.value is None or isinstance(node.value, (str, int, float)) else COMPUTED
    if name := dotted(node):
        bound = local(name)
        return ["name", name] if bound is None else bound
    if isinstance(node, ast.Dict):
        pairs = ([value] if key is None else [key, value] for key, value in zip(node.keys, node.values))
        return ["dict", *([encode(part, local) for part in pair] for pair in pairs)]
    if isinstance(node, (ast.List, ast.Tuple)) and _is_palette(node.elts):
        return ["colours", len(node.elts)]
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return _whole(_KINDS[type(node)], *(encode(item, local) for item in node.elts))
    if isinstance(node, ast.ListComp) or (isinstance(node, ast.GeneratorExp) and iterated):
        return _comprehension(node, local)
    return _call(node, local, iterated) if isinstance(node, ast.Call) else _operation(node, local)


def _comprehension(node: ast.ListComp | ast.GeneratorExp, local: Names) -> Expression:
    loop, *others = node.generators
    if others or loop.ifs or not isinstance(loop.target, ast.Name):
        return COMPUTED
    variable = loop.target.id

    def inside(name: str) -> Expression | None:
        return ["it", name] if name == variable else COMPUTED if name.partition(".")[0] == variable else local(name)

    return _whole("each", encode(node.elt, inside), variable, encode(loop.iter, local, iterated=True))


def _whole(kind: str | None, *operands: Expression) -> Expression:
    return COMPUTED if kind is None or COMPUTED in operands else [kind, *operands]


def _is_palette(items: list[ast.expr]) -> bool:
    colours = (item.elts if isinstance(item, (ast.List, ast.Tuple)) else [] for item in items)
    return len(items) >= _SHORTEST_PALETTE and all([type(encode(part)) for part in rgb] == [int] * 3 for rgb in colours)


def _operation(node: ast.AST | None, local: Names) -> Expression:
    if isinstance(node, ast.UnaryOp):
        operand = encode(node.operand, local)
        if isinstance(node.op, ast.USub) and isinstance(operand, (int, float)):
            return -operand
        return _whole(_KINDS.get(type(node.op)), operand)
    if isinstance(node, ast.BinOp):
        return _whole(_KINDS.get(type(node.op)), encode(node.left, local), encode(node.right, local))
    if isinstance(node, ast.BoolOp):
        return [_KINDS[type(node.op)], *(encode(operand, local) for operand in node.values)]
    if isinstance(node, ast.IfExp):
        return _whole("either", *(encode(part, local) for part in (node.test, node.body, node.orelse)))
    if isinstance(node, ast.Compare):
        parts = [encode(node.left, local)]
        for sign, right in zip(node.ops, node.comparators):
            parts += [_KINDS[type(sign)], encode(right, local, iterated=isinstance(sign, (ast.In, ast.NotIn)))]
        return _whole("compare", *parts)
    if isinstance(node, ast.Subscript):
        owner, key = encode(node.value, local), subscript_of(node)
        if isinstance(key, ast.Slice) and key.step is None:
            return _whole("slice", owner, *(end and encode(end, local) for end in (key.lower, key.upper)))
        return _whole("item", owner, encode(key, local))
    return COMPUTED


def _call(call: ast.Call, local: Names, iterated: bool) -> Expression:
    name, function = last_name(call), dotted(call.func)
    if function and local(function) is not None:
        function = None
    if function == "dict":
        unpacked = ([encode(item, local)] for item in call.args)
        named = ([*([item.arg] if item.arg else []), encode(item.value, local)] for item in call.keywords)
        return ["dict", *unpacked, *named]
    if call.keywords or (name in _VIEWS and not iterated):
        return COMPUTED
    if function == "dict.fromkeys" and len(call.args) == 2 and isinstance(call.args[0], (ast.List, ast.Tuple)):
        keys = texts_of(call.args[0])
        return ["same", encode(call.args[1], local), *keys] if keys else COMPUTED
    # Taking a copy for the original only makes more things unknown.
    if function in ("copy.deepcopy", "copy.copy", "deepcopy") and len(call.args) == 1:
        return encode(call.args[0], local)
    if function in FUNCTIONS or (function and name in TYPE_TESTS and len(call.args) == 2):
        return _whole(f"{name}()", *(encode(given, local, iterated=function in FUNCTIONS) for given in call.args))
    if isinstance(call.func, ast.Attribute) and name == "copy" and not call.args:
        return encode(call.func.value, local)
    if isinstance(call.func, ast.Attribute) and name in METHODS:
        return _whole(f".{name}", *(encode(part, local) for part in (call.func.value, *call.args)))
    return COMPUTED
