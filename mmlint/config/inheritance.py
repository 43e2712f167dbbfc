"""What the reading of a file has in every style: its bases, its problems, and the merge."""

from __future__ import annotations

from typing import Callable

from mmlint.config.bases import BaseFinder, PackageAbsent
from mmlint.config.copying import deep_copy, needs_no_copy, with_scope
from mmlint.config.limits import Budget
from mmlint.config.merge import merge
from mmlint.config.problems import LoadProblem, Unreadable, record
from mmlint.config.python.scope import BASE
from mmlint.config.source import UNSET_VARIABLE, SourceText
from mmlint.config.templates import Templates
from mmlint.config.values import Items, Table, Unknown, Value, kind_of
from mmlint.findings import Finding, Place, Span
from mmlint.records import Enum, dataclass, field, replace
from mmlint.wording import listing

_MOST_SEARCHES = 5
_CLASH = Unknown("two bases define it", computed=False)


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
class ConfigFile:
    source: SourceText
    dialect: Dialect
    is_base: bool
    finder: BaseFinder
    load_base: Callable[[str, Dialect, Span], Loaded]
    budget: Budget
    root: str
    result: Loaded
    _missing: int = 0

    def inherit(self, names: Value | None) -> Table:
        inherited = Table()
        entries = [] if names is None else names.data if isinstance(names.data, Items) else [names]
        for entry in entries:
            base = self._load_entry(entry)
            self.budget.spend(len(base), entry.span)
            inherited.open = inherited.open or base.open
            if shared := [key for key in base if key in inherited]:
                self.report(_duplicate(entry, shared, inherited[shared[0]], base[shared[0]]))
                base = base.like({**base, **{key: base[key].holding(_CLASH) for key in shared}})
            inherited.update(base)
        inherited.open = inherited.open or (getattr(names.data, "open", None) if names else None)
        return inherited

    def _load_entry(self, entry: Value) -> Table:
        if isinstance(entry.data, str):
            packages = self.dialect is not Dialect.MMCV
            return self.load(
                lambda: self.finder.find(entry.data, entry.span, allow_packages=packages), entry.span, self.dialect
            )
        if isinstance(entry.data, Unknown):
            return unknown_table(entry.data)
        message = f"TypeError: `_base_` must be a string or a list of strings, not a {kind_of(entry.data)}"
        self.report(LoadProblem.EVALUATION.at(entry.span, message, "write the bases in square brackets", key=(BASE,)))
        return unknown_table(Unknown("its bases are not read", computed=False))

    def load(self, find: Callable[[], tuple[str, str | None]], span: Span, dialect: Dialect) -> Table:
        try:
            path, package = find()
            base = self.load_base(path, dialect, span)
        except PackageAbsent as absent:
            self.result.unseen_bases[span] = str(absent)
            return unknown_table(Unknown(f"a base lies in `{absent}`, which was not found", computed=False))
        except Unreadable as error:
            self.report(error.finding)
            self.budget.spend(1000, span)
            self._missing += 1
            self.finder = replace(self.finder, suggests=self._missing < _MOST_SEARCHES)
            return unknown_table(Unknown("a base cannot be read", computed=False))
        for problem in base.problems:
            self.report(problem)
        self.budget.spend((len(base.bases) + len(base.variables_read)) // 10, span)
        self.result.bases.update({span: path, **base.bases})
        self.result.imports |= base.imports
        self.result.variables_read |= base.variables_read
        self.result.annotated.update(base.annotated)
        self.result.unseen_bases.update(base.unseen_bases)
        values: Table = with_scope(Value(base.values, span), package).data if package else base.values
        return values

    def finish(self, own: Table, inherited: Table, *, has_bases: bool = True) -> None:
        own.pop("_deprecation_", None)
        templated = self.source.placeholders or self.source.garbled or UNSET_VARIABLE in self.source.text
        # mmcv 1.x fills templates only in a file that has bases.
        bases = inherited if has_bases or self.dialect is not Dialect.MMCV else None
        if templated or not needs_no_copy(Value(own, Span(self.source.path, 1, 1)), self.budget):
            own = self.copy(own, on_text=Templates(self.source, bases, self.budget).fill if templated else None).data
        self.result.values = merge(own, inherited, self.result.problems)

    def copy(
        self, table: Table, *, attributes: bool | None = None, on_text: Callable[[Value], Value] | None = None
    ) -> Value:
        whole = Value(table, Span(self.source.path, 1, 1))
        return deep_copy(whole, self.budget, attributes=attributes, on_text=on_text)

    def report(self, problem: Finding) -> None:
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
