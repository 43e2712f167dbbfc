"""Version numbers, and the ranges that a package asserts for others when it is imported."""

from __future__ import annotations

import ast
import functools
import operator
import re
from typing import Iterable, Iterator

from mmlint.catalog.package import parse_file
from mmlint.catalog.syntax import changed_names, dotted, last_name, simple_assignment, statements_in, text_of
from mmlint.records import NamedTuple

_NUMBER = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?(?:\.?rc(\d{1,9}))?")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MIRRORED = str.maketrans("<>", "><")


@functools.lru_cache(maxsize=1024)
def version_key(text: str | None) -> tuple[int, ...] | None:
    """Sorts as releases do, a candidate before its release. What follows, such as `+cu118` or `a0`, is dropped."""
    number = _NUMBER.match(text or "")
    if number is None:
        return None
    return (*(int(part or 0) for part in number.groups()[:3]), *((0, int(number[4])) if number[4] else (1, 0)))


class Bound(NamedTuple):
    sign: str
    number: str

    def __str__(self) -> str:
        return self.sign + self.number

    def admits(self, number: str | None) -> bool | None:
        """None if `number` is no version."""
        theirs, ours = version_key(number), version_key(self.number)
        return None if theirs is None or ours is None else bool(_COMPARISONS[self.sign](theirs, ours))


def narrowest(bounds: Iterable[Bound]) -> list[Bound]:
    """A lower and an upper bound that imply all of these; empty if they leave no version."""
    given = [bound for bound in bounds if version_key(bound.number)]
    lower = sorted((b for b in given if ">" in b.sign), key=lambda b: (version_key(b.number), b.sign == ">"))[-1:]
    upper = sorted((b for b in given if "<" in b.sign), key=lambda b: (version_key(b.number), b.sign == "<="))[:1]
    return [] if lower and upper and not upper[0].admits(lower[0].number) else [*lower, *upper]


class Guard(NamedTuple):
    """An `assert` on the version of another package."""

    about: str
    bounds: tuple[Bound, ...]
    line: int


class _VersionOf(NamedTuple):
    package: str


def read_guards(path: str) -> Iterator[Guard]:
    """Those that always run when the file is imported. People edit and remove them, so no table could stand in."""
    tree = parse_file(path)
    values: dict[str, str | _VersionOf | None] = {}
    for statement in tree.body if tree else ():
        if isinstance(statement, ast.Assert):
            found: dict[str, list[Bound]] = {}
            for package, bound in _bounds(statement.test, values):
                found.setdefault(package, []).append(bound)
            yield from (Guard(package, tuple(bounds), statement.lineno) for package, bounds in found.items())
        elif assigned := simple_assignment(statement):
            values.update(dict.fromkeys(assigned[0], _value(assigned[1], values)))
        elif not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            inner = (each for each in (statement, *statements_in(statement)) if not hasattr(each, "body"))
            values.update(dict.fromkeys(name for each in inner for name in changed_names(each)))


def _value(node: ast.expr, values: dict[str, str | _VersionOf | None]) -> str | _VersionOf | None:
    if isinstance(node, ast.Call) and last_name(node) in ("digit_version", "parse") and len(node.args) == 1:
        return _value(node.args[0], values)
    name = dotted(node) or ""
    if name in values:
        return values[name]
    package, _, attribute = name.partition(".")
    return _VersionOf(package) if attribute == "__version__" else text_of(node)


def _bounds(test: ast.expr, values: dict[str, str | _VersionOf | None]) -> Iterator[tuple[str, Bound]]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for part in test.values:
            yield from _bounds(part, values)
    elif isinstance(test, ast.Compare):
        operands = [_value(node, values) for node in (test.left, *test.comparators)]
        for left, comparison, right in zip(operands, test.ops, operands[1:]):
            sign = _SIGNS.get(type(comparison))
            if sign and isinstance(left, _VersionOf) and isinstance(right, str):
                yield left.package, Bound(sign, right)
            elif sign and isinstance(right, _VersionOf) and isinstance(left, str):
                yield right.package, Bound(sign.translate(_MIRRORED), left)
