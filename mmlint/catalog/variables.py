"""What the variables of a constructor stand for, where that is the same throughout it."""

from __future__ import annotations

import ast
from collections import Counter

from mmlint.catalog.expressions import encode
from mmlint.catalog.outline import COMPUTED, Expression
from mmlint.catalog.syntax import (
    argument,
    changed_targets,
    dotted,
    last_name,
    own_attribute,
    parameter_names,
    subscript_of,
    text_of,
)

_MOST_SUBSTITUTIONS = 50


class Variables:
    """`["$", name]` stands for an argument as it was given, and `["$", ".name"]` for an attribute of the class."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self._kwargs = function.args.kwarg.arg if function.args.kwarg else None
        self._parameters = parameter_names(function)
        self._certain: list[ast.stmt] = []
        for statement in function.body:
            if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                break
            if not hasattr(statement, "body"):
                self._certain.append(statement)
        changed = (target for statement in function.body for target in changed_targets(statement, nested=True))
        self._changes = Counter(map(_variable, changed))
        self._values: dict[str | None, ast.expr] = {}
        for assignment in self._certain:
            if isinstance(assignment, (ast.Assign, ast.AnnAssign)) and assignment.value:
                targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
                self._values.update(dict.fromkeys(map(_variable, targets), assignment.value))
        for name, value in self._values.items():
            if name and self._changes[name] > 1:  # it may be changed under its other name
                self._changes[_variable(value)] += 2
        self._substitutions = 0

    def always_runs(self, statement: ast.AST) -> bool:
        return statement in self._certain

    def always_evaluates(self, node: ast.AST) -> bool:
        return any(node in ast.walk(statement) for statement in self._certain)

    def encode(self, node: ast.expr | None) -> Expression:
        self._substitutions = 0
        return self._encode(node)

    def _encode(self, node: ast.expr | None) -> Expression:
        if node is None:
            return COMPUTED
        if key := self.keyword(node):
            return ["$", key]
        attribute = own_attribute(node)
        return (
            self._meaning(f"self.{attribute}", node)
            if attribute
            else encode(node, lambda name: self._meaning(name, node))
        )

    def _meaning(self, name: str, use: ast.expr) -> Expression:
        head = name.partition(".")[0]
        if head not in self._parameters and not self._changes[head]:
            return None
        variable = name[len("self") :] if name.startswith("self.") else name
        if "." in variable[1:] or variable in ("self", self._kwargs):
            return COMPUTED
        if not self._changes[variable]:
            return ["$", variable]
        value = self._values.get(variable)
        self._substitutions += 1
        if value is None or self._changes[variable] > 1 or variable in self._parameters:
            return COMPUTED
        if value.lineno >= use.lineno or self._substitutions > _MOST_SUBSTITUTIONS:
            return COMPUTED
        found = self._encode(value)
        return ["or", None] if found is None else found  # a bare None would leave the name to the module

    def keyword(self, node: ast.AST) -> str | None:
        """The `name` of `kwargs.pop('name', default)` and its kin."""
        if isinstance(node, ast.IfExp) and isinstance(test := node.test, ast.Compare):
            is_given = isinstance(test.ops[0], ast.In) and dotted(test.comparators[0]) == self._kwargs
            return text_of(test.left) if is_given and text_of(test.left) == self.keyword(node.body) else None
        if isinstance(node, ast.Subscript) and self._kwargs and dotted(node.value) == self._kwargs:
            return text_of(subscript_of(node))
        if isinstance(node, ast.Call) and dotted(node.func) == f"{self._kwargs}.{last_name(node)}":
            return text_of(argument(node, 0, "key")) if last_name(node) in ("get", "pop") else None
        return None


def _variable(node: ast.AST) -> str | None:
    attribute = own_attribute(node)
    return f".{attribute}" if attribute else node.id if isinstance(node, ast.Name) else None
