"""Evaluation of expressions."""

from __future__ import annotations

import ast
import re
from typing import Any, Callable, Iterator, Sequence

from mmlint.config.limits import OPERATION_STEPS, check_bits
from mmlint.config.node import shared
from mmlint.config.python import containers, functions, operators
from mmlint.config.python.scope import Scope
from mmlint.config.python.site import ITERATOR, CannotTell, Raises, Site, known, spoil
from mmlint.config.source import UNSET_VARIABLE
from mmlint.config.values import Items, Iteration, JoinedText, Symbol, Table, Unknown, Value, kind_of

_SIMPLE_STRING = r"""'([^'\n]*)'|"([^"\n]*)"|#.*"""
_DISPLAYS = frozenset((ast.Constant, ast.List, ast.Tuple))
"""Each makes a new value, which can be given its key in place."""
_REPEATED = Unknown("its keyword cannot be passed", computed=False)


@shared
def method_for(kind: type) -> str:
    return f"_{kind.__name__.lower()}"


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._span, self._keyword_span, self._budget = scope.span, scope.source.keyword_span, scope.budget

    def evaluate(self, node: Any, *, iterated: bool = False) -> Value:
        """`iterated` says that the caller only runs through the result, once and at once."""
        span, budget, kind = self._span(node), self._budget, type(node)
        budget.left -= 1 if kind is ast.Constant else OPERATION_STEPS
        if budget.left < 0:
            raise budget.exhausted(span)
        if kind is ast.Constant:
            if type(node.value) is int and node.value >> 32:
                check_bits(node.value.bit_length(), span)
            return Value(node.value, span)
        site = tuple.__new__(Site, (span, budget))
        try:
            handler: Callable[[Any, Site], Value] | None = getattr(self, method_for(kind), None)
            if handler is None:
                raise CannotTell(f"a `{type(node).__name__}` expression is not evaluated")
            value = handler(node, site)
        except CannotTell as gap:
            unknown = self.scope.unknown(gap.unknown, span)
            if not isinstance(node, (ast.Name, ast.Attribute)):
                self.scope.forget_effects(site, node, unknown.data)
            return unknown
        except Raises as error:
            return self.scope.fail(error, span)
        if type(value.data) is not Iteration or iterated:
            return value
        if not value.data.copyable:
            self.scope.uncopyable.add(span)
        self.scope.forget_effects(site, node, Unknown(ITERATOR.why))
        return Value(ITERATOR, span)

    def bind(self, target: Any, value: Value, store: Callable[[Any, Value], None]) -> None:
        """Unpack `value` over the tuples in `target`, and `store` each piece."""
        if not isinstance(target, (ast.Tuple, ast.List)):
            store(target, value)
            return
        site = Site(self.scope.span(target), self.scope.budget)
        items = list(site.elements(value))
        targets = [getattr(part, "value", part) if isinstance(part, ast.Starred) else part for part in target.elts]
        for index, part in enumerate(target.elts):
            if isinstance(part, ast.Starred) and len(items) >= len(targets) - 1:
                end = len(items) - (len(targets) - index - 1)
                items[index:end] = [site.make(Items(items[index:end]))]
        if len(items) != len(targets):
            raise Raises(f"ValueError: {len(items)} values cannot be unpacked into {len(targets)} names")
        for part, item in zip(targets, items):
            self.bind(part, item, store)

    def subscript_key(self, node: Any, site: Site) -> Any:
        index = node.slice.value if type(node.slice).__name__ == "Index" else node.slice  # Python 3.8
        if isinstance(index, ast.Slice):
            return slice(*(part and site.key(self.evaluate(part)) for part in (index.lower, index.upper, index.step)))
        if not isinstance(index, ast.expr) or any(isinstance(part, ast.Slice) for part in getattr(index, "elts", ())):
            raise CannotTell("an array is indexed")
        return site.key(self.evaluate(index))

    def attribute_owner(self, owner: Value, name: str) -> Value:
        """`owner`, if its attributes are its keys."""
        data = owner.data if isinstance(owner.data, Table) else known(owner)
        if isinstance(data, Table) and data.attributes:
            return owner
        if isinstance(data, Table) and not hasattr(dict, name):
            raise Raises(f"AttributeError: a plain dict has no attribute `{name}`", f"write `[{name!r}]`")
        if isinstance(data, (Items, tuple)) and not hasattr(list, name):
            raise Raises(f"AttributeError: a {kind_of(data)} has no attribute `{name}`", "pick an entry with `[0]`")
        if type(data) is str and not hasattr(str, name):
            raise Raises(f"AttributeError: a string has no attribute `{name}`", self.scope.base_hint(owner))
        raise CannotTell(f"`.{name}` is not evaluated")

    def _name(self, node: ast.Name, site: Site) -> Value:
        if (value := self.scope.read(node.id, site.span)) is not None:
            return value
        if node.id == UNSET_VARIABLE:
            raise CannotTell(Unknown("an environment variable is not set", computed=False))
        if self.scope.names.open and node.id != "dict":
            raise CannotTell(self.scope.names.open)
        if symbol := functions.builtin(node.id):
            return Value(symbol, site.span)
        raise self.scope.undefined(node.id)

    def _attribute(self, node: ast.Attribute, site: Site) -> Value:
        owner = self.evaluate(node.value)
        if isinstance(owner.data, Symbol):
            return self.scope.imported(f"{owner.data}.{node.attr}", site.span)
        return self._entry(self.attribute_owner(owner, node.attr), node.attr, site)

    def _subscript(self, node: ast.Subscript, site: Site) -> Value:
        return self._entry(self.evaluate(node.value), self.subscript_key(node, site), site)

    def _entry(self, owner: Value, key: Any, site: Site) -> Value:
        value = containers.get_item(site, owner, key)
        return value.read_as(key, site.span) if owner.data is self.scope.inherited else value

    def _list(self, node: ast.List, site: Site) -> Value:
        return Value(Items(self._sequence(node.elts, site)), site.span)

    def _tuple(self, node: ast.Tuple, site: Site) -> Value:
        return Value(tuple(self._sequence(node.elts, site)), site.span)

    def _set(self, node: ast.Set, site: Site) -> Value:
        return site.compute(set, Value(tuple(self._sequence(node.elts, site)), site.span))

    def _sequence(self, nodes: Sequence[ast.expr], site: Site, *, iterated: bool = False) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values.extend(site.elements(self.evaluate(node.value, iterated=True)))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                values.append(self._text_entry(node, node.value))
            else:
                values.append(self.evaluate(node, iterated=iterated))
        return values

    def _text_entry(self, node: Any, text: str) -> Value:
        value = self.evaluate(node)
        if (
            node.lineno != node.end_lineno
            or node.end_col_offset - node.col_offset >= len(text.encode(errors="replace")) + 4
        ):
            written = self.scope.source.between(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
            self.scope.budget.spend(len(written) // 50, value.span)
            parts = tuple(filter(None, map("".join, re.findall(_SIMPLE_STRING, written))))
            if len(parts) > 1 and "".join(parts) == text:
                value.data = JoinedText(text)
                value.data.parts = parts
        return value

    def _dict(self, node: ast.Dict, site: Site) -> Value:
        table = Table()
        for key_node, value_node in zip(node.keys, node.values):
            if key_node is None:
                containers.update(site, table, self._unpacked(value_node, site))
            else:
                key = self.evaluate(key_node)
                table[site.key(key)] = self.evaluate(value_node).stored(key.span)
        return Value(table, site.span)

    def _unpacked(self, node: ast.expr, site: Site) -> Table:
        value = self.evaluate(node)
        if isinstance(value.data, (Unknown, Symbol)):
            table = Table()
            table.open = value.data if isinstance(value.data, Unknown) else Unknown(f"`{value.data}` is imported")
            return table
        if not isinstance(value.data, Table):
            site.plain(value)
            raise Raises(f"TypeError: `**` needs a dict, not {kind_of(value.data)}")
        return containers.entries_of(site, value)

    def _keywords(self, node: ast.Call, site: Site) -> Table:
        table = Table()
        for keyword in node.keywords:
            if keyword.arg is None:
                given = self._unpacked(keyword.value, site)
                table.open = table.open or given.open
            else:
                value = self.evaluate(keyword.value)
                if type(keyword.value) in _DISPLAYS:
                    value.key_span = self._keyword_span(keyword)
                else:
                    value = value.stored(self._keyword_span(keyword))
                if table.setdefault(keyword.arg, value) is value:
                    continue
                given = Table({keyword.arg: value})
            for name, value in given.items():
                if name in table and table[name].data is _REPEATED:
                    continue
                if name in table or not isinstance(name, str):
                    fault = "is given twice" if name in table else "is not a string"
                    where = value.key_span if keyword.arg else None
                    self.scope.fail(Raises(f"the keyword `{name}` {fault}", "remove one"), where or site.span)
                    value = value.holding(_REPEATED)
                table[str(name)] = value
        return table

    def _call(self, node: ast.Call, site: Site) -> Value:
        # Nearly every call is this one.
        if type(node.func) is ast.Name and node.func.id == "dict" and not node.args and self.scope.is_free("dict"):
            return Value(self._keywords(node, site), site.span)
        from mmlint.config.python.methods import CHANGING_METHODS, TAKE_ITERATIONS, call_method

        method = node.func.attr if isinstance(node.func, ast.Attribute) else None
        callee = self.evaluate(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        function = ".".join(filter(None, [callee.data, method])) if isinstance(callee.data, Symbol) else None
        if function == "builtins.dict" and not node.args:
            return Value(self._keywords(node, site), site.span)
        try:
            iterated = method in TAKE_ITERATIONS or function in functions.TAKES_ITERATIONS
            iterated &= len(node.args) == 1 or function not in ("builtins.min", "builtins.max")
            arguments, keywords = self._sequence(node.args, site, iterated=iterated), self._keywords(node, site)
            if function is not None:
                self.scope.check_callable(function)
                return functions.call_function(site, function, arguments, keywords, self.scope.root)
            if method is None:
                raise Raises(f"TypeError: {kind_of(known(callee))} is not callable", "is a comma missing?")
            if method in CHANGING_METHODS:
                self.scope.note_change(callee, site.span)
            return call_method(site, callee, method, arguments, keywords)
        except CannotTell as gap:
            if method in CHANGING_METHODS:
                spoil(site, callee, gap.unknown)
            raise

    def _binop(self, node: ast.BinOp, site: Site) -> Value:
        return operators.binary(site, node.op, self.evaluate(node.left), self.evaluate(node.right))

    def _unaryop(self, node: ast.UnaryOp, site: Site) -> Value:
        return operators.unary(site, node.op, self.evaluate(node.operand))

    def _boolop(self, node: ast.BoolOp, site: Site) -> Value:
        for operand in node.values[:-1]:
            value = self.evaluate(operand)
            if bool(known(value)) == isinstance(node.op, ast.Or):
                return value
        return self.evaluate(node.values[-1])

    def _compare(self, node: ast.Compare, site: Site) -> Value:
        left = result = self.evaluate(node.left)
        for sign, operand in zip(node.ops, node.comparators):
            right = self.evaluate(operand, iterated=isinstance(sign, (ast.In, ast.NotIn)))
            result, left = operators.compare(site, sign, left, right), right
            if not result.data:
                break
        return result

    def _ifexp(self, node: ast.IfExp, site: Site) -> Value:
        condition = self.evaluate(node.test)
        return self.evaluate(node.body if known(condition) else node.orelse).taken_from(condition)

    def _joinedstr(self, node: ast.JoinedStr, site: Site) -> Value:
        parts = [self.evaluate(part) for part in node.values]
        return site.compute(lambda *texts: "".join(texts), *parts)

    def _formattedvalue(self, node: ast.FormattedValue, site: Site) -> Value:
        value = self.evaluate(node.value)
        if conversion := {ord("s"): str, ord("r"): repr, ord("a"): ascii}.get(node.conversion):
            value = site.compute(conversion, value)
        specification = self.evaluate(node.format_spec) if node.format_spec else site.make("")
        operators.check_format(site, [site.plain(specification)])
        return site.compute(format, value, specification)

    def _listcomp(self, node: Any, site: Site) -> Value:
        sources: list[Value] = []
        items = Items(self.evaluate(node.elt) for _ in self._loops(node.generators, site, sources))
        return site.make(items, *sources)

    def _generatorexp(self, node: ast.GeneratorExp, site: Site) -> Value:
        value = self._listcomp(node, site)
        return value.holding(Iteration(value.data, copyable=False))

    def _dictcomp(self, node: ast.DictComp, site: Site) -> Value:
        sources: list[Value] = []
        pairs = [
            (self.evaluate(node.key), self.evaluate(node.value)) for _ in self._loops(node.generators, site, sources)
        ]
        return site.make(Table((site.key(key), value.stored(key.span)) for key, value in pairs), *sources)

    def _loops(self, loops: Sequence[ast.comprehension], site: Site, sources: list[Value]) -> Iterator[None]:
        """Bind a comprehension's variables to each combination in turn; `sources` gets what it loops over."""
        iterable = self.evaluate(loops[0].iter, iterated=True)
        sources.extend([iterable][: 4 - len(sources)])
        with self.scope.comprehension() as local:
            for item in self.scope.rounds(iterable, site):
                self.bind(loops[0].target, item, lambda target, value: local.update({_local_name(target): value}))
                if all(known(self.evaluate(condition)) for condition in loops[0].ifs):
                    yield from self._loops(loops[1:], site, sources) if loops[1:] else [None]


def _local_name(target: ast.expr) -> str:
    if not isinstance(target, ast.Name):
        raise CannotTell("a comprehension assigns to an item")
    return target.id
