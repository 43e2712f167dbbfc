"""Turning one file into values, given a way to load its bases. The order of steps is each loader's own.

Python's parser and the evaluator are imported only for a file that holds more than plain data.
"""

from __future__ import annotations

import re
from typing import Sequence

from mmlint.config.inheritance import ConfigFile, Dialect
from mmlint.config.node import Node
from mmlint.config.problems import LoadProblem
from mmlint.config.python.plain import plain_statements
from mmlint.config.python.scope import BASE, Scope, Statement
from mmlint.config.python.site import FUNCTION, ITERATOR
from mmlint.config.values import Table, Unknown, Value
from mmlint.findings import Span

_BASE_AS_NAME = re.compile(r"_base_(?<![\w/]_base_)(?!\w|/)")  # a pattern that starts with a word is searched faster


class FileReader(ConfigFile):
    def read(self) -> None:
        if not self.source.path.endswith(".py"):
            from mmlint.config.documents import read_document

            self.source.replace_templates(environment=self.dialect is not Dialect.MMCV)
            own = read_document(self.source, self.budget)
            names = own.pop(BASE, None)
            self.finish(own, self.inherit(names), has_bases=names is not None)
            return
        if self.dialect is Dialect.MMCV:
            self.source.replace_templates(environment=False)
        scope = Scope(self.source, self.budget, self.root)
        scope.variables_read = self.result.variables_read
        if self.dialect is Dialect.PURE_PYTHON or (body := plain_statements(self.source)) is None:
            self._read_parsed(scope)
        elif self.dialect is Dialect.MMCV:
            self._read_mmcv(body, scope)
        else:
            self._read_mmengine(body, scope)

    def _read_parsed(self, scope: Scope) -> None:
        from mmlint.config.pure_python import read_pure_python
        from mmlint.config.python import syntax
        from mmlint.config.python.statements import Parsed

        # mmengine parses the file as it is written, to tell its style, before it replaces any template.
        tree = syntax.parse(self.source)
        marker = syntax.lazy_marker(tree, self.source.text) if self.dialect is Dialect.MMENGINE else None
        if marker and self.is_base:
            message = "this makes the file a pure-Python config, which `_base_` cannot inherit from"
            self.report(LoadProblem.STYLE.at(scope.span(marker), message, "remove it, or put `_base_ = []` above it"))
        if self.dialect is Dialect.MMCV:
            self._read_mmcv([*map(Parsed, tree.body)], scope)
        elif self.dialect is Dialect.PURE_PYTHON or (marker and not self.is_base):
            read_pure_python(self, tree, scope)
        else:
            tree = syntax.parse(self.source) if self.source.replace_templates(environment=True) else tree
            self._read_mmengine([*map(Parsed, tree.body)], scope)

    def _read_mmcv(self, body: Sequence[Statement], scope: Scope) -> None:
        scope.names["__file__"] = Value(Unknown("mmcv 1.x runs a temporary copy of the file"), Span(self.source.path))
        scope.names["__name__"] = Value("config", Span(self.source.path))
        scope.run(body)
        own = self._settings(scope)
        self.finish(own, self.inherit(scope.names.get(BASE)), has_bases=BASE in scope.names)

    def _read_mmengine(self, whole: Sequence[Statement], scope: Scope) -> None:
        lines = [statement for statement in whole if statement.name == BASE]
        inherited = self.inherit(lines[0].value_in(scope) if lines else None)
        body = [statement for statement in whole if statement.name != BASE]
        scope.base_names = frozenset(inherited)
        scope.names["__name__"] = Value("builtins", Span(self.source.path))
        # Copying the bases is costly, and only a file that names `_base_` again can change them.
        if len(_BASE_AS_NAME.findall(self.source.text)) == len(lines):
            scope.run(body)
            self.finish(self._settings(scope), inherited)
            return
        scope.names[BASE] = self.copy(inherited, attributes=True)
        scope.inherited = live = scope.names[BASE].data
        scope.run(body)
        scope.mark_changes(live, inherited)
        self.finish(self._settings(scope), self.copy(live).data)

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
        for node in Node(self.copy(settings)).walk():
            if node.data is ITERATOR and node.span in made_at:
                message = "TypeError: mmengine copies every value, and cannot copy a generator or a view of a dict"
                self.report(LoadProblem.EVALUATION.at(node.span, message, "wrap it in `list(...)`"))
