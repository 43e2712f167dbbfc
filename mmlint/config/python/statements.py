"""Execution of statements."""

from __future__ import annotations

import ast
from typing import Any, Callable, Sequence

from mmlint.config.limits import OPERATION_STEPS
from mmlint.config.python import containers, operators
from mmlint.config.python.expressions import Expressions, method_for
from mmlint.config.python.scope import Scope
from mmlint.config.python.site import CannotTell, Raises, Site, known, spoil
from mmlint.config.python.syntax import assigned_name
from mmlint.config.values import Items, Members, Symbol, Table, Unknown, Value
from mmlint.records import NamedTuple

_JUMPS = (ast.Break, ast.Continue)


class Parsed(NamedTuple):
    node: Any

    @property
    def name(self) -> str | None:
        return assigned_name(self.node)

    def value_in(self, scope: Scope) -> Value:
        return Expressions(scope).evaluate(self.node.value)

    def run(self, scope: Scope) -> None:
        Statements(scope).run([self.node])


class Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.expressions = Expressions(scope)
        self.evaluate = self.expressions.evaluate

    def run(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            site = Site(self.scope.span(node), self.scope.budget)
            site.budget.spend(OPERATION_STEPS, site.span)
            try:
                handler: Callable[[Any, Site], Any] | None = getattr(self, method_for(type(node)), None)
                if handler is None:
                    raise CannotTell(f"a `{type(node).__name__.lower()}` statement is not evaluated")
                handler(node, site)
            except CannotTell as gap:
                self.scope.forget_effects(site, node, self.scope.unknown(gap.unknown, site.span).data)
            except Raises as error:
                self.scope.forget_effects(site, node, self.scope.fail(error, site.span).data)

    def _expr(self, node: ast.Expr, site: Site) -> None:
        self.evaluate(node.value)

    def _assign(self, node: ast.Assign, site: Site) -> None:
        first = node.targets[0]
        alone = len(node.targets) == 1
        if alone and isinstance(node.value, ast.Lambda) and isinstance(first, ast.Name):
            self.scope.define(first.id, node.value)
            return
        value = self.evaluate(node.value, iterated=alone and isinstance(first, (ast.Tuple, ast.List)))
        for target in node.targets:
            self.expressions.bind(target, value, self._store)

    def _annassign(self, node: ast.AnnAssign, site: Site) -> None:
        if node.value:
            self._store(node.target, self.evaluate(node.value))

    def _augassign(self, node: ast.AugAssign, site: Site) -> None:
        if any(isinstance(part, ast.Call) for part in ast.walk(node.target)):
            raise CannotTell("the target of this operator is computed")
        old = self.evaluate(node.target)
        extends = isinstance(old.data, Items) and isinstance(node.op, ast.Add)
        operand = self.evaluate(node.value, iterated=extends)
        if extends:
            self.scope.note_change(old, site.span)
            old.data.extend(site.elements(operand))
            self._store(node.target, old)
        elif isinstance(node.op, ast.Add) and old.data is self.scope.inherited and old.data:
            raise Raises("TypeError: mmengine reads only the first `_base_` line", "name every base in one list")
        elif isinstance(old.data, (Items, Table, Members)):
            raise CannotTell("this in-place operator is not evaluated")
        else:
            self._store(node.target, operators.binary(site, node.op, old, operand))

    def _store(self, target: Any, value: Value) -> None:
        site = Site(self.scope.span(target), self.scope.budget)
        if isinstance(target, ast.Name):
            self.scope.write(target.id, value, site.span)
        elif isinstance(target, ast.Starred):
            raise Raises("SyntaxError: a starred name can be assigned only among others", "remove the `*`")
        else:
            self._change(target, site, lambda owner, key: containers.set_item(site, owner, key, value))

    def _delete(self, node: ast.Delete, site: Site) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.evaluate(target)
                self.scope.names.pop(target.id, None)
            elif isinstance(target, (ast.Attribute, ast.Subscript)):
                self._change(target, site, lambda owner, key: containers.delete_item(site, owner, key))
            else:
                raise CannotTell("this `del` is not evaluated")

    def _change(self, target: Any, site: Site, apply: Callable[[Value, Any], object]) -> None:
        owner = self.evaluate(target.value)
        if isinstance(owner.data, Symbol):
            return
        self.scope.note_change(owner, site.span)
        try:
            if isinstance(target, ast.Attribute):
                apply(self.expressions.attribute_owner(owner, target.attr), target.attr)
            else:
                apply(owner, self.expressions.subscript_key(target, site))
        except Raises as error:
            spoil(site, owner, self.scope.fail(error, site.span).data)

    def _if(self, node: ast.If, site: Site) -> None:
        self.run(node.body if known(self.evaluate(node.test)) else node.orelse)

    def _for(self, node: ast.For, site: Site) -> None:
        if any(isinstance(part, _JUMPS) for part in ast.walk(node)):
            raise CannotTell("a loop with `break` or `continue` is not evaluated")
        for item in self.scope.rounds(self.evaluate(node.iter, iterated=True), site):
            self.expressions.bind(node.target, item, self._store)
            self.run(node.body)
        self.run(node.orelse)

    def _assert(self, node: ast.Assert, site: Site) -> None:
        if not known(self.evaluate(node.test)):
            raise Raises("AssertionError: this assertion does not hold")

    def _raise(self, node: ast.Raise, site: Site) -> None:
        raise Raises("the config raises an exception here")

    def _return(self, node: ast.stmt, site: Site) -> None:
        place = "a loop" if isinstance(node, _JUMPS) else "a function"
        raise Raises(f"SyntaxError: `{type(node).__name__.lower()}` outside {place}", "remove it")

    _break = _continue = _return

    def _functiondef(self, node: ast.FunctionDef, site: Site) -> None:
        if node.decorator_list:
            raise CannotTell("a decorator is not evaluated")
        self.scope.define(node.name, node)

    def _import(self, node: ast.Import, site: Site) -> None:
        for alias in node.names:
            dotted = alias.name if alias.asname else alias.name.partition(".")[0]
            self.scope.bind_import(alias.asname or dotted, dotted, site.span)

    def _importfrom(self, node: ast.ImportFrom, site: Site) -> None:
        for alias in node.names:
            if alias.name != "*":
                self.scope.bind_import(alias.asname or alias.name, f"{node.module}.{alias.name}", site.span)
            elif self.scope.lazy:
                raise Raises("`import *` is allowed only under `with read_base():`", "import each name")
            else:
                self.scope.names.open = Unknown(f"`from {node.module} import *` is not followed")
