"""The contents of each registry, and which registries a word and a scope mean."""

from __future__ import annotations

from typing import Iterable

from mmlint.catalog import vocabulary
from mmlint.catalog.computed import expand
from mmlint.catalog.imports import Imports
from mmlint.catalog.library import Binding, Library
from mmlint.catalog.outline import Registration, RegistryDefinition
from mmlint.catalog.package import Package
from mmlint.records import NamedTuple, cached_property


class RegistryContents(NamedTuple):
    """One registry's own entries. A target is a reference, or None where the class is out of sight."""

    scope: str
    parent: Binding | None
    targets: dict[str, str | None]
    doubts: list[str]


class Selection(NamedTuple):
    registries: list[Binding]
    doubt: str | None = None


class Registries:
    def __init__(self, library: Library, imports: Imports) -> None:
        self._library = library
        self.imports = imports
        self._tables: dict[Binding, RegistryContents] = {}

    @cached_property
    def general_doubts(self) -> list[str]:
        """Reasons why any registry may hold more than is known."""
        doubts = list(self.imports.doubts)
        for entry in self._imported.get(None, ()):
            if entry.name is None:
                doubts.extend(filter(None, [expand(entry.site, self._library).doubt]))
            else:
                doubts.append(f"`{entry.name}` is added to a registry that cannot be identified")
        return doubts

    def table(self, registry: Binding) -> RegistryContents:
        if registry not in self._tables:
            self._tables[registry] = self._fill(registry)
        return self._tables[registry]

    def _with_ancestors(self, registries: Iterable[Binding]) -> list[Binding]:
        found: list[Binding] = []
        for first in registries:
            registry: Binding | None = first
            while registry is not None and registry not in found:
                found.append(registry)
                registry = self.table(registry).parent
        return found

    def select(self, word: str, scope: str) -> Selection:
        """The registries that are asked first for a type of this kind."""
        if word != vocabulary.ANY and word not in vocabulary.MMENGINE:
            raise ValueError(f"unknown registry `{word}`")
        package = self._library.package(scope)
        if self._library.generation == 1:
            return self._select_mmcv(word, package)
        core = self.imports.frameworks["mmengine"]
        if package is None or not package.has(f"{scope}.registry"):
            doubt = f"the registries of `{scope}` were not found"
            roots = self.select(word, "mmengine").registries if scope != "mmengine" else []
            return Selection([*self._own_registries(scope), *roots], doubt)
        if word == vocabulary.ANY:
            every = [_defined(owner, owner.summary.registries) for owner in (package, core)]
            return Selection([*every[0], *every[1], *self._own_registries()])
        variables = vocabulary.MMENGINE[word]
        # A toolbox may also re-export another's registry instead of making a child of it.
        exported = (self._registry(f"{owner}.registry:{name}") for owner in (scope, core.name) for name in variables)
        found = next(filter(None, exported), None)
        return Selection([found]) if found else Selection([], f"`{scope}` has no {word} registry")

    def searched(self, word: str, scope: str, prefix: str | None) -> list[Binding]:
        """The registries that `Registry.get` goes through for a name with this prefix, in order."""
        first = self.select(word, scope).registries
        if prefix is None:
            return self._with_ancestors(first) if self._library.generation == 2 else first
        # A registry looks for a name with its own prefix in itself only.
        if own := [registry for registry in first if self.table(registry).scope == prefix]:
            return own
        children = self._children(word, prefix)
        if self._library.generation == 2:
            return self._with_ancestors(children)
        # mmcv 1.x reaches another toolbox only through a common parent.
        family = set(self._with_ancestors(first))
        return [child for child in children if family.intersection(self._with_ancestors([child]))]

    def _children(self, word: str, prefix: str) -> list[Binding]:
        own = self._own_registries(prefix)
        if self._library.generation == 2:
            selection = self.select(word, prefix)
            return own if selection.doubt else [*selection.registries, *own]
        # mmcv 1.x imports nothing by itself, so the other toolbox must be among the custom imports.
        package = self.imports.frameworks.get(prefix)
        return [*_defined(package, self._variables(word, package)), *own] if package else own

    def _select_mmcv(self, word: str, package: Package | None) -> Selection:
        owners = self.imports.foundation
        if package is not None and package not in owners:
            owners = [package, self.imports.frameworks["mmcv"]]
        found = [
            registry
            for owner in owners
            # A toolbox's MODELS is a child of mmcv's, but mmcv 1.x never asks a parent.
            if (word, owner.name) != ("model", "mmcv")
            for registry in _defined(owner, self._variables(word, owner))
        ]
        if word == vocabulary.ANY:
            found += self._own_registries()
        if package is None:
            return Selection(found, "the toolbox's source was not found")
        return Selection(found, None if found else f"`{package.name}` has no {word} registry")

    def _variables(self, word: str, package: Package) -> Iterable[str]:
        return package.summary.registries if word == vocabulary.ANY else vocabulary.MMCV.get(word, ())

    def _own_registries(self, scope: str | None = None) -> list[Binding]:
        """Those that the user's modules define."""
        defined = (Binding(module, variable) for module, variable in self.imports.registries)
        return [registry for registry in defined if scope in (None, self.table(registry).scope)]

    @cached_property
    def _imported(self) -> dict[Binding | None, list[Registration]]:
        by_reference: dict[str | None, list[Registration]] = {}
        for entry in self.imports.registrations:
            by_reference.setdefault(entry.registry, []).append(entry)
        groups: dict[Binding | None, list[Registration]] = {}
        for reference, entries in by_reference.items():
            groups.setdefault(self._registry(reference), []).extend(entries)
        return groups

    def _registry(self, reference: str | None) -> Binding | None:
        found = self._library.resolve(reference) if reference else None
        return found if isinstance(found, Binding) and self._definition(found) else None

    def _definition(self, registry: Binding) -> RegistryDefinition | None:
        outline = self._library.outline(registry.module)
        return outline.registries.get(registry.name) if outline and not registry.attributes else None

    def _fill(self, registry: Binding) -> RegistryContents:
        definition = self._definition(registry) or RegistryDefinition(None, "")
        table = RegistryContents(definition.scope, self._registry(definition.parent), {}, [])
        if definition.parent and table.parent is None:
            table.doubts.append(f"the parent of `{registry.module}.{registry.name}` was not found")
        for entry in sorted(self._imported.get(registry, ()), key=lambda entry: entry.force):
            if entry.name is None:
                expansion = expand(entry.site, self._library)
                table.targets.update({**expansion.targets, **table.targets})
                table.doubts.extend(filter(None, [expansion.doubt]))
            elif entry.force or table.targets.get(entry.name, entry.target) == entry.target:
                table.targets[entry.name] = entry.target
            else:
                # Registering a name twice raises, so these are branches of which one runs.
                table.targets[entry.name] = None
        return table


def _defined(package: Package, variables: Iterable[str]) -> list[Binding]:
    modules = package.summary.registries
    return [Binding(modules[variable], variable) for variable in variables if variable in modules]
