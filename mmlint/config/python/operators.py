"""Arithmetic, comparisons and string formatting."""

from __future__ import annotations

import ast
import operator
import re
from typing import Any, Callable, Sequence

from mmlint.config.limits import check_bits
from mmlint.config.python.site import CannotTell, Site, known
from mmlint.config.values import Items, Table, Value

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}


def unary(site: Site, sign: ast.AST, operand: Value) -> Value:
    if isinstance(sign, ast.Not):
        return site.make(not known(operand), operand)
    return site.compute(_OPERATORS[type(sign)], operand)


def binary(site: Site, sign: ast.AST, left: Value, right: Value) -> Value:
    a, b = known(left), known(right)
    if isinstance(sign, ast.Add) and isinstance(a, (Items, tuple)) and type(a) is type(b):
        return site.make(type(a)([*a, *b]), left, right)
    if isinstance(sign, ast.BitOr) and isinstance(a, Table) and isinstance(b, Table):
        return site.make(Table({**a, **b}), left, right)
    if isinstance(sign, ast.Mult):
        repeated, times = (b, a) if isinstance(a, int) else (a, b)
        if isinstance(times, int) and isinstance(repeated, (Items, tuple)):
            site.budget.spend(len(repeated) * max(times, 0), site.span)
            return site.make(type(repeated)(list(repeated) * max(times, 0) if repeated else []), left, right)
        if isinstance(times, int) and isinstance(repeated, (str, bytes)):
            site.budget.spend_on_text(len(repeated) * max(times, 0), site.span)
    if isinstance(a, int) and isinstance(b, int) and b > 0:
        if isinstance(sign, ast.Pow) and abs(a) > 1:
            check_bits((a.bit_length() - 1) * b, site.span)
        elif isinstance(sign, ast.LShift):
            check_bits(b, site.span)
    if isinstance(sign, ast.Mod) and isinstance(a, (str, bytes)):
        if not isinstance(a, str) or re.search(r"[%)][-+ #\d.]*\*", a):
            raise CannotTell("the format is computed")
        check_format(site, re.findall(r"[%)][-+ #\d.]*", a), right)
    return site.compute(_OPERATORS[type(sign)], left, right)


def compare(site: Site, sign: ast.AST, left: Value, right: Value) -> Value:
    if isinstance(sign, (ast.Is, ast.IsNot)):
        a, b = known(left), known(right)
        if not any(side is None or isinstance(side, (bool, Table, Items)) for side in (a, b)):
            raise CannotTell("`is` on numbers or strings depends on the interpreter")
        return site.make((a is b) == isinstance(sign, ast.Is), left, right)
    if isinstance(sign, (ast.In, ast.NotIn)) and isinstance(known(right), Table):
        return site.make((site.key(left) in right.data) == isinstance(sign, ast.In), left, right)
    return site.compute(_OPERATORS[type(sign)], left, right)


def check_format(site: Site, fields: Sequence[str], *arguments: Value) -> None:
    """Refuse a format whose widths, or whose repeated fields, would make a giant string."""
    numbers = [digits for field in fields for digits in re.findall(r"\d+", field)]
    widths = sum(int(digits) if len(digits) < 100 else 10**100 for digits in numbers)
    longest = max((len(str(site.plain(argument))) for argument in arguments), default=0)
    site.budget.spend_on_text(widths + len(fields) * longest, site.span)
