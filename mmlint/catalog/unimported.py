"""Searches source files for a registered class that nothing imports."""

from __future__ import annotations

import os
from collections import deque
from typing import Iterator, Sequence

from mmlint.catalog.interpreter import read_source
from mmlint.catalog.library import Library
from mmlint.records import cached_property

# The root may hold datasets of millions of files, so the search is breadth first and gives up early.
_MOST_FOLDERS = 1000
_MOST_ENTRIES_A_FOLDER = 500
_MOST_FILES = 3000
_SKIPPED = frozenset({"__pycache__", "build", "configs", "node_modules", "tests", "work_dirs"})


class UnimportedClasses:
    def __init__(self, library: Library) -> None:
        self._library = library

    def find(self, name: str, toolbox: str) -> str | None:
        """A reference to a class that the project or the toolbox would register under this name."""
        package = self._library.package(toolbox)
        idle = package.summary.idle if package else []
        for module in (*idle, *self._project_modules(name)):
            outline = self._library.outline(module)
            for registration in outline.registrations if outline else ():
                if registration.name == name and registration.target:
                    return registration.target
        return None

    def _project_modules(self, name: str) -> Iterator[str]:
        root = self._library.environment.root
        for path, source in self._registering_files:
            if name.encode(errors="replace") not in source:
                continue
            parts = os.path.relpath(path, root)[: -len(".py")].split(os.sep)
            # Below a folder such as `my-project`, modules are imported relative to that folder.
            start = max((index + 1 for index, part in enumerate(parts[:-1]) if not part.isidentifier()), default=0)
            self._library.adopt(parts[start], os.path.join(root, *parts[: start + 1]))
            module = ".".join(part for part in parts[start:] if part != "__init__")
            if self._library.path(module) == path:
                yield module

    @cached_property
    def _registering_files(self) -> list[tuple[str, bytes]]:
        sources = ((path, read_source(path) or b"") for path in _python_files(self._library.environment.root))
        return [(path, source) for path, source in sources if b"register_module" in source]


def library_registering(name: str, locations: Sequence[str]) -> str | None:
    """The first of these installed packages that has the name in a file that registers classes."""
    for location in locations:
        sources = (read_source(path) or b"" for path in (f"{location}.py", *_python_files(location)))
        if any(b"register_module" in source and name.encode(errors="replace") in source for source in sources):
            return os.path.basename(location)
    return None


def _python_files(root: str) -> list[str]:
    files: list[str] = []
    pending = deque([root])
    for _ in range(_MOST_FOLDERS):
        if not pending or len(files) >= _MOST_FILES:
            break
        folder = pending.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((e for e, _ in zip(listing, range(_MOST_ENTRIES_A_FOLDER))), key=lambda e: e.name)
            if folder != root and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
                continue
            for entry in entries:
                if entry.name.endswith(".py") and entry.is_file():
                    files.append(entry.path)
                elif _may_hold_code(entry):
                    pending.append(entry.path)
        except OSError:
            continue
    return files


def _may_hold_code(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name in _SKIPPED or not entry.is_dir(follow_symlinks=False):
        return False
    # A checked-out toolbox is searched through its summary, without reading every file.
    return not (entry.name.startswith("mm") and os.path.isfile(os.path.join(entry.path, "version.py")))
