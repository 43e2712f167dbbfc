"""What a run has imported, and so registered, by the time it builds anything."""

from __future__ import annotations

import os
import sys
from typing import Sequence

from mmlint.catalog.environment import SCRIPT
from mmlint.catalog.library import Library
from mmlint.catalog.outline import Outline, Registration
from mmlint.catalog.package import Package
from mmlint.catalog.snapshot import PARTIAL
from mmlint.catalog.summary import imported_names, is_framework_name
from mmlint.findings import shown_path
from mmlint.records import NamedTuple

CORE = {1: ("mmcv",), 2: ("mmengine", "mmcv")}
UNKNOWN_MODULE = "?"
"""Stands for an entry of `custom_imports` whose value is not known."""
# Libraries that scripts import, and that register nothing.
_NEUTRAL = frozenset(
    """torch torchvision torchaudio numpy scipy pandas sklearn skimage cv2 PIL matplotlib seaborn tqdm yaml rich timm
    einops wandb tensorboard tensorboardX mlflow clearml comet_ml neptune albumentations pycocotools apex deepspeed
    transformers torch_npu setproctitle dotenv typing_extensions pkg_resources distutils packaging prettytable thop
    fvcore torchinfo torchsummary ipdb debugpy psutil loguru termcolor click fire hydra omegaconf easydict
    math time datetime itertools resource pickle""".split()
)


class MissingImport(NamedTuple):
    module: str
    certain: bool
    """Its top-level package lies in the project, so the module cannot come from anywhere else."""


