"""Assignments of plain data, read from their lines without Python's parser.

They are most of every config. This module never judges: a statement that it does not take goes to the parser, and so
does the whole file on any doubt.
"""

from __future__ import annotations

import re
from typing import Any, Container, Sequence

from mmlint.config.limits import MOST_DEPTH
from mmlint.config.python.scope import BASE, Scope, Statement
from mmlint.config.python.tokens import CLOSE, IN_THE_MAKING, OPEN, VARIABLE, Token, tokens_of
from mmlint.config.source import SourceText
from mmlint.config.values import Table, Value
from mmlint.findings import Span
from mmlint.records import NamedTuple

_new = tuple.__new__


class _Assignment(NamedTuple):
    name: str
    target: Table
    """The name with its value."""
    variables: list[tuple[Any, Any]]
    """Each container and key where the name of a variable stands in for its value."""
    steps: int
    last_line: int

    def value_in(self, scope: Scope) -> Value:
        for container, key in self.variables:
            written = container[key]
            container[key] = (scope.read(written.data, written.span) or written).stored(written.key_span)
        scope.budget.spend(self.steps, self.target[self.name].span)
        return self.target[self.name]

    def run(self, scope: Scope) -> None:
        value = self.value_in(scope)
        scope.write(self.name, value, value.key_span or value.span)


class _NotPlain(Exception):
    """Holds the number of the line that shows it."""


def plain_statements(source: SourceText) -> Sequence[Statement] | None:
    """All those of the file, or None to leave it to the parser."""
    if not source.is_plain or source.has_templates:
        return None
    lines = source.text.split("\n")
    tokens = list(map(tokens_of, lines))
    found: dict[int, _Assignment] = {}
    variables: set[str] = set()
    number, has_others = 1, False
    while number <= len(lines):
        if tokens[number - 1] != ():
            try:
                found[number] = assignment = _assignment(tokens, number, source.path, variables)
                variables.add(assignment.name)
                number = assignment.last_line
            except _NotPlain as end:
                number, has_others = end.args[0], True
        number += 1
    return _among_others(found, lines) if has_others else list(found.values())


def _among_others(found: dict[int, _Assignment], lines: list[str]) -> list[Statement] | None:
    """A `pass` in place of each shows whether it is a statement at all, rather than part of a string or of a call."""
    import ast

    from mmlint.config.python.statements import Parsed
    from mmlint.config.python.syntax import parse_text

    for number, assignment in found.items():
        lines[number - 1 : assignment.last_line] = ["pass", *[""] * (assignment.last_line - number)]
    rest = "\n".join(lines)
    try:
        body = parse_text(rest).body if found else []
    except (SyntaxError, ValueError):
        return None
    # Other kinds of statement can delete a variable, define `dict` or change the file's style.
    if not body or not {*map(type, body)} <= {ast.Pass, ast.Assign, ast.Expr} or re.search(r"dict(?!\()", rest):
        return None
    merged: list[Statement] = [
        found.pop(node.lineno) if type(node) is ast.Pass and node.lineno in found else Parsed(node) for node in body
    ]
    return None if found else merged


def _assignment(tokens: Sequence[Sequence[Token] | None], first: int, path: str, known: Container[str]) -> _Assignment:
    """The statement is read as the one entry of a dict that has no brackets."""
    target = Table()
    inside: Any = target
    around: list[tuple[Any, Value]] = []
    variables: list[tuple[Any, Any]] = []
    steps, separated = 0, True
    for number in range(first, len(tokens) + 1):
        if (line := tokens[number - 1]) is None:
            break
        for homes, key, key_start, key_end, kind, data, start, end, has_comma in line:
            if type(inside) not in homes:
                raise _NotPlain(number)
            if kind == CLOSE:
                only_groups = type(inside) is list and len(inside) == 1 and not separated
                if only_groups or not 0 < len(around) < MOST_DEPTH // 2:
                    raise _NotPlain(number)
                outer, value = around.pop()
                value.span = _new(Span, (*value.span[:3], number, end))
                value.data = IN_THE_MAKING[type(inside)](inside) if type(inside) in IN_THE_MAKING else inside
                inside = outer
            elif not separated or (key and key in inside):
                raise _NotPlain(number)
            else:
                value = Value(data, _new(Span, (path, number, start, number, end)))
                if kind == VARIABLE:
                    # mmengine runs the `_base_` line apart, and what is in the making cannot get a value later.
                    if data not in known or BASE in (data, key, *target) or type(inside) in IN_THE_MAKING:
                        raise _NotPlain(number)
                    variables.append((inside, key or len(inside)))
                if key:
                    inside[key], value.key_span = value, _new(Span, (path, number, key_start, number, key_end))
                else:
                    inside.append(value)
                if kind == OPEN:
                    around.append((inside, value))
                    inside = data()
            separated = has_comma or kind == OPEN
        steps += len(line)
        if not around:
            (name, value), *others = target.items()
            if others or separated or (value.key_span or value.span).column != 1:
                break
            return _Assignment(name, target, variables, steps, number)
    raise _NotPlain(number)
