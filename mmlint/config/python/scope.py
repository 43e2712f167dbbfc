"""The state of one running file: its names, its imports, and what went wrong."""

from __future__ import annotations

import contextlib
import itertools
import sys
from typing import Any, Iterable, Iterator, Protocol

from mmlint.config.limits import Budget
from mmlint.config.problems import LoadProblem, record, suggestion
from mmlint.config.python import functions
from mmlint.config.python.site import FUNCTION, MISUSED_TEMPLATE, CannotTell, Raises, Site, known, spoil
from mmlint.config.source import SourceText
from mmlint.config.values import Items, Symbol, Table, Unknown, Value
from mmlint.findings import Finding, Severity, Span

BASE = "_base_"
_FAILED = Unknown("its expression fails", computed=False)
# Before Python 3.10 there is no list of the standard library; these are the modules that configs import.
_STANDARD_MODULES = getattr(sys, "stdlib_module_names", None) or frozenset(
    """__future__ ast collections copy csv datetime functools glob importlib itertools json logging math operator os
    pathlib pickle platform random re shutil socket string subprocess sys tempfile time typing uuid warnings""".split()
)


def is_standard_module(name: str) -> bool:
    return name.partition(".")[0] in _STANDARD_MODULES


class Statement(Protocol):
    """One at the top level of a file."""

    @property
    def name(self) -> str | None:
        """The variable that it assigns first."""

    def value_in(self, scope: Scope) -> Value:
        """What an assignment would assign."""

    def run(self, scope: Scope) -> None: ...


class Scope:
    def __init__(self, source: SourceText, budget: Budget, root: str) -> None:
        self.source, self.budget, self.root = source, budget, root
        self.span = source.span_of
        self.lazy = False
        self.names = Table()
        self.inherited: Table | None = None
        """The merged bases, where the file can reach them as `_base_`."""
        self.base_names: frozenset[str] = frozenset()
        self.changed: dict[str, Span] = {}
        """Variables whose contents this file changed in place, and where it first did."""
        self.functions: dict[str, Any] = {}
        """Their syntax trees. A file of plain data is read without importing `ast`."""
        self.variables_read: set[Span | None] = set()
        self.imports: set[str] = set()
        self.failures = 0
        self.uncopyable: set[Span] = set()
        """Where generators and views of dicts were made without being used up."""
        self._locals: list[dict[str, Value]] = []
        self._escaped = Items()
        """Values that an unknown value may be an alias of."""

    def run(self, body: Iterable[Statement]) -> None:
        for statement in body:
            statement.run(self)

    def read(self, name: str, at: Span) -> Value | None:
        for local in reversed(self._locals):
            if name in local:
                return local[name]
        value = self.names.get(name)
        if value is None or name == BASE:
            return value
        self.variables_read.add(value.key_span)
        return value.read_as(name, at)

    def is_free(self, name: str) -> bool:
        return not self._locals and name not in self.names

    def write(self, name: str, value: Value, at: Span) -> None:
        old = self.names.get(name)
        # Only the value from another file is history; a loop's earlier rounds are not.
        if old is not None and (old.key_span or old.span).path == at.path:
            old = old.replaced
        self.names[name] = value.stored(at, old)
        if not self.lazy:
            self.imports.discard(name)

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

    def mark_changes(self, live: Table, before: Table) -> None:
        """An inherited variable that was edited in place counts as overridden by the edit."""
        for name, span in self.changed.items():
            if name in live and name in before and live[name].key_span == before[name].key_span:
                live[name] = live[name].stored(span, before[name])

    def unknown(self, why: Unknown, span: Span) -> Value:
        if why is MISUSED_TEMPLATE:
            self.report(misused_template(span))
            why = Unknown(why.why, computed=False)
        return Value(why, span)

    def fail(self, error: Raises, span: Span) -> Value:
        self.failures += 1
        self.report(LoadProblem.EVALUATION.at(span, str(error), error.help))
        return Value(_FAILED, span)

    def rounds(self, iterable: Value, site: Site) -> Iterator[Value]:
        """The rounds of a loop, up to the first that fails: one mistake is reported once."""
        failures, items = self.failures, site.elements(iterable)
        # As in Python, the loop sees the changes that it makes to a list.
        for item in iterable.data if isinstance(iterable.data, Items) else items:
            site.budget.spend(1, site.span)
            yield item.taken_from(iterable) if isinstance(iterable.data, Items) else item
            known(iterable)
            if self.failures > failures:
                raise CannotTell(_FAILED)

    def report(self, problem: Finding) -> None:
        record(problem, self.source.problems)

    def undefined(self, name: str) -> Raises:
        if name in self.base_names:
            help: str | None = f"a child cannot see its bases' names; write `{{{{_base_.{name}}}}}`, or define it here"
        else:
            help = suggestion(name, itertools.chain(["True", "False", "None", "dict"], self.names))
        return Raises(f"NameError: `{name}` is not defined", help)

    def base_hint(self, owner: Value) -> str | None:
        is_base = BASE in self.names and owner.data is self.names[BASE].data
        return "mmcv 1.x has no `_base_.name`; write `{{_base_.name}}`" if is_base else None

    def forget_everything(self, site: Site, why: Unknown) -> None:
        spoil(site, Value(self.names, site.span), why)

    def forget_effects(self, site: Site, code: Any, why: Unknown) -> None:
        """Make unknown whatever `code`, which is not evaluated, could assign or change."""
        import ast

        from mmlint.config.python.effects import Effects

        effects = Effects(code, self.names, self.functions, site)
        if effects.sees_every_name:
            self.forget_everything(site, why)
        if effects.changes_values or why.computed:
            self._escaped.extend(filter(None, (self.read(name, self.span(at)) for name, at in effects.reached.items())))
        if effects.changes_values:
            spoil(site, Value(self._escaped, site.span), why)
            self._escaped = Items()
        # A name that is only perhaps assigned may still hold its old value.
        self._escaped.extend(self.names[name] for name in effects.assigned if name in self.names)
        for name, node in effects.assigned.items():
            if name == "*":
                self.names.open = why
            elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                self.define(name, node)
            else:
                # The loaders drop modules and functions from a config.
                is_import = isinstance(node, (ast.Import, ast.ImportFrom))
                dropped = is_import and (name not in self.names or name in self.imports)
                self.write(name, Value(FUNCTION if dropped else why, site.span), self.span(node))

    def define(self, name: str, function: Any) -> None:
        self.functions[name] = function
        self.write(name, Value(FUNCTION, self.span(function)), self.span(function))


def misused_template(span: Span) -> Finding:
    return LoadProblem.TEMPLATE.at(
        span,
        "a `{{_base_...}}` template works only as a whole value; here it leaves a random placeholder in the text",
        "under mmengine write `_base_.name` without the braces; under mmcv 1.x repeat the value",
        severity=Severity.WARNING,
    )