class Imports:
    """The toolbox, the frameworks below it, the script and a config's `custom_imports`, with all that they import.

    `scopes` are further toolboxes, which mmengine imports when a config first names them.
    """

    def __init__(self, library: Library, toolbox: str, custom: Sequence[str], scopes: Sequence[str]) -> None:
        self._library = library
        self._followed = {module.partition(".")[0] for module in custom}
        self._modules: set[str] = set()
        self.frameworks: dict[str, Package] = {}
        self.registrations: list[Registration] = []
        self.registries: list[tuple[str, str]] = []
        """The module and variable of each registry that is defined outside a framework."""
        self.own_modules: list[str] = []
        """The script, and the modules that are not as a pinned release has them."""
        self.patches: list[str] = []
        self.doubts: list[str] = []
        self.missing: list[MissingImport] = []
        self.first_folders: list[str] = []
        """What is put at the start of `sys.path`."""
        self.last_folders: list[str] = []
        self.unread: list[str] = []
        """The folders of installed libraries that the script imports."""
        for name in (toolbox, *CORE[library.generation]):
            self._load_framework(name)
        self.foundation = list(self.frameworks.values())
        """The toolbox and the frameworks that it builds on."""
        if library.environment.script:
            self._load(SCRIPT)
        for module in custom:
            self._load_custom(module)
        for name in scopes:
            self._load_framework(name)

    def optional_frameworks(self) -> set[str]:
        named = {name for package in self.frameworks.values() for name in package.summary.optional_frameworks}
        return named - set(self.frameworks)

    def _load_framework(self, name: str) -> None:
        if name in self.frameworks:
            return
        package = self._library.package(name)
        if package is None:
            self.doubts.append(f"the source of `{name}` was not found" if name else "the toolbox is not known")
            return
        self.frameworks[name] = package
        self.registrations += package.summary.registrations
        self.doubts += package.summary.doubts
        for module in package.summary.foreign_imports:
            self._load(module)

    def _load_custom(self, module: str) -> None:
        if module == UNKNOWN_MODULE:
            self.doubts.append("`custom_imports` is not known in full")
            return
        if all(part and "/" not in part and "\\" not in part for part in module.split(".")) and self._library.has(
            module
        ):
            self._load(module)
            return
        package = self._library.package(module)
        location = package.location if package else None
        in_project = location is not None and os.path.dirname(location) == self._library.environment.root
        self.missing.append(MissingImport(module, in_project and not _is_compiled(location or "", module)))
        self.doubts.append(f"the custom import `{module}` was not found")

    def _load(self, first: str) -> None:
        pending = [first]
        while pending:
            module = pending.pop()
            if not module or module in self._modules:
                continue
            self._modules.add(module)
            name = module.partition(".")[0]
            package = self._library.package(name)
            if is_framework_name(name) and (package is None or _is_framework(package)):
                self._load_framework(name)
            if package is None or not self._needs_reading(package, module):
                continue
            pending.append(module.rpartition(".")[0])
            pending.extend(self._read(package, module))

    def _needs_reading(self, package: Package, module: str) -> bool:
        if package.name in self.frameworks:
            return module in package.summary.idle
        if package.name in PARTIAL or package.location is None:
            return False
        # Installed libraries and the standard library are taken not to register anything unasked.
        is_library = package.installed or os.path.isfile(os.path.join(os.path.dirname(package.location), "os.py"))
        return (package.name in self._followed or not is_library) and package.has(module)

    def _read(self, package: Package, module: str) -> list[str]:
        """Take in one module, and return those that it imports."""
        outline = package.outline(module)
        if outline is None:
            self.doubts.append(f"{self._shown(module)} cannot be parsed")
            return []
        self.registrations += outline.registrations
        self.registries += [(module, variable) for variable in outline.registries]
        if package.snapshot and module in package.snapshot and not package.is_edited(module):
            return [*outline.imports, *imported_names(outline)]
        self.own_modules.append(module)
        self.patches += outline.patches
        if outline.hidden_imports or module == SCRIPT:
            self._note_side_effects(module, package.path(module) or "", outline)
        if module == SCRIPT:
            self._note_libraries([*outline.imports, *outline.possible_imports])
        for imported in outline.imports:
            if imported.startswith(package.name + ".") and _is_compiled(package.location or "", imported):
                self.doubts.append(f"`{imported}` has no Python source")
        return [*outline.imports, *outline.possible_imports, *imported_names(outline)]

    def _note_side_effects(self, module: str, path: str, outline: Outline) -> None:
        from mmlint.catalog.registrations import reference
        from mmlint.catalog.side_effects import read_side_effects

        effects = read_side_effects(path, self._library.environment.root)
        self.first_folders += effects.first
        self.last_folders += effects.last
        imported = (name for name in effects.changed if name.partition(".")[0] in outline.aliases)
        self.patches += [
            reference(name, module, outline.aliases)
            for name in imported
            if not name.startswith(("os.", "sys.", "torch."))
        ]
        # The script's own imports are looked for one by one.
        absent = module != SCRIPT and not all(map(os.path.isdir, (*effects.first, *effects.last)))
        if absent or not effects.complete:
            self.doubts.append(f"{self._shown(module)} imports modules by computed names or paths")

    def _note_libraries(self, modules: Sequence[str]) -> None:
        for name in sorted({module.partition(".")[0] for module in modules} - _NEUTRAL - {"", "mmlint"}):
            if is_framework_name(name) or _is_standard(name):
                continue
            package = self._library.package(name)
            if package is None:
                self.doubts.append(f"{self._shown(SCRIPT)} imports `{name}`, which was not found")
            elif package.installed and package.location:
                self.unread.append(package.location)

    def _shown(self, module: str) -> str:
        environment = self._library.environment
        return f"`{shown_path(environment.script or '', environment.root) if module == SCRIPT else module}`"


def _is_standard(name: str) -> bool:
    stem = os.path.join(os.path.dirname(os.__file__), name)
    listed = name in (*sys.builtin_module_names, *getattr(sys, "stdlib_module_names", ()))
    return listed or os.path.isfile(stem + ".py") or os.path.isdir(stem)


def _is_framework(package: Package) -> bool:
    return package.snapshot is not None or (package.installed and package.has(f"{package.name}.version"))


def _is_compiled(location: str, module: str) -> bool:
    folder, name = os.path.split(os.path.join(location, *module.split(".")[1:]))
    try:
        return any(
            file.startswith(name + ".") and file.endswith((".so", ".pyd", ".pyc")) for file in os.listdir(folder)
        )
    except (OSError, ValueError):
        return False
