"""A registered class with everything that it inherits."""

from __future__ import annotations

from functools import partial
from typing import Any, Iterable, Mapping, cast

from mmlint.catalog import changes
from mmlint.catalog.ancestor import definers
from mmlint.catalog.checks.preconditions import Preconditions
from mmlint.catalog.constants import UNKNOWN, Argument, Constant
from mmlint.catalog.evaluation import Evaluator, Lookup
from mmlint.catalog.history.members import Member
from mmlint.catalog.history.published import PACKAGES, load_history
from mmlint.catalog.library import Binding, Library
from mmlint.catalog.outline import COMPUTED, Definition, Expression
from mmlint.catalog.signature import Signature, trace_signature
from mmlint.catalog.snapshot import PINNED
from mmlint.findings import Span
from mmlint.records import NamedTuple, cached_property


class Change(NamedTuple):
    """Code that runs, and that no published release has."""

    owner: ClassInfo | None
    """The class that has it, which may be a base out of sight; None for a function."""
    name: str
    span: Span | None
    words: frozenset[str]
    """Its name, and the strings and names in its new statements and in the changed helpers that those name.

    Empty if the code is out of sight, so that it may do anything.
    """


class ClassInfo:
    """A class or a registered function. Of one whose source is out of sight, only the name is known."""

    def __init__(
        self, classes: Classes, module: str, name: str, definition: Definition | None, patched: Iterable[str] = ()
    ) -> None:
        self.name = name
        self.module = module
        self.package = module.partition(".")[0]
        self.definition = definition
        self.methods = frozenset(definition.methods if definition else ())
        self.patched = frozenset(patched)
        """The attributes that another module overwrites."""
        self.answers: dict[object, Any] = {}
        """For callers to remember what they have found out about it, for as long as it is valid."""
        self._classes = classes
        self._attributes: dict[str, Constant | None] = {}
        self._changes: dict[str, Change | None] = {}
        self._mro: tuple[ClassInfo, ...] | None = None

    def __repr__(self) -> str:
        return f"<ClassInfo {self.module}.{self.name}>"

    @cached_property
    def span(self) -> Span | None:
        return self._span(self.definition.line) if self.definition else None

    @cached_property
    def stock(self) -> bool:
        """It lies in a framework's package, and some release of that has a class of its name."""
        package = self._classes.library.package(self.module)
        return package is not None and package.is_stock(self.module, self.name)

    @cached_property
    def edited(self) -> bool:
        """It lies in a framework's package, and differs from the class of every release."""
        if self.package not in PACKAGES or self.members is None:
            return False
        own = self.members.get(self.name)
        return all(
            own is None or own.fingerprint != known.fingerprint
            for known in load_history(self.package).versions(self.name)
        )

    @cached_property
    def own_names(self) -> frozenset[str]:
        """Of the classes in its lineage that the user has written or edited."""
        return frozenset(ancestor.name for ancestor in self.mro if not ancestor.stock or ancestor.edited)

    @cached_property
    def members(self) -> Mapping[str, Member] | None:
        """Those of its module; None if that is known to be a release's."""
        package = self._classes.library.package(self.module)
        return package.members(self.module) if package else {}

    @property
    def mro(self) -> tuple[ClassInfo, ...]:
        if self._mro is None:
            self._mro = (self,)  # ends a cycle of bases
            bases = [self.named(base or "?") for base in self.definition.bases] if self.definition else []
            bases = [self._classes.opaque("", base.name) if self in base.mro else base for base in bases]
            self._mro = (self, *_linearise([*(list(base.mro) for base in bases), bases]))
        return self._mro

    @cached_property
    def lineage(self) -> tuple[str, ...]:
        return tuple(ancestor.name for ancestor in self.mro)

    @cached_property
    def lineage_complete(self) -> bool:
        return all(ancestor.definition is not None for ancestor in self.mro)

    @cached_property
    def signature(self) -> Signature:
        return trace_signature(self)

    @cached_property
    def preconditions(self) -> Preconditions | None:
        """None if no constructor of its lineage checks anything, or if it may be built in another way."""
        definitions = [ancestor.definition for ancestor in self.mro if ancestor.definition]
        checked = any(definition.has_checks for definition in definitions)
        return Preconditions(self) if checked and all(definition.plain for definition in definitions) else None

    def is_a(self, *names: str) -> bool:
        return any(name in self.lineage for name in names)

    def definer(self, method: str) -> ClassInfo | None:
        """The class whose `method` runs, past overrides that only hand the call on.

        None if there is none, or if a base out of sight comes first.
        """
        found = (owner for owner in definers(self.mro, method) if not changes.passes_through(self.mro, owner, method))
        owner = next(found, None)
        return cast(ClassInfo, owner) if owner and owner.definition else None

    def change(self, *methods: str) -> Change | None:
        """The first code that runs for one of these methods and is no release's."""
        for method in methods:
            if method not in self._changes:
                owner = cast("ClassInfo | None", changes.changed_definer(self.mro, method))
                self._changes[method] = self._change(owner, method) if owner else None
            if self._changes[method]:
                return self._changes[method]
        return None

    def _change(self, owner: ClassInfo, method: str) -> Change:
        member = (owner.members or {}).get(f"{owner.name}.{method}") if owner.definition else None
        if member is None or method in owner.patched:
            return Change(owner, method, None, frozenset())
        return Change(owner, method, owner._span(member.line), changes.changed_words(self.mro, owner, method))

    def copied_from(self) -> ClassInfo | None:
        """For an own class: the stock class of its name, or the one whose methods it mostly has word for word."""
        return self._original

    @cached_property
    def _original(self) -> ClassInfo | None:
        outline = self._classes.library.outline(self.module)
        if self.stock or outline is None:
            return None
        near = [module.partition(".")[0] for module in (*outline.imports, *(ancestor.module for ancestor in self.mro))]
        packages = [name for name in PACKAGES if name in near or name in PINNED[self._classes.library.generation]]
        return cast("ClassInfo | None", changes.original_of(self, packages, near, self._classes.original))

    def assigned(self, attribute: str, key: str | None = None) -> Constant | Argument | None:
        """What own or edited code sets an attribute of the object to, or with `key` that entry of it; None if nothing.

        The constant is unknown if the value is computed, is set under a condition, or is set outside a constructor.
        """
        if not self._may_hold_own_code:
            return None
        from mmlint.catalog.handover import assigned_value

        return assigned_value(self, self.signature, attribute, key)

    @cached_property
    def _may_hold_own_code(self) -> bool:
        return any(owner.members for owner in self.mro)

    def passes(self, argument: str) -> bool:
        """A config's argument reaches a stock constructor unchanged and under its own name."""
        return self.stock or argument in self._arrives_as(argument)

    def argument_from(self, argument: str) -> str | None:
        """The config's argument that a stock constructor gets, unchanged, as `argument`."""
        if self.passes(argument):
            return argument
        given = self.signature.parameters
        return next((name for name in given if argument in self._arrives_as(name)), None)

    def _arrives_as(self, argument: str) -> set[str]:
        from mmlint.catalog.handover import is_stock_constructor, names_on_arrival

        return names_on_arrival(self, argument, is_stock_constructor)

    def attribute(self, name: str) -> Constant | None:
        """A class attribute. None means that there is none; one that a base out of sight may hold is unknown."""
        if name not in self._attributes:
            self._attributes[name] = unknown = Constant(UNKNOWN, False, None, self.name)  # ends a cycle of names
            owner = self.definer(name)
            if owner is None or owner.definition is None:
                self._attributes[name] = None if self.lineage_complete else unknown
            elif name in owner.definition.attributes:
                line, expression = owner.definition.attributes[name]
                self._attributes[name] = owner.constant(expression, line)
        return self._attributes[name]

    def named(self, name: str) -> ClassInfo:
        """The class that a dotted name means in this class's module."""
        return self._classes.referred(f"{self.module}:{name}")

    def origin(self, name: str) -> str | None:
        return self._classes.library.origin(self.module, name)

    def constant(self, expression: Expression, line: int, variable: Lookup | None = None) -> Constant:
        value = self._classes.evaluate(self.module, expression, variable)
        return Constant(value, value is not UNKNOWN, self._span(line), self.name)

    def _span(self, line: int) -> Span | None:
        return Span(self._path, line) if self._path else None

    @cached_property
    def _path(self) -> str | None:
        return self._classes.library.path(self.module)


