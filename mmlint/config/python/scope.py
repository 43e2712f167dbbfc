"""The state of one running file: its names, its imports, and what went wrong."""

from __future__ import annotations

import ast
import contextlib
import sys
from typing import Any, Iterator

from mmlint.config.limits import MOST_PROBLEMS, Budget
from mmlint.config.problems import Problem
from mmlint.config.python import functions
from mmlint.config.python.methods import CHANGING_METHODS
from mmlint.config.python.site import MISUSED_TEMPLATE, Raises, spoil
from mmlint.config.source import Source
from mmlint.config.values import Symbol, Table, Unknown, Value
from mmlint.findings import Finding, Severity, Span
from mmlint.wording import did_you_mean, near_matches

BASE = "_base_"
FUNCTION = Unknown("functions defined in a config are not evaluated")
_FAILED = Unknown("its expression fails", computed=False)
# Before Python 3.10 there is no list of the standard library; these are the modules that configs import.
_STANDARD_MODULES = getattr(sys, "stdlib_module_names", None) or frozenset(
    """__future__ ast collections copy csv datetime functools glob importlib itertools json logging math operator os
    pathlib pickle platform random re shutil socket string subprocess sys tempfile time typing uuid warnings""".split()
)


def is_standard_module(name: str) -> bool:
    return name.partition(".")[0] in _STANDARD_MODULES


