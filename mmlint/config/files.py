"""Turning one file into values, given a way to load its bases. The order of steps is each loader's own."""

from __future__ import annotations

import ast
import re
from typing import Callable

from mmlint.config.bases import BaseFinder, PackageAbsent
from mmlint.config.copying import deep_copy, needs_no_copy, with_scope
from mmlint.config.limits import Budget
from mmlint.config.merge import merge
from mmlint.config.node import Node
from mmlint.config.problems import LoadProblem, Unreadable, record, suggestion
from mmlint.config.python import syntax
from mmlint.config.python.expressions import ITERATOR
from mmlint.config.python.scope import BASE, Scope
from mmlint.config.python.site import FUNCTION, Site
from mmlint.config.python.statements import Statements
from mmlint.config.source import UNSET_VARIABLE, SourceText
from mmlint.config.templates import Templates
from mmlint.config.values import Items, Table, Unknown, Value, kind_of
from mmlint.findings import Finding, Place, Span
from mmlint.records import Enum, dataclass, field, replace
from mmlint.wording import listing

_BASE_AS_NAME = re.compile(r"_base_(?<![\w/]_base_)(?!\w|/)")  # a pattern that starts with a word is searched faster
_MOST_SEARCHES = 5


class Dialect(str, Enum):
    MMCV = "mmcv"
    MMENGINE = "mmengine"
    PURE_PYTHON = "pure Python"


@dataclass
class Loaded:
    """A file merged with its bases."""

    values: Table = field(default_factory=Table)
    problems: list[Finding] = field(default_factory=list)
    bases: dict[Span, str] = field(default_factory=dict)
    """Each entry that names a base, anywhere in the chain, and its file."""
    unseen_bases: dict[Span, str] = field(default_factory=dict)
    imports: set[str] = field(default_factory=set)
    """Names that are imports rather than settings."""
    variables_read: set[Span | None] = field(default_factory=set)
    pure_python: bool = False
    uses_read_base: bool = False
    annotated: dict[str, str] = field(default_factory=dict)
    """The text of each file in the chain that may hold a comment addressed to mmlint."""


