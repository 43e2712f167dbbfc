"""Looks a `type` up as the registries of a real run would."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.cache import Cache
from mmlint.catalog.changes import changed_function_words
from mmlint.catalog.classes import Change, Classes, ClassInfo
from mmlint.catalog.environment import Environment
from mmlint.catalog.history.published import load_history
from mmlint.catalog.imports import Imports, MissingImport
from mmlint.catalog.library import Binding, Library, Unresolved
from mmlint.catalog.registries import Registries
from mmlint.catalog.unimported import UnimportedClasses, library_registering
from mmlint.findings import Span


class Catalogs:
    """Opens catalogs that share what has been read. Files are read once: make a new one to see later edits."""

    def __init__(self, environment: Environment, cache: Cache) -> None:
        self.environment = environment
        self._classes = {generation: Classes(Library(environment, generation, cache)) for generation in (1, 2)}
        self._search = {generation: UnimportedClasses(classes.library) for generation, classes in self._classes.items()}
        self._opened: dict[tuple[str, int, tuple[str, ...]], Catalog] = {}

    def open(self, toolbox: str, generation: int, imports: Sequence[str] = ()) -> Catalog:
        """Generation 1 is mmcv 1.x and 2 is mmengine; `imports` are the config's `custom_imports`."""
        key = (toolbox, generation, tuple(imports))
        if key not in self._opened:
            self._opened[key] = Catalog(toolbox, imports, self._classes[generation], self._search[generation])
        return self._opened[key]


class Catalog:
    """What one toolbox and one config's imports register. `vocabulary` lists the words for `registry`."""

    def __init__(self, toolbox: str, imports: Sequence[str], classes: Classes, search: UnimportedClasses) -> None:
        self.toolbox = toolbox
        self.generation = classes.library.generation
        self._search = search
        self._library = classes.library
        self.root = classes.library.environment.root
        self._imports = tuple(imports)
        self._by_scopes: dict[tuple[str, ...], Registries] = {}
        imported = self.imports = self._registries().imports
        self._classes = Classes(self._library, imported.patches) if imported.patches else classes
        self.missing_imports: tuple[MissingImport, ...] = tuple(imported.missing)
        self.from_source = self._library.path(toolbox) is not None
        self._found: dict[tuple[str, str, str | None], ClassInfo | None] = {}
        self._doubts: dict[tuple[str, str | None, str | None], str | None] = {}
        self._changed: dict[tuple[str, ...], Change | None] = {}
        self._unimported: dict[str, ClassInfo | None] = {}

    def find(self, registry: str, name: str, scope: str | None = None) -> ClassInfo | None:
        """`scope` is the `_scope_` in force, if any."""
        key = (registry, name, scope)
        if key not in self._found:
            self._found[key] = self._look_up(registry, name, scope)
            # Imports that cannot be followed are there to bring in the project's own classes.
            if self._found[key] is None and registry != "any" and self._registries(scope).general_doubts:
                self._found[key] = self.unimported(name)
        return self._found[key]

    def folder_of(self, package: str) -> str | None:
        found = self._library.package(package)
        return found.location if found else None

    def path_of(self, module: str) -> str | None:
        return self._library.path(module)

    def importer_of(self, target: str, starts: Sequence[str]) -> str | None:
        """A module that is certain to import `target`, once those in `starts` are imported."""
        from mmlint.catalog.import_chains import importer_of

        return importer_of(target, starts, self._library)

    def definition(self, reference: str) -> ClassInfo:
        """The class or function that `module:name` means."""
        return self._classes.referred(reference)

    def names(self, registry: str, scope: str | None = None) -> list[str]:
        registries = self._registries(scope)
        searched = registries.searched(registry, scope or self.toolbox, prefix=None)
        return sorted({name for symbol in searched for name in registries.table(symbol).targets})

    def doubt(self, registry: str, scope: str | None = None, name: str | None = None) -> str | None:
        """Why a name that `find` misses may exist all the same; None if the run is certain to fail.

        Pass `name` if it may have dots, since its prefix decides where it is looked for.
        """
        key = (registry, scope, name)
        if key not in self._doubts:
            doubt = self._find_doubt(registry, scope, name if name and "." in name else None)
            if doubt is None and name and (library := library_registering(name, self.imports.unread)):
                doubt = f"`{library}`, which the script imports, may register it"
            self._doubts[key] = doubt
        return self._doubts[key]

    def unimported(self, name: str) -> ClassInfo | None:
        """For a name that `find` misses: a class that an import of its module would register."""
        if name not in self._unimported:
            target = None if self.find("any", name) else self._search.find(name, self.toolbox)
            self._unimported[name] = self._classes.referred(target) if target else None
        return self._unimported[name]

    def changed_function(self, *names: str) -> Change | None:
        """The first function of such a name, in the toolbox or the packages that it builds on, that is no release's."""
        if names not in self._changed:
            self._changed[names] = self._find_change(names)
        return self._changed[names]

    def _find_change(self, names: Sequence[str]) -> Change | None:
        for name in names:
            if self._classes.patches_function(name):
                return Change(None, name, None, frozenset())
            for package in self.imports.foundation:
                for module in package.untrusted_functions.get(name, ()):
                    members = package.members(module) or {}
                    if words := changed_function_words(members, load_history(package.name), name):
                        return Change(None, name, Span(package.path(module) or "", members[name].line), words)
        return None

    def _look_up(self, registry: str, name: str, scope: str | None) -> ClassInfo | None:
        prefix, key = name.split(".", 1) if "." in name else (None, name)
        for registries in self._widening(scope, prefix):
            for symbol in registries.searched(registry, scope or self.toolbox, prefix):
                targets = registries.table(symbol).targets
                if key in targets:
                    target = targets[key]
                    return self._classes.referred(target) if target else self._classes.opaque(symbol.module, key)
            if prefix and self.generation == 2 and isinstance(found := self._library.resolve_dotted(name), Binding):
                return self._classes.at(found)
        return None

    def _widening(self, scope: str | None, prefix: str | None) -> Iterator[Registries]:
        registries = self._registries(scope, prefix)
        yield registries
        # Toolboxes import one another where they can, and a few classes go into another's registry:
        # once mmseg has imported mmdet, mmengine's own registry holds `MultiDataSampler`.
        if self.generation == 2 and (optional := registries.imports.optional_frameworks()):
            yield self._registries(scope, prefix, *optional)

    def _registries(self, *scopes: str | None) -> Registries:
        # Only mmengine imports a scope by itself.
        named = {scope for scope in scopes if scope and self.generation == 2 and self._library.has(f"{scope}.registry")}
        key = tuple(sorted(named - {self.toolbox, "mmengine"}))
        if key not in self._by_scopes:
            self._by_scopes[key] = Registries(self._library, Imports(self._library, self.toolbox, self._imports, key))
        return self._by_scopes[key]

    def _find_doubt(self, registry: str, scope: str | None, dotted: str | None) -> str | None:
        prefix = dotted.partition(".")[0] if dotted else None
        registries = self._registries(scope, prefix)
        searched = registries.searched(registry, scope or self.toolbox, prefix)
        doubts = [
            *registries.general_doubts,
            registries.select(registry, scope or self.toolbox).doubt,
            *(doubt for symbol in searched for doubt in registries.table(symbol).doubts),
        ]
        if dotted and self.generation == 2 and self._library.resolve_dotted(dotted) == Unresolved(absent=False):
            module = dotted.rpartition(".")[0]
            problem = "cannot be read in full" if self._library.has(module) else "was not found"
            doubts.append(f"the source of `{module}` {problem}")
        return next(filter(None, doubts), None)
