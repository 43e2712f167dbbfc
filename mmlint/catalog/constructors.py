"""Reads one `__init__`: its parameters, and what becomes of its `**kwargs`."""

from __future__ import annotations

import ast
from typing import Iterator

from mmlint.catalog.expressions import Names, encode
from mmlint.catalog.outline import COMPUTED, Constructor, Expression, ParentCall
from mmlint.catalog.syntax import (
    MUTATORS,
    argument,
    as_dict,
    dotted,
    last_name,
    own_call,
    subscript_of,
    text_of,
)
from mmlint.catalog.variables import Variables

# Decorators known to hand their arguments on unchanged.
HARMLESS_DECORATORS = frozenset({"register_module", "require", "no_grad", "avoid_cache_randomness", "abstractmethod"})


def read_constructor(function: ast.FunctionDef, is_method: bool, class_names: Names = lambda name: None) -> Constructor:
    arguments = function.args
    positional = [parameter.arg for parameter in (*arguments.posonlyargs, *arguments.args)]
    keyword_only = [parameter.arg for parameter in arguments.kwonlyargs]
    written = [
        *zip(positional[len(positional) - len(arguments.defaults) :], arguments.defaults),
        *zip(keyword_only, arguments.kw_defaults),
    ]
    defaults = {name: encode(default, class_names) for name, default in written if default is not None}
    body = _Body(function)
    renames = _renames(function)
    for old, new in (renames or {}).items():
        body.taken[old] = COMPUTED
        if new not in defaults:
            # Either spelling will do, so neither is required.
            (defaults if new in positional + keyword_only else body.supplied)[new] = COMPUTED
    return Constructor(
        line=function.lineno,
        positional=positional[1:] if is_method else positional,
        keyword_only=keyword_only,
        defaults=defaults,
        has_kwargs=arguments.kwarg is not None,
        taken=body.taken,
        supplied=body.supplied,
        overwritten=sorted(body.overwritten),
        read=body.read,
        transparent=renames is not None and not body.kwargs_escape,
        parent=body.parent_call() if is_method else None,
    )


def _renames(function: ast.FunctionDef) -> dict[str, str] | None:
    """Old names that `deprecated_api_warning` translates, or None if a decorator's effect is unknown."""
    renames: dict[str, str] = {}
    for decorator in function.decorator_list:
        if last_name(decorator) == "deprecated_api_warning" and isinstance(decorator, ast.Call):
            table = encode(argument(decorator, 0, "name_dict"))
            if not isinstance(table, list) or table[0] != "dict":
                return None
            if any([type(part) for part in pair] != [str, str] for pair in table[1:]):
                return None
            renames.update(table[1:])
        elif last_name(decorator) not in HARMLESS_DECORATORS:
            return None
    return renames