@dataclass
class FileReader:
    source: SourceText
    dialect: Dialect
    is_base: bool
    finder: BaseFinder
    load_base: Callable[[str, Dialect, Span], Loaded]
    budget: Budget
    root: str
    result: Loaded
    _missing: int = 0

    def read(self) -> None:
        if not self.source.path.endswith(".py"):
            from mmlint.config.documents import read_document

            self.source.replace_templates(environment=self.dialect is not Dialect.MMCV)
            own = read_document(self.source, self.budget)
            names = own.pop(BASE, None)
            self._finish(own, self._inherit(names), has_bases=names is not None)
            return
        if self.dialect is Dialect.MMCV:
            self.source.replace_templates(environment=False)
        # mmengine parses the file as it is written, to tell its style, before it replaces any template.
        tree = syntax.parse(self.source)
        scope = Scope(self.source, self.budget, self.root)
        scope.variables_read = self.result.variables_read
        marker = syntax.lazy_marker(tree, self.source.text) if self.dialect is Dialect.MMENGINE else None
        if marker and self.is_base:
            message = "this makes the file a pure-Python config, which `_base_` cannot inherit from"
            self._report(LoadProblem.STYLE.at(scope.span(marker), message, "remove it, or put `_base_ = []` above it"))
        if self.dialect is Dialect.MMCV:
            self._read_mmcv(tree, scope)
        elif self.dialect is Dialect.PURE_PYTHON or (marker and not self.is_base):
            self._read_pure_python(tree, scope)
        else:
            replaced = self.source.replace_templates(environment=True)
            self._read_mmengine(syntax.parse(self.source) if replaced else tree, scope)

    def _read_mmcv(self, tree: ast.Module, scope: Scope) -> None:
        scope.names["__file__"] = Value(Unknown("mmcv 1.x runs a temporary copy of the file"), Span(self.source.path))
        scope.names["__name__"] = Value("config", Span(self.source.path))
        Statements(scope).run(tree.body)
        own = self._settings(scope)
        self._finish(own, self._inherit(scope.names.get(BASE)), has_bases=BASE in scope.names)

    def _read_mmengine(self, tree: ast.Module, scope: Scope) -> None:
        statements = Statements(scope)
        lines = [node for node in tree.body if isinstance(node, ast.Assign) and syntax.assigns_base(node)]
        inherited = self._inherit(statements.evaluate(lines[0].value) if lines else None)
        body = [node for node in tree.body if node not in lines]
        scope.base_names = frozenset(inherited)
        scope.names["__name__"] = Value("builtins", Span(self.source.path))
        # Copying the bases is costly, and only a file that names `_base_` again can change them.
        if len(_BASE_AS_NAME.findall(self.source.text)) == len(lines):
            statements.run(body)
            self._finish(self._settings(scope), inherited)
            return
        scope.names[BASE] = self._copy(inherited, attributes=True)
        scope.inherited = live = scope.names[BASE].data
        statements.run(body)
        self._mark_changes(live, inherited, scope)
        self._finish(self._settings(scope), self._copy(live).data)

    def _read_pure_python(self, tree: ast.Module, scope: Scope) -> None:
        self.result.pure_python = scope.lazy = True
        scope.names["__file__"] = Value(self.source.path, Span(self.source.path))
        statements, inherited, unread = Statements(scope), Table(), None
        for node in tree.body:
            if isinstance(node, ast.With) and syntax.reads_bases(node):
                self.result.uses_read_base = True
                for line in node.body:
                    inherited.update(self._import_base(line, scope))
            elif isinstance(node, ast.With) or syntax.assigns_base(node):
                unread = self._reject_in_pure_python(node, scope)
            else:
                statements.run([node])
        self._mark_changes(scope.names, inherited, scope)
        self.result.imports |= scope.imports
        kept = scope.names.like((name, value) for name, value in scope.names.items() if not name.startswith("__"))
        values = self._copy(kept).data
        # The file was written to be merged into a base, which has not been read.
        self.result.values = merge(values, unknown_table(unread), self.result.problems) if unread else values

    def _reject_in_pure_python(self, node: ast.stmt, scope: Scope) -> Unknown:
        span = scope.span(node)
        if isinstance(node, ast.With):
            message, help = "mmengine allows no `with` but `with read_base():` here", "put `_base_ = []` above it"
        else:
            message = "`_base_` cannot be used in a pure-Python config, or in one of its bases"
            help = "move the `_base_` line above the imports, or inherit under `with read_base():` throughout"
        self._report(LoadProblem.STYLE.at(span, message, help))
        unknown = Unknown("the config mixes two styles", computed=False)
        scope.forget_everything(Site(span, self.budget), unknown)
        scope.lazy = False
        return unknown

    def _import_base(self, line: ast.stmt, scope: Scope) -> Table:
        span = scope.span(line)
        if not isinstance(line, ast.ImportFrom) or not line.module:
            self._report(
                LoadProblem.STYLE.at(span, "only `from module import ...` may stand under `with read_base():`")
            )
            scope.names.open = Unknown("a base is not read", computed=False)
            return Table()
        module, level = line.module, line.level
        base = self._load(lambda: (self.finder.find_module(module, level, span), None), span, Dialect.PURE_PYTHON)
        copied: Table = self._copy(base, attributes=True).data
        for alias in line.names:
            if alias.name == "*":
                if base.open:
                    scope.forget_everything(Site(span, self.budget), base.open)
                scope.names.update(copied)
            elif alias.name in copied or base.open:
                scope.names[alias.asname or alias.name] = copied.get(alias.name) or Value(base.open, span)
            else:
                help = suggestion(alias.name, copied)
                self._report(LoadProblem.EVALUATION.at(span, f"KeyError: the base defines no `{alias.name}`", help))
                scope.names[alias.asname or alias.name] = Value(Unknown("its import fails", computed=False), span)
        return base

    def _mark_changes(self, live: Table, before: Table, scope: Scope) -> None:
        """An inherited variable that was edited in place counts as overridden by the edit."""
        for name, span in scope.changed.items():
            if name in live and name in before and live[name].key_span == before[name].key_span:
                live[name] = live[name].stored(span, before[name])

    def _settings(self, scope: Scope) -> Table:
        dropped = {BASE, *scope.imports}
        settings = scope.names.like(
            (name, value)
            for name, value in scope.names.items()
            if name not in dropped and not name.startswith("__") and value.data is not FUNCTION
        )
        if scope.uncopyable and self.dialect is Dialect.MMENGINE:
            self._reject_iterators(settings, scope.uncopyable)
        return settings

    def _reject_iterators(self, settings: Table, made_at: set[Span]) -> None:
        for node in Node(self._copy(settings)).walk():
            if node.data is ITERATOR and node.span in made_at:
                message = "TypeError: mmengine copies every value, and cannot copy a generator or a view of a dict"
                self._report(LoadProblem.EVALUATION.at(node.span, message, "wrap it in `list(...)`"))

    def _inherit(self, names: Value | None) -> Table:
        inherited = Table()
        entries = [] if names is None else names.data if isinstance(names.data, Items) else [names]
        for entry in entries:
            base = self._load_entry(entry)
            self.budget.spend(len(base), entry.span)
            inherited.open = inherited.open or base.open
            if shared := [key for key in base if key in inherited]:
                self._report(_duplicate(entry, shared, inherited[shared[0]], base[shared[0]]))
            clash = Unknown("two bases define it", computed=False)
            inherited.update({**base, **{key: base[key].holding(clash) for key in shared}})
        inherited.open = inherited.open or (getattr(names.data, "open", None) if names else None)
        return inherited

    def _load_entry(self, entry: Value) -> Table:
        if isinstance(entry.data, str):
            packages = self.dialect is not Dialect.MMCV
            return self._load(
                lambda: self.finder.find(entry.data, entry.span, allow_packages=packages), entry.span, self.dialect
            )
        if isinstance(entry.data, Unknown):
            return unknown_table(entry.data)
        message = f"TypeError: `_base_` must be a string or a list of strings, not a {kind_of(entry.data)}"
        self._report(LoadProblem.EVALUATION.at(entry.span, message, "write the bases in square brackets", key=(BASE,)))
        return unknown_table(Unknown("its bases are not read", computed=False))

    def _load(self, find: Callable[[], tuple[str, str | None]], span: Span, dialect: Dialect) -> Table:
        try:
            path, package = find()
            base = self.load_base(path, dialect, span)
        except PackageAbsent as absent:
            self.result.unseen_bases[span] = str(absent)
            return unknown_table(Unknown(f"a base lies in `{absent}`, which was not found", computed=False))
        except Unreadable as error:
            self._report(error.finding)
            self.budget.spend(1000, span)
            self._missing += 1
            self.finder = replace(self.finder, suggests=self._missing < _MOST_SEARCHES)
            return unknown_table(Unknown("a base cannot be read", computed=False))
        for problem in base.problems:
            self._report(problem)
        self.budget.spend((len(base.bases) + len(base.variables_read)) // 10, span)
        self.result.bases.update({span: path, **base.bases})
        self.result.imports |= base.imports
        self.result.variables_read |= base.variables_read
        self.result.annotated.update(base.annotated)
        self.result.unseen_bases.update(base.unseen_bases)
        values: Table = with_scope(Value(base.values, span), package).data if package else base.values
        return values

    def _finish(self, own: Table, inherited: Table, *, has_bases: bool = True) -> None:
        own.pop("_deprecation_", None)
        templated = self.source.placeholders or self.source.garbled or UNSET_VARIABLE in self.source.text
        # mmcv 1.x fills templates only in a file that has bases.
        bases = inherited if has_bases or self.dialect is not Dialect.MMCV else None
        if templated or not needs_no_copy(Value(own, Span(self.source.path, 1, 1)), self.budget):
            own = self._copy(own, on_text=Templates(self.source, bases, self.budget).fill if templated else None).data
        self.result.values = merge(own, inherited, self.result.problems)

    def _copy(
        self, table: Table, *, attributes: bool | None = None, on_text: Callable[[Value], Value] | None = None
    ) -> Value:
        whole = Value(table, Span(self.source.path, 1, 1))
        return deep_copy(whole, self.budget, attributes=attributes, on_text=on_text)

    def _report(self, problem: Finding) -> None:
        record(problem, self.result.problems)


def unknown_table(why: Unknown) -> Table:
    table = Table()
    table.open = why
    return table


def _duplicate(entry: Value, shared: list[str], first: Value, second: Value) -> Finding:
    return LoadProblem.DUPLICATE_KEY.at(
        entry.span,
        f"two bases both define {listing(f'`{key}`' for key in shared)}",
        "bases may share no top-level name: drop one base, or rename the variable in one of them",
        key=(shared[0],),
        related=tuple(Place("defined here", value.key_span or value.span, (shared[0],)) for value in (first, second)),
    )