class Classes:
    """One `ClassInfo` for each class of a library. `patches` refer to what the user's modules overwrite."""

    def __init__(self, library: Library, patches: Iterable[str] = ()) -> None:
        self.library = library
        self._patched = [symbol for symbol in map(library.resolve, patches) if isinstance(symbol, Binding)]
        self._known: dict[tuple[str, str], ClassInfo] = {}
        self._values: dict[Binding, Any] = dict.fromkeys(self._patched, UNKNOWN)

    def referred(self, reference: str) -> ClassInfo:
        found = self.library.resolve(reference)
        if isinstance(found, Binding):
            return self.at(found)
        module, _, path = reference.partition(":")
        return self.opaque(module, path.rpartition(".")[2])

    def at(self, symbol: Binding) -> ClassInfo:
        if symbol.attributes:
            return self.opaque(symbol.module, symbol.attributes[-1])
        key = (symbol.module, symbol.name)
        if key not in self._known:
            outline = self.library.outline(symbol.module)
            definition = outline.definitions.get(symbol.name) if outline else None
            patched = [patch.attributes[0] for patch in self._patched if patch[:2] == key and patch.attributes]
            if definition and patched:
                attributes = {**definition.attributes, **dict.fromkeys(patched, (definition.line, COMPUTED))}
                plain = definition.plain and "__init__" not in patched
                definition = definition._replace(attributes=attributes, plain=plain)
            self._known[key] = ClassInfo(self, *key, definition, patched)
        return self._known[key]

    def original(self, package: str, name: str) -> ClassInfo | None:
        """A stock class, wherever this library's release of the package has it."""
        found = (self.referred(f"{module}:{name}") for module in load_history(package).modules(name))
        return next((info for info in found if info.definition and info.stock), None)

    def patches_function(self, name: str) -> bool:
        return any(patch.name == name and not patch.attributes for patch in self._patched)

    def opaque(self, module: str, name: str) -> ClassInfo:
        return ClassInfo(self, module, name, None)

    def evaluate(self, module: str, expression: Expression, variable: Lookup | None = None) -> Any:
        if not isinstance(expression, list):
            return expression
        return Evaluator(partial(self._value, module), partial(self.library.origin, module), variable).peek(expression)

    def _value(self, module: str, name: str) -> Any:
        """The literal that a dotted name stands for in a module."""
        symbol = self.library.resolve(f"{module}:{name}")
        if not isinstance(symbol, Binding) or len(symbol.attributes) > 1:
            return UNKNOWN
        if symbol.attributes:
            constant = self.at(symbol._replace(attributes=())).attribute(symbol.attributes[0])
            return constant.value if constant else UNKNOWN
        if symbol not in self._values:
            self._values[symbol] = UNKNOWN  # ends a cycle of names
            outline = self.library.outline(symbol.module)
            if outline and symbol.name in outline.constants:
                self._values[symbol] = self.evaluate(symbol.module, outline.constants[symbol.name])
        return self._values[symbol]


def _linearise(lines: list[list[ClassInfo]]) -> list[ClassInfo]:
    """Python's C3 merge. Where Python would reject the bases, the leftmost comes first."""
    order = []
    while lines := [line for line in lines if line]:
        free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        chosen = next(free, lines[0][0])
        order.append(chosen)
        lines = [[entry for entry in line if entry is not chosen] for line in lines]
    return order