class _Body:
    def __init__(self, function: ast.FunctionDef) -> None:
        self._function = function
        self._nodes = [node for statement in function.body for node in ast.walk(statement)]
        self._kwargs = function.args.kwarg.arg if function.args.kwarg else None
        self._args = function.args.vararg.arg if function.args.vararg else None
        self._variables = Variables(function)
        self.taken: dict[str, Expression] = {}
        self.supplied: dict[str, Expression] = {}
        self.overwritten: set[str] = set()
        self.read: list[str] = []
        self.kwargs_escape = False
        if self._kwargs:
            understood = sum(map(self._note_use, self._nodes))
            self.overwritten.update(self._changed_in_place())
            self.kwargs_escape = understood < sum(map(self._is_kwargs, self._nodes))

    def parent_call(self) -> ParentCall | None:
        calls = [node for node in self._nodes if isinstance(node, ast.Call) and last_name(node) == "__init__"]
        calls = [call for call in calls if self._passes_kwargs(call)] or calls
        parent = own_call(calls[0]) if calls else None
        if parent is None or not (parent.base or parent.through_super):
            return None
        call, (base, through_super, given) = calls[0], parent
        unpacked = [item.value for item in given if isinstance(item, ast.Starred)]
        unpacked += [keyword.value for keyword in call.keywords if keyword.arg is None]
        visible = all(isinstance(item, ast.Name) and item.id in (self._args, self._kwargs) for item in unpacked)
        return ParentCall(
            base=base,
            through_super=through_super,
            positional=[["*"] if isinstance(item, ast.Starred) else self._variables.encode(item) for item in given],
            keywords={keyword.arg: self._variables.encode(keyword.value) for keyword in call.keywords if keyword.arg},
            passes_kwargs=self._passes_kwargs(call),
            certain=len(calls) == 1 and visible and self._variables.always_evaluates(call),
        )

    def _is_kwargs(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self._kwargs

    def _passes_kwargs(self, call: ast.Call) -> bool:
        return any(keyword.arg is None and self._is_kwargs(keyword.value) for keyword in call.keywords)

    def _note_use(self, node: ast.AST) -> int:
        """Record a use of `kwargs` whose effect is plain, and count the mentions of it that this explains."""
        if isinstance(node, ast.Assign) and len(node.targets) == 1 and self._is_kwargs(node.targets[0]):
            return 2 if self._note_defaults(node.value) else 0
        if isinstance(node, ast.keyword):
            return node.arg is None and self._is_kwargs(node.value)
        if isinstance(node, ast.Compare) and self._is_kwargs(node.comparators[0]):
            self.read.extend(filter(None, [text_of(node.left)]))
            return True
        if isinstance(node, ast.Subscript) and self._is_kwargs(node.value) and (key := text_of(subscript_of(node))):
            if isinstance(node.ctx, ast.Load):
                self.read.append(key)
            elif isinstance(node.ctx, ast.Store):
                self._note_store(node, key)
            else:
                self.taken[key] = COMPUTED
            return True
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and self._is_kwargs(node.func.value):
            return self._note_method(node.func.attr, node)
        return False

    def _note_store(self, target: ast.Subscript, key: str) -> None:
        stores = (node for node in self._nodes if isinstance(node, ast.Assign) and target in node.targets)
        store = next(stores, None)
        guard = next((node for node in self._function.body if isinstance(node, ast.If) and store in node.body), None)
        is_first = store is not None and key not in self.supplied
        if store and is_first and guard and self._tests_absence(guard.test, key):
            self.supplied[key] = self._variables.encode(store.value)
        else:
            self.supplied[key] = self._default(target, store.value) if store and is_first else COMPUTED
            self.overwritten.add(key)

    def _tests_absence(self, test: ast.expr, key: str) -> bool:
        is_absence = isinstance(test, ast.Compare) and [type(sign) for sign in test.ops] == [ast.NotIn]
        return is_absence and [text_of(part) or dotted(part) for part in ast.iter_child_nodes(test)] == [
            key,
            None,
            self._kwargs,
        ]

    def _changed_in_place(self) -> Iterator[str]:
        """The `name` of `kwargs['name'][0] = ...` and of `kwargs['name'].update(...)`."""
        for node in self._nodes:
            is_store = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
            if is_store or (isinstance(node, ast.Attribute) and node.attr in MUTATORS):
                yield from filter(None, [self._variables.keyword(next(ast.iter_child_nodes(node)))])

    def _note_defaults(self, value: ast.expr) -> bool:
        """`kwargs = {'name': default, **kwargs}`"""
        if not isinstance(value, ast.Dict) or not value.keys or not self._is_kwargs(value.values[-1]):
            return False
        keys = [key for key in map(text_of, value.keys) if key]
        if value.keys[-1] is not None or len(keys) != len(value.keys) - 1:
            return False
        self.supplied.update({key: self._default(value, item) for key, item in zip(keys, value.values)})
        return True

    def _default(self, use: ast.expr, value: ast.expr | None) -> Expression:
        """A default holds only if the statement that gives it always runs."""
        return self._variables.encode(value) if self._variables.always_evaluates(use) else COMPUTED

    def _note_method(self, method: str, call: ast.Call) -> bool:
        if method == "update":
            added = self._variables.encode(call.args[0] if len(call.args) == 1 and not call.keywords else as_dict(call))
            if not isinstance(added, list) or added[0] != "dict":
                return False
            entries = dict(pair for pair in added[1:] if len(pair) == 2 and isinstance(pair[0], str))
            is_certain = self._variables.always_evaluates(call) and self.supplied.keys().isdisjoint(entries)
            self.supplied.update(entries if is_certain else dict.fromkeys(entries, COMPUTED))
            self.overwritten.update(entries)
            return len(entries) == len(added) - 1
        key = text_of(argument(call, 0, "key"))
        if key is None or method not in ("get", "pop", "setdefault"):
            return method in ("get", "keys", "values", "items")
        if method == "get":
            self.read.append(key)
        else:
            table = self.taken if method == "pop" else self.supplied
            table[key] = COMPUTED if key in table else self._default(call, argument(call, 1, "default"))
        return True
