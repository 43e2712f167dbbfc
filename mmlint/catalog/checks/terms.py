"""The expressions that checks are made of, as terms."""

from __future__ import annotations

import ast
from typing import Container

from mmlint.catalog.checks.effects import variable_of
from mmlint.catalog.checks.logic import Term
from mmlint.catalog.checks.operations import FUNCTIONS, METHODS, TYPE_TESTS
from mmlint.catalog.expressions import dotted, last_name

_SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.USub: "negative",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
_DISPLAYS = {ast.List: "list", ast.Tuple: "tuple", ast.Set: "set"}
# Iterators are played as lists, which is the same only where they are consumed at once.
_ITERATORS = ("zip", "enumerate")
_CONSUMERS = ("all", "any", "sum", "min", "max", "list", "tuple", "set", "sorted", *_ITERATORS)


class UnsupportedError(Exception):
    """The expression has no term."""


class Terms:
    def __init__(self, local_names: Container[str], captured: Container[str]) -> None:
        """`captured` are the variables that inner functions use, at times that cannot be told."""
        self._locals = local_names
        self._captured = captured

    def read(self, node: ast.AST, consumed: bool = False) -> Term:
        if isinstance(node, ast.Constant):
            return _literal(node.value)
        if isinstance(node, (ast.Name, ast.Attribute)):
            return self._name(node)
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return [_DISPLAYS[type(node)], *map(self.read, node.elts)]
        if isinstance(node, ast.Call):
            return self._call(node, consumed)
        if isinstance(node, ast.Subscript):
            return self._subscript(node)
        if isinstance(node, ast.ListComp) or (isinstance(node, ast.GeneratorExp) and consumed):
            return self._comprehension(node)
        if isinstance(node, ast.IfExp):
            return ["either", self.read(node.test), self.read(node.body), self.read(node.orelse)]
        return self._operation(node)

    def target(self, node: ast.AST) -> Term:
        if isinstance(node, (ast.Tuple, ast.List)):
            return ["tuple", *map(self.target, node.elts)]
        variable = variable_of(node)
        if variable is None or variable == "self" or variable.startswith(".__") or variable in self._captured:
            raise UnsupportedError
        return variable

    def _name(self, node: ast.AST) -> Term:
        name = dotted(node)
        if name and name.partition(".")[0] not in self._locals:
            return ["global", name]
        return self.target(node)

    def _operation(self, node: ast.AST) -> Term:
        if isinstance(node, ast.Compare):
            pairs = ([_symbol(op), self.read(right)] for op, right in zip(node.ops, node.comparators))
            return ["compare", self.read(node.left), *pairs]
        if isinstance(node, ast.BoolOp):
            return [_symbol(node.op), *map(self.read, node.values)]
        if isinstance(node, ast.BinOp):
            return [_symbol(node.op), self.read(node.left), self.read(node.right)]
        if isinstance(node, ast.UnaryOp):
            return [_symbol(node.op), self.read(node.operand)]
        raise UnsupportedError

    def _subscript(self, node: ast.Subscript) -> Term:
        # Python 3.8 wraps the key in an Index node.
        key = next(ast.iter_child_nodes(node.slice)) if type(node.slice).__name__ == "Index" else node.slice
        if isinstance(key, ast.Slice) and key.step is None:
            return ["slice", self.read(node.value), *(end and self.read(end) for end in (key.lower, key.upper))]
        return ["item", self.read(node.value), self.read(key)]

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Term:
        loop, *further = node.generators
        if further or loop.ifs:
            raise UnsupportedError
        return ["each", self.read(node.elt), self.target(loop.target), self.read(loop.iter, consumed=True)]

    def _call(self, call: ast.Call, consumed: bool) -> Term:
        name, function = last_name(call), dotted(call.func) or ""
        is_global = function != "" and function.partition(".")[0] not in self._locals
        if call.keywords:
            raise UnsupportedError
        if is_global and name in TYPE_TESTS and len(call.args) == 2:
            return [f"{name}()", self.read(call.args[0]), self._types(call.args[1])]
        if is_global and function in ("copy.deepcopy", "deepcopy") and len(call.args) == 1:
            return self.read(call.args[0])  # taking a copy for the original only makes more things unknown
        if is_global and function in FUNCTIONS and (consumed or function not in _ITERATORS):
            return [f"{name}()", *(self.read(given, name in _CONSUMERS) for given in call.args)]
        if isinstance(call.func, ast.Attribute) and name in METHODS:
            return [f".{name}", self.read(call.func.value), *map(self.read, call.args)]
        raise UnsupportedError

    def _types(self, node: ast.expr) -> Term:
        names = [dotted(item) for item in (node.elts if isinstance(node, ast.Tuple) else [node])]
        if any(name is None or name.partition(".")[0] in self._locals for name in names):
            raise UnsupportedError
        return ["types", *names]


def _literal(value: object) -> Term:
    if isinstance(value, str):
        return ["text", value]
    if value is None or isinstance(value, float) or (isinstance(value, int) and value.bit_length() <= 64):
        return value
    raise UnsupportedError


def _symbol(operator: ast.AST) -> str:
    if type(operator) not in _SYMBOLS:
        raise UnsupportedError
    return _SYMBOLS[type(operator)]
