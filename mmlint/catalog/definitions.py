"""Reads one class or function statement."""

from __future__ import annotations

import ast

from mmlint.catalog.checks.slicing import slice_class
from mmlint.catalog.constructors import HARMLESS_DECORATORS, read_constructor
from mmlint.catalog.expressions import encode
from mmlint.catalog.outline import COMPUTED, Definition, Expression
from mmlint.catalog.syntax import changed_names, dotted, last_name, own_call, simple_assignment

# These bases add no constructor, method or attribute that a config could meet.
_NEUTRAL_BASES = ("object", "ABC", "Generic", "Protocol")


def read_class(node: ast.ClassDef) -> Definition:
    attributes: dict[str, tuple[int, Expression]] = {}
    methods: list[str] = []
    constructor = None

    def own(name: str) -> Expression:
        if name.partition(".")[0] not in attributes:
            return None
        return attributes[name][1] if name in attributes else COMPUTED

    for statement in node.body:
        if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)):
            methods.append(statement.name)
            if isinstance(statement, ast.FunctionDef) and statement.name == "__init__":
                constructor = read_constructor(statement, True, own)
        elif assigned := simple_assignment(statement):
            attributes.update(dict.fromkeys(assigned[0], (statement.lineno, encode(assigned[1], own))))
        else:
            changed = (name.partition(".")[0] for name in changed_names(statement))
            attributes.update(dict.fromkeys(changed, (statement.lineno, COMPUTED)))

    bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
    has_checks, logic = slice_class(node)
    return Definition(
        line=node.lineno,
        is_class=True,
        bases=[dotted(base) for base in bases if last_name(base) not in _NEUTRAL_BASES],
        methods=list(dict.fromkeys(methods)),
        attributes=attributes,
        plain=all(last_name(decorator) in HARMLESS_DECORATORS for decorator in node.decorator_list)
        and all(last_name(keyword.value) == "ABCMeta" for keyword in node.keywords)
        and "__new__" not in methods
        and "__init__" not in attributes,
        constructor=constructor,
        delegates={
            method.name: calls
            for method in node.body
            if isinstance(method, ast.FunctionDef) and (calls := _delegates(method))
        },
        has_checks=has_checks,
        logic=logic,
    )


def read_function(node: ast.FunctionDef, registered: bool) -> Definition:
    """Only a registered function's parameters are kept; the rest would double a snapshot."""
    constructor = read_constructor(node, False) if registered else None
    return Definition(node.lineno, False, [], [], {}, registered, constructor, {})


def _delegates(method: ast.FunctionDef) -> list[tuple[str | None, bool]]:
    calls = (
        own_call(node) for node in ast.walk(method) if isinstance(node, ast.Call) and last_name(node) == method.name
    )
    # `hook.method(self)` looks like `Base.method(self)`.
    found = (
        call for call in calls if call and (call.through_super or not (call.base or "x").rpartition(".")[2].islower())
    )
    return list(dict.fromkeys((call.base, call.through_super) for call in found))
