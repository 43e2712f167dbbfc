"""mmengine's pure-Python style, in which a config imports its bases."""

from __future__ import annotations

import ast

from mmlint.config.inheritance import ConfigFile, Dialect, unknown_table
from mmlint.config.merge import merge
from mmlint.config.problems import LoadProblem, suggestion
from mmlint.config.python import syntax
from mmlint.config.python.scope import BASE, Scope
from mmlint.config.python.site import Site
from mmlint.config.python.statements import Statements
from mmlint.config.values import Table, Unknown, Value
from mmlint.findings import Span


def read_pure_python(file: ConfigFile, tree: ast.Module, scope: Scope) -> None:
    file.result.pure_python = scope.lazy = True
    scope.names["__file__"] = Value(file.source.path, Span(file.source.path))
    statements, inherited, unread = Statements(scope), Table(), None
    for node in tree.body:
        if isinstance(node, ast.With) and syntax.reads_bases(node):
            file.result.uses_read_base = True
            for line in node.body:
                inherited.update(_import_base(file, line, scope))
        elif isinstance(node, ast.With) or syntax.assigned_name(node) == BASE:
            unread = _reject(file, node, scope)
        else:
            statements.run([node])
    scope.mark_changes(scope.names, inherited)
    file.result.imports |= scope.imports
    kept = scope.names.like((name, value) for name, value in scope.names.items() if not name.startswith("__"))
    values = file.copy(kept).data
    # The file was written to be merged into a base, which has not been read.
    file.result.values = merge(values, unknown_table(unread), file.result.problems) if unread else values


def _reject(file: ConfigFile, node: ast.stmt, scope: Scope) -> Unknown:
    span = scope.span(node)
    if isinstance(node, ast.With):
        message, help = "mmengine allows no `with` but `with read_base():` here", "put `_base_ = []` above it"
    else:
        message = "`_base_` cannot be used in a pure-Python config, or in one of its bases"
        help = "move the `_base_` line above the imports, or inherit under `with read_base():` throughout"
    file.report(LoadProblem.STYLE.at(span, message, help))
    unknown = Unknown("the config mixes two styles", computed=False)
    scope.forget_everything(Site(span, file.budget), unknown)
    scope.lazy = False
    return unknown


def _import_base(file: ConfigFile, line: ast.stmt, scope: Scope) -> Table:
    span = scope.span(line)
    if not isinstance(line, ast.ImportFrom) or not line.module:
        file.report(LoadProblem.STYLE.at(span, "only `from module import ...` may stand under `with read_base():`"))
        scope.names.open = Unknown("a base is not read", computed=False)
        return Table()
    module, level = line.module, line.level
    base = file.load(lambda: (file.finder.find_module(module, level, span), None), span, Dialect.PURE_PYTHON)
    copied: Table = file.copy(base, attributes=True).data
    for alias in line.names:
        if alias.name == "*":
            if base.open:
                scope.forget_everything(Site(span, file.budget), base.open)
            scope.names.update(copied)
        elif alias.name in copied or base.open:
            scope.names[alias.asname or alias.name] = copied.get(alias.name) or Value(base.open, span)
        else:
            help = suggestion(alias.name, copied)
            file.report(LoadProblem.EVALUATION.at(span, f"KeyError: the base defines no `{alias.name}`", help))
            scope.names[alias.asname or alias.name] = Value(Unknown("its import fails", computed=False), span)
    return base
