"""Turns the text of one module into its `Outline`, without running it."""

from __future__ import annotations

import ast
from typing import Iterator, Sequence

from mmlint.catalog.definitions import read_class, read_function
from mmlint.catalog.expressions import encode
from mmlint.catalog.outline import COMPUTED, Definition, Outline, RegistryDefinition, empty_outline
from mmlint.catalog.registrations import find_registrations, never_runs_on_import, reference
from mmlint.catalog.summary import is_framework_name
from mmlint.catalog.syntax import (
    IMPORTERS,
    argument,
    changed_names,
    dotted,
    last_name,
    parse,
    simple_assignment,
    statements_in,
    text_of,
    texts_of,
)

_PATH_CHANGES = ("sys.path.append", "sys.path.insert", "sys.path.extend", "exec")


def index_source(source: bytes, module: str, is_package: bool) -> Outline | None:
    """None if the source is not valid Python for this interpreter."""
    try:
        return _Indexer(module, is_package).run(parse(source), source)
    except (SyntaxError, ValueError, RecursionError):
        return None


class _Indexer:
    def __init__(self, module: str, is_package: bool) -> None:
        self._module = module
        self._package = module if is_package else module.rpartition(".")[0]
        self._outline = empty_outline()
        self._functions: dict[str, ast.FunctionDef] = {}

    def run(self, tree: ast.Module, source: bytes) -> Outline:
        outline = self._outline
        self._read_block(tree.body, guarded=False)
        inner_aliases: dict[str, str] = {}
        for node in statements_in(tree):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                outline.possible_imports.extend(self._imported_modules(node))
                inner_aliases.update(self._bindings(node))
        unshadowed = {name: origin for name, origin in inner_aliases.items() if not self._is_bound(name)}
        outline.registrations.extend(find_registrations(tree, source, self._module, {**unshadowed, **outline.aliases}))
        if outline.constants:
            self._forget_what_functions_change()
        outline.patches.extend(_later_patches(tree, self._module, {**unshadowed, **outline.aliases}))
        targets = {registration.target for registration in outline.registrations}
        for name, function in self._functions.items():
            if f"{self._module}:{name}" in targets:
                outline.definitions[name] = read_function(function, registered=True)
        return outline._replace(
            imports=list(dict.fromkeys(outline.imports)),
            possible_imports=sorted(set(outline.possible_imports) - {*outline.imports, "typing"}),
            patches=list(dict.fromkeys(outline.patches)),
            hidden_imports=_hides_imports(tree, source),
        )

    def _read_block(self, block: Sequence[ast.stmt], guarded: bool) -> None:
        for statement in block:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                self._read_import(statement, guarded)
            elif isinstance(statement, ast.ClassDef):
                self._read_class(statement, guarded)
            elif isinstance(statement, ast.FunctionDef):
                self._read_function(statement, guarded)
            elif isinstance(statement, ast.If):
                if not never_runs_on_import(statement):
                    self._read_block(statement.body, guarded=True)
                self._read_block(statement.orelse, guarded=True)
            elif isinstance(statement, ast.Try):
                handlers = [inner for handler in statement.handlers for inner in handler.body]
                # `except ImportError: Base = None` only stands in for a package that the run needs anyway.
                imports = (inner for inner in statement.body if isinstance(inner, (ast.Import, ast.ImportFrom)))
                imported = {name for inner in imports for name, _ in self._bindings(inner)}
                handlers = [inner for inner in handlers if not _assigns_any(inner, imported)]
                self._read_block([*statement.body, *statement.orelse, *handlers, *statement.finalbody], guarded=True)
            elif isinstance(statement, ast.With):
                self._read_block(statement.body, guarded=True)
            elif assigned := simple_assignment(statement):
                for name in assigned[0]:
                    self._assign(name, assigned[1], guarded)
            else:
                for name in changed_names(statement):
                    self._forget_value(name, statement.lineno)

    def _read_import(self, statement: ast.Import | ast.ImportFrom, guarded: bool) -> None:
        if isinstance(statement, ast.ImportFrom) and self._origin(statement) == "typing":
            return
        own_package = self._module.partition(".")[0]
        for module in self._imported_modules(statement):
            if not guarded or module.partition(".")[0] == own_package:
                self._outline.imports.append(module)
        for name, origin in self._bindings(statement):
            if name == "*":
                self._outline.stars.append(origin.partition(":")[0])
            elif guarded and self._is_bound(name):
                if self._outline.aliases.get(name) != origin:
                    self._meet_rival(name)
            else:
                self._unbind(name)
                self._outline.aliases[name] = origin

    def _imported_modules(self, statement: ast.Import | ast.ImportFrom) -> list[str]:
        if isinstance(statement, ast.Import):
            return [alias.name for alias in statement.names]
        origin = self._origin(statement)
        if statement.module is None:
            return [origin, *(f"{origin}.{alias.name}" for alias in statement.names)]
        return [origin]

    def _bindings(self, statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
        for alias in statement.names:
            if isinstance(statement, ast.ImportFrom):
                yield alias.asname or alias.name, f"{self._origin(statement)}:{alias.name}"
            elif alias.asname:
                yield alias.asname, f"{alias.name}:"
            else:
                top = alias.name.partition(".")[0]
                yield top, f"{top}:"

    def _origin(self, statement: ast.ImportFrom) -> str:
        anchor = self._package.rsplit(".", statement.level - 1)[0] if statement.level else ""
        return ".".join(filter(None, [anchor, statement.module]))

    def _read_class(self, statement: ast.ClassDef, guarded: bool) -> None:
        name, definition, aliases = statement.name, read_class(statement), self._outline.aliases
        # `class Resize(Resize)` extends the import that it replaces, which lives on under a name that no code can have.
        if name in definition.bases and name in aliases and not guarded:
            aliases[f"{name}'"] = aliases[name]
            definition.bases[definition.bases.index(name)] = f"{name}'"
        self._define(name, definition, guarded)

    def _read_function(self, function: ast.FunctionDef, guarded: bool) -> None:
        if self._define(function.name, read_function(function, registered=False), guarded):
            self._functions[function.name] = function
        if function.name == "register_all_modules":
            # mmengine calls it for any registry that names no locations.
            for node in ast.walk(function):
                if isinstance(node, (ast.Import, ast.ImportFrom)):
                    self._outline.imports.extend(self._imported_modules(node))

    def _define(self, name: str, definition: Definition, guarded: bool) -> bool:
        if guarded and self._is_bound(name):
            first = self._outline.definitions.get(name)
            if first is None or _shape(first) != _shape(definition):
                self._meet_rival(name)
            return False
        self._unbind(name)
        self._outline.definitions[name] = definition
        return True

    def _assign(self, name: str, value: ast.expr, guarded: bool) -> None:
        outline = self._outline
        if name == "__all__":
            # `from package import *` imports the submodules that it lists.
            if self._package == self._module and not outline.stars:
                unbound = (listed for listed in texts_of(value) or () if not self._is_bound(listed))
                outline.imports.extend(f"{self._module}.{listed}" for listed in unbound)
        elif name in outline.constants or (guarded and self._is_bound(name)):
            self._meet_rival(name)
        elif isinstance(value, ast.Call) and last_name(value) == "Registry":
            parent = dotted(argument(value, 2, "parent"))
            scope = text_of(argument(value, 3, "scope")) or self._module.partition(".")[0]
            definition = RegistryDefinition(parent and reference(parent, self._module, outline.aliases), scope)
            outline.imports.extend(texts_of(argument(value, 4, "locations")) or ())
            self._unbind(name)
            outline.registries[name] = definition
        else:
            self._unbind(name)
            outline.constants[name] = encode(value)

    def _meet_rival(self, name: str) -> None:
        """The name is bound more than once, and which binding a reader meets is unknown."""
        if definition := self._outline.definitions.get(name):
            attributes = {key: (line, COMPUTED) for key, (line, _) in definition.attributes.items()}
            self._outline.definitions[name] = definition._replace(plain=False, attributes=attributes)
            self._functions.pop(name, None)
        else:
            self._unbind(name)
            self._outline.constants[name] = COMPUTED

    def _forget_value(self, changed: str, line: int) -> None:
        name, _, attribute = changed.partition(".")
        definition = self._outline.definitions.get(name)
        if definition and attribute:
            definition.attributes[attribute.partition(".")[0]] = (line, COMPUTED)
            if attribute == "__init__":
                self._outline.definitions[name] = definition._replace(plain=False)
        elif attribute and name in self._outline.aliases:
            self._outline.patches.append(reference(changed, self._module, self._outline.aliases))
        elif not attribute:
            self._unbind(name)
            self._outline.constants[name] = COMPUTED

    def _forget_what_functions_change(self) -> None:
        constants = self._outline.constants
        for function in self._functions.values():
            for statement in function.body:
                constants.update({name: COMPUTED for name in changed_names(statement) if name in constants})

    def _is_bound(self, name: str) -> bool:
        outline = self._outline
        return any(
            name in table for table in (outline.aliases, outline.constants, outline.registries, outline.definitions)
        )

    def _unbind(self, name: str) -> None:
        outline = self._outline
        for table in (outline.aliases, outline.constants, outline.registries, outline.definitions, self._functions):
            if name in table:
                del table[name]


def _later_patches(tree: ast.Module, module: str, aliases: dict[str, str]) -> Iterator[str]:
    """What any statement, in a function too, assigns to an attribute of something that a framework defines."""
    for statement in statements_in(tree):
        names = [dotted(target) or "" for target in getattr(statement, "targets", ())]
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and dotted(call.func) == "setattr" and (name := text_of(argument(call, 1, ""))):
            names.append(f"{dotted(call.args[0])}.{name}")
        for name in names:
            if "." in name and is_framework_name(aliases.get(name.partition(".")[0], "")):
                yield reference(name, module, aliases)


def _assigns_any(statement: ast.stmt, names: set[str]) -> bool:
    return isinstance(statement, ast.Assign) and not names.isdisjoint(changed_names(statement))


def _hides_imports(tree: ast.Module, source: bytes) -> bool:
    if not any(name.encode() in source for name in (*IMPORTERS, *_PATH_CHANGES)):
        return False
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(last_name(call) in IMPORTERS or dotted(call.func) in _PATH_CHANGES for call in calls)


def _shape(definition: Definition) -> object:
    """What a config can notice of a definition."""
    constructor = definition.constructor and definition.constructor._replace(line=0)
    return definition.bases, constructor, {name: value for name, (_, value) in definition.attributes.items()}
