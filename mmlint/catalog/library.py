"""All the packages of one generation, and names followed through their imports."""

from __future__ import annotations

import os

from mmlint.cache import Cache
from mmlint.catalog.environment import Environment
from mmlint.catalog.outline import Outline
from mmlint.catalog.package import Package
from mmlint.catalog.snapshot import PARTIAL, load_snapshot
from mmlint.records import NamedTuple

_LONGEST_TRAIL = 200
_IN_BOTH_GENERATIONS = ("mmrotate", "mmdet3d", "mmpose")
"""And not pinned in both."""


class Binding(NamedTuple):
    """A top-level name where it is defined, and the attributes asked of it."""

    module: str
    name: str
    attributes: tuple[str, ...] = ()


class Unresolved(NamedTuple):
    absent: bool
    """The name is known not to exist, rather than out of sight."""


class Library:
    def __init__(self, environment: Environment, generation: int, cache: Cache) -> None:
        self.environment = environment
        self.generation = generation
        self.cache = cache
        self._packages: dict[str, Package | None] = {}
        self._resolved: dict[str, Binding | Unresolved] = {}

    def package(self, module: str) -> Package | None:
        """The top-level package that a module belongs to."""
        name = module.partition(".")[0]
        if name not in self._packages:
            self._packages[name] = self._open(name)
        return self._packages[name]

    def adopt(self, name: str, location: str) -> None:
        """Make a package readable that is not on the import path, unless its name is taken."""
        if self.package(name) is None:
            self._packages[name] = Package(name, location, None, self.cache)

    def has(self, module: str) -> bool:
        package = self.package(module)
        return package is not None and package.has(module)

    def outline(self, module: str) -> Outline | None:
        package = self.package(module)
        return package.outline(module) if package else None

    def path(self, module: str) -> str | None:
        package = self.package(module)
        return package.path(module) if package else None

    def origin(self, module: str, name: str) -> str | None:
        """The module from which `module` has a top-level name; None if it does not bind the name."""
        outline = self.outline(module)
        if outline is None or name in outline.definitions or name in outline.constants:
            return module
        return outline.aliases[name].partition(":")[0] if name in outline.aliases else None

    def resolve(self, reference: str) -> Binding | Unresolved:
        if reference not in self._resolved:
            module, _, path = reference.partition(":")
            self._resolved[reference] = self._follow(module, tuple(filter(None, path.split("."))), set(), local=True)
        return self._resolved[reference]

    def resolve_dotted(self, path: str) -> Binding | Unresolved:
        top, *names = path.split(".")
        if not all(name.isidentifier() for name in names):
            return Unresolved(absent=True)
        return self._follow(top, tuple(names), set(), local=False)

    def _open(self, name: str) -> Package | None:
        snapshot = load_snapshot(name, self.generation)
        if snapshot is None and name not in _IN_BOTH_GENERATIONS:
            location = self.environment.locate(name)
        else:
            location = self.environment.package_dir(name)
            if location and name not in PARTIAL and _generation_of(name, location) != self.generation:
                location = None
        return Package(name, location, snapshot, self.cache) if location or snapshot else None

    def _follow(self, module: str, names: tuple[str, ...], seen: set[Binding], local: bool) -> Binding | Unresolved:
        """`local` says that the first name is used inside the module, where a submodule does not shadow it."""
        package = self.package(module)
        if package is None or not names:
            return Unresolved(absent=False)
        name, rest = names[0], names[1:]
        submodule = f"{module}.{name}"
        if rest and not local and package.has(submodule):
            return self._follow(submodule, rest, seen, local=False)
        outline = package.outline(module)
        if outline is None:
            return Unresolved(absent=False)
        here = Binding(module, name, rest)
        if here in seen or len(seen) > _LONGEST_TRAIL:
            return Unresolved(absent=here in seen)
        seen.add(here)
        value = outline.constants.get(name)
        if isinstance(value, list) and value[0] == "name":
            found = self._follow(module, (*value[1].split("."), *rest), seen, local=True)
            return found if isinstance(found, Binding) else here
        if name in outline.definitions or name in outline.registries or name in outline.constants:
            return here
        if name in outline.aliases:
            origin, _, attribute = outline.aliases[name].partition(":")
            return self._follow(origin, (attribute, *rest) if attribute else rest, seen, local=False)
        if package.has(submodule):
            return self._follow(submodule, rest, seen, local=False)
        absent = package.complete and "__getattr__" not in outline.definitions and not outline.hidden_imports
        for star in reversed(outline.stars):
            found = self._follow(star, names, seen, local=True)
            if isinstance(found, Binding):
                return found
            absent &= found.absent
        return Unresolved(absent)


def _generation_of(name: str, folder: str) -> int:
    """Told from the layout, because forks change version numbers freely."""
    if name == "mmcv":
        return 1 if os.path.isfile(os.path.join(folder, "runner", "__init__.py")) else 2
    registry = os.path.join(folder, "registry")
    return 2 if os.path.isfile(registry + ".py") or os.path.isfile(os.path.join(registry, "__init__.py")) else 1