class Scope:
    def __init__(self, source: Source, budget: Budget, root: str, *, lazy: bool = False) -> None:
        self.source, self.budget, self.root, self.lazy = source, budget, root, lazy
        self.names = Table()
        self.inherited: Table | None = None
        """The merged bases, where the file can reach them as `_base_`."""
        self.base_names: frozenset[str] = frozenset()
        self.changed: dict[str, Span] = {}
        """Variables whose contents this file changed in place, and where it first did."""
        self.functions: dict[str, ast.AST] = {}
        self.variables_read: set[Span | None] = set()
        self.imports: set[str] = set()
        self._locals: list[dict[str, Value]] = []

    def span(self, node: Any) -> Span:
        return self.source.byte_span(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)

    def keyword_span(self, keyword: Any) -> Span:
        width = len(keyword.arg.encode())
        if hasattr(keyword, "lineno"):
            return self.source.byte_span(keyword.lineno, keyword.col_offset, keyword.lineno, keyword.col_offset + width)
        # Python 3.8 gives keywords no position: search back from the value.
        number, end = keyword.value.lineno, keyword.value.col_offset
        while number > 0 and (start := self.source.encoded_lines[number - 1].rfind(keyword.arg.encode(), 0, end)) < 0:
            number, end = number - 1, None
        return self.source.byte_span(number, start, number, start + width) if number else self.span(keyword.value)

    def read(self, name: str, at: Span) -> Value | None:
        for local in reversed(self._locals):
            if name in local:
                return local[name]
        value = self.names.get(name)
        if value is None or name == BASE:
            return value
        self.variables_read.add(value.key_span)
        return value.read_as(name, at)

    def write(self, name: str, value: Value, at: Span) -> None:
        old = self.names.get(name)
        # Only the value from another file is history; a loop's earlier rounds are not.
        if old is not None and (old.key_span or old.span).path == at.path:
            old = old.replaced
        self.names[name] = value.stored(at, old)

    @contextlib.contextmanager
    def comprehension(self) -> Iterator[dict[str, Value]]:
        local: dict[str, Value] = {}
        self._locals.append(local)
        try:
            yield local
        finally:
            self._locals = [other for other in self._locals if other is not local]

    def imported(self, dotted: str, span: Span) -> Value:
        return Value(functions.CONSTANTS.get(dotted, Symbol(dotted)), span)

    def bind_import(self, name: str, dotted: str, span: Span) -> None:
        self.write(name, self.imported(dotted, span), span)
        self.imports.add(name)

    def check_callable(self, function: str) -> None:
        if self.lazy and not function.startswith("builtins.") and not is_standard_module(function):
            message = f"RuntimeError: `{function}` cannot be called, as a pure-Python config imports lazily"
            raise Raises(message, "write `dict(type=...)`; in a classic config, put the `_base_` line above the import")

    def note_change(self, container: Value, at: Span) -> None:
        for use in container.uses:
            if use.at.path == at.path:
                self.changed.setdefault(use.name, at)

    def unknown(self, why: Unknown, span: Span) -> Value:
        if why is MISUSED_TEMPLATE:
            self.report(misused_template(span))
            why = Unknown(why.why, computed=False)
        return Value(why, span)

    def fail(self, error: Raises, span: Span) -> Value:
        self.report(Problem.EVALUATION.at(span, str(error), error.help))
        return Value(_FAILED, span)

    def report(self, problem: Finding) -> None:
        if len(self.source.problems) < MOST_PROBLEMS and problem not in self.source.problems:
            self.source.problems.append(problem)

    def undefined(self, name: str) -> Raises:
        if name in self.base_names:
            help: str | None = f"a child cannot see its bases' names; write `{{{{_base_.{name}}}}}`, or define it here"
        else:
            help = did_you_mean(near_matches(name, [*self.names, "True", "False", "None", "dict"]))
        return Raises(f"NameError: `{name}` is not defined", help)

    def base_hint(self, owner: Value) -> str | None:
        is_base = BASE in self.names and owner.data is self.names[BASE].data
        return "mmcv 1.x has no `_base_.name`; write `{{_base_.name}}`" if is_base else None

    def forget_everything(self, why: Unknown) -> None:
        spoil(Value(self.names, Span(self.source.path)), why)

    def forget_effects(self, code: ast.AST, why: Unknown) -> None:
        """Make unknown whatever `code`, which is not evaluated, could assign or change."""
        pending, followed = [code], set()
        while pending:
            node = pending.pop()
            self.budget.spend(1, Span(self.source.path, getattr(code, "lineno", 1), 1))
            pending.extend(ast.iter_child_nodes(node))
            if isinstance(node, ast.Name) and node.id in self.functions and node.id not in followed:
                followed.add(node.id)
                pending.append(self.functions[node.id])
            if isinstance(
                node, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For, ast.With, ast.NamedExpr, ast.Delete)
            ):
                self._forget_targets(node, why)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                for alias in node.names:
                    self.write(
                        alias.asname or alias.name.partition(".")[0], Value(FUNCTION, self.span(node)), self.span(node)
                    )
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node not in self.functions.values():
                self.define(node.name, node)
            elif isinstance(node, ast.Call):
                self._forget_arguments(node, why)

    def define(self, name: str, function: ast.AST) -> None:
        self.functions[name] = function
        self.write(name, Value(FUNCTION, self.span(function)), self.span(function))

    def _forget_targets(self, node: Any, why: Unknown) -> None:
        if isinstance(node, ast.With):
            targets = [item.optional_vars for item in node.items if item.optional_vars]
        else:
            targets = getattr(node, "targets", None) or [node.target]
        # The new name may be an alias, through which later code changes the original.
        aliased = node.iter if isinstance(node, ast.For) else getattr(node, "value", None)
        if isinstance(aliased, (ast.Name, ast.Attribute, ast.Subscript)) or isinstance(node, ast.For):
            self._spoil_names_in(aliased, why)
        for part in (part for target in targets for part in ast.walk(target)):
            if isinstance(part, ast.Name):
                if isinstance(part.ctx, ast.Load) or isinstance(node, ast.AugAssign):
                    self._spoil_names_in(part, why)
                if not isinstance(part.ctx, ast.Load):
                    self.write(part.id, Value(why, self.span(node)), self.span(part))

    def _forget_arguments(self, call: ast.Call, why: Unknown) -> None:
        function = self._dotted_name(call.func)
        if function in functions.SEES_EVERY_NAME:
            self.forget_everything(why)
        elif isinstance(call.func, ast.Attribute) and function is None:
            if call.func.attr in CHANGING_METHODS:
                self._spoil_names_in(call.func, why)
        elif function is None or not (function == "builtins.dict" or functions.leaves_arguments_alone(function)):
            self._spoil_names_in(call, why)

    def _dotted_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute):
            owner = self._dotted_name(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        data = self.names[node.id].data if node.id in self.names else Symbol(f"builtins.{node.id}")
        return data if isinstance(data, Symbol) else None

    def _spoil_names_in(self, code: Any, why: Unknown) -> None:
        for node in ast.walk(code):
            if isinstance(node, ast.Name) and (value := self.read(node.id, self.span(node))):
                spoil(value, why)


def misused_template(span: Span) -> Finding:
    return Problem.TEMPLATE.at(
        span,
        "a `{{_base_...}}` template works only as a whole value; here it leaves a random placeholder in the text",
        "under mmengine write `_base_.name` without the braces; under mmcv 1.x repeat the value",
        severity=Severity.WARNING,
    )
