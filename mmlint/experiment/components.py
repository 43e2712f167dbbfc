"""A dict of the config that the framework builds into an object, together with its class."""

from __future__ import annotations

import functools
from typing import Any, Sequence

from mmlint.catalog import UNKNOWN, Argument, Catalog, ClassInfo, Constant
from mmlint.config import Node, Unknown
from mmlint.config.node import shared
from mmlint.config.values import NOWHERE, Table, Value, lift
from mmlint.findings import Place, Span

_NO_ENTRIES = Table()
_NOT_READ = Unknown("its class computes it", computed=False)


class Component:
    __slots__ = ("_defaults", "catalog", "info", "name", "node", "registry", "scope", "stock", "type_name")

    def __init__(
        self, node: Node, registry: str, catalog: Catalog, scope: str | None = None, default_type: str | None = None
    ) -> None:
        self.node, self.registry, self.catalog = node, registry, catalog
        entries = node.data if type(node.data) is Table else _NO_ENTRIES
        self.scope = node["_scope_"].text or scope if "_scope_" in entries else scope
        written = entries.get("type")
        if written is None:
            self.type_name = None if entries.open else default_type
        else:
            self.type_name = written.data if isinstance(written.data, str) else None
        self.info: ClassInfo | None = catalog.find(registry, self.type_name, self.scope) if self.type_name else None
        self.name = (self.type_name or node.name).rpartition(".")[2]
        self.stock = self.info is not None and self.info.stock
        """It is a framework's class, rather than the user's or an unknown one."""
        self._defaults: dict[str, Node] = {}

    def __getitem__(self, argument: str) -> Node:
        """An argument as the constructor gets it: written, fixed by the class, or by default."""
        node = self.node[argument]
        if node.value is not None:
            return node
        if argument not in self._defaults:
            self._defaults[argument] = self._default_for(node, argument)
        return self._defaults[argument]

    def _default_for(self, node: Node, argument: str) -> Node:
        if self.info is None:
            return node.defaulting_to(_NOT_READ)
        signature = self.info.signature
        parameter = signature.parameters.get(argument)
        constant = signature.fixed.get(argument) or (parameter and parameter.default)
        if constant:
            return self._constant(node, constant)
        return node if parameter or signature.closed or self.stock else node.defaulting_to(_NOT_READ)

    def __repr__(self) -> str:
        return f"Component({self.name} at {self.node.path})"

    @shared
    def attribute(self, name: str) -> Node:
        """A class attribute, which counts as set by `type`."""
        node = Node(None, (*self.node.key, "type"), self.node)
        constant = self.info.attribute(name) if self.info else None
        if constant:
            return self._constant(node, constant)
        return node if self.info else node.defaulting_to(_NOT_READ)

    def part(self, argument: str, registry: str = "model", default_type: str | None = None) -> Component | None:
        node = self[argument]
        return self.beside(node, registry, default_type) if node.is_dict else None

    @shared
    def parts(self, argument: str, registry: str = "model") -> Sequence[Component]:
        return [self.beside(node, registry) for node in self[argument].each()]

    def beside(self, node: Node, registry: str = "model", default_type: str | None = None) -> Component:
        return component_at(node, registry, self.catalog, self.scope, default_type)

    def default(self, argument: str) -> Any:
        parameter = self.info.signature.parameters.get(argument) if self.info else None
        return parameter.default.value if parameter and parameter.default else UNKNOWN

    def accepts(self, argument: str) -> bool:
        return self.info is not None and argument in self.info.signature.parameters

    def hands_on(self, argument: str) -> bool:
        """The argument reaches a framework constructor as it is written."""
        return self.info is not None and self.info.passes(argument)

    @shared
    def passed_as(self, argument: str) -> Node:
        """What the framework's constructor gets as this argument, through any constructor of the user's."""
        written = self.info and self.info.argument_from(argument)
        if written or (self.info and argument in self.info.signature.fixed):
            return self[written or argument]
        node = Node(None, (*self.node.key, argument), self.node)
        words = self.info and (change := self.info.change("__init__")) and change.words
        return node if words and argument not in words and self.node[argument].absent else node.defaulting_to(_NOT_READ)

    @shared
    def assigned(self, attribute: str, key: str | None = None) -> tuple[Node, bool] | None:
        """What the user's code sets an attribute to, and whether it does so after the framework's constructor."""
        value = self.info.assigned(attribute, key) if self.info else None
        if isinstance(value, Argument):
            return self[value.name], value.after_parent
        return value and (self._constant(Node(None, (*self.node.key, "type"), self.node), value), value.after_parent)

    def place(self, message: str = "") -> Place:
        kind = self.node["type"]
        return kind.place(message) if kind.written else self.node.place(message)

    def _constant(self, node: Node, constant: Constant) -> Node:
        own = self.info and constant.owner in self.info.own_names
        kind = self.node.data.get("type") if self.node.written and type(self.node.data) is Table else None
        span = (constant.span if own else None) or (kind.span if kind and self.type_name else self.place().span)
        is_nested = constant.value is UNKNOWN or isinstance(constant.value, (dict, list, tuple, set))
        value = _lifted(_Identical(constant.value), span) if is_nested else Value(constant.value, span)
        return Node(value, node.key, node.holder)


component_at = shared(Component)


class _Identical:
    """Lets a catalog's constant, which may be a dict, be the key of a cache."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def __hash__(self) -> int:
        return id(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identical) and other.data is self.data


@functools.lru_cache(maxsize=1024)
def _lifted(constant: _Identical, span: Span) -> Value:
    if isinstance(constant.data, dict):  # so that what is `@shared` by an entry's value is worked out once
        return Value(Table({key: _lifted(_Identical(entry), span) for key, entry in constant.data.items()}), span)
    return Value(_placeless(constant), span)


@functools.lru_cache(maxsize=1024)  # a folder's configs ask for the same thousand class names again and again
def _placeless(constant: _Identical) -> Any:
    return lift(_with_unknowns(constant.data), NOWHERE).data


def _with_unknowns(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_unknowns(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple)):
        return value if {*map(type, value)} <= {str} else type(value)(map(_with_unknowns, value))
    return _NOT_READ if value is UNKNOWN else value
