"""The ranges of versions that a package asserts for others when it is imported."""

from __future__ import annotations

import ast
from typing import Iterator

from mmlint.catalog.syntax import (
    changed_names,
    dotted,
    last_name,
    parse_file,
    simple_assignment,
    statements_in,
    text_of,
)
from mmlint.catalog.versions import Bound
from mmlint.records import NamedTuple

_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MIRRORED = str.maketrans("<>", "><")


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
