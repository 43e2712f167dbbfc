"""Where the user's packages are. They are found and read, never imported."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.catalog.interpreter import folders_above, import_path, matching, read_text

SCRIPT = "__main__"
"""The name of the training script as a module."""


class Environment:
    """A script's own folders, the project's root, PYTHONPATH and an interpreter's packages, searched in that order.

    With `python=None` the interpreter is the running one. A path that is no interpreter raises `InterpreterError`.
    """

    def __init__(self, root: str, python: str | None = None, script: str | None = None, *, ask: bool = True) -> None:
        """Without `ask`, the interpreter is never started, even if its folders do not show where it imports from."""
        self.root = os.path.abspath(root)
        self.python = python
        self.script = script
        installed = import_path(python, self.root, ask=ask)
        extra = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
        self.own_folders: tuple[str, ...] = (self.root,)
        if script:
            # Launch scripts put the folder above tools/ on PYTHONPATH.
            home = os.path.dirname(script)
            self.own_folders = (
                home,
                *([os.path.dirname(home)] if os.path.basename(home) == "tools" else []),
                self.root,
            )
        self._folders = (*extra, *installed.folders)
        self._installed, self._editable = installed.folders, installed.editable
        self._locations: dict[str, str | None] = {SCRIPT: script and os.path.splitext(script)[0]}
        self._are_packages: dict[str, bool] = {}
        self._versions: dict[str, str | None] = {}

    def extended(self, first: Sequence[str], last: Sequence[str]) -> Environment:
        """With folders added to `sys.path`; itself if it has them all."""
        if {*first, *last} <= {*self.own_folders, *self._folders}:
            return self
        import copy

        wider = copy.copy(self)
        wider.own_folders, wider._folders = (*first, *self.own_folders), (*self._folders, *last)
        wider._locations = {SCRIPT: self._locations[SCRIPT]}
        return wider

    def locate(self, name: str) -> str | None:
        """The path, without `.py`, of a top-level package, module or namespace folder."""
        if name not in self._locations:
            self._locations[name] = self._search(name) if re.fullmatch(r"[\w-]+", name) else None
        return self._locations[name]

    def package_dir(self, name: str) -> str | None:
        location = self.locate(name)
        if location and location not in self._are_packages:
            self._are_packages[location] = _is_package(location)
        return location if location and self._are_packages[location] else None

    def has_installed(self, *names: str) -> bool:
        """One of these packages is among the interpreter's own."""
        folders = (os.path.join(folder, name) for folder in self._installed for name in names)
        return any(name in self._editable for name in names) or any(map(_is_package, folders))

    def version(self, name: str) -> str | None:
        folder = self.package_dir(name)
        if folder and folder not in self._versions:
            self._versions[folder] = self._read_version(name, folder)
        return folder and self._versions[folder]

    def _read_version(self, name: str, folder: str) -> str | None:
        for file in ("version.py", "__init__.py"):
            text = read_text(os.path.join(folder, file))
            if stated := re.search(r"""(?m)^(?:__version__|version)\s*=\s*['"]([^'"]+)""", text):
                return stated[1]
        records = matching(os.path.dirname(folder), f"{name}-*.dist-info")
        return os.path.basename(records[-1])[len(name) + 1 : -len(".dist-info")] if records else None

    def _search(self, name: str) -> str | None:
        # The root may lie anywhere inside a checked-out toolbox.
        above = [os.path.join(parent, name) for parent in folders_above(self.root)] if name.startswith("mm") else []
        candidates = [
            *(os.path.join(folder, name) for folder in self.own_folders),
            *filter(_is_package, above),
            *(os.path.join(folder, name) for folder in self._folders),
            *([self._editable[name]] if name in self._editable else []),
        ]
        for candidate in candidates:
            if _is_package(candidate) or os.path.isfile(candidate + ".py"):
                return candidate
        return next(filter(os.path.isdir, candidates), None)


def _is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))
