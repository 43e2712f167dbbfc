"""One top-level package: the user's files where they exist, else the snapshot."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import zlib

from mmlint.cache import Cache
from mmlint.catalog.history.members import Member, dump_members, load_members
from mmlint.catalog.history.published import PACKAGES, load_history
from mmlint.catalog.interpreter import is_site_folder, read_source
from mmlint.catalog.outline import Outline, dump_outline, empty_outline, load_outline
from mmlint.catalog.snapshot import PARTIAL, Snapshot, checksum
from mmlint.catalog.summary import Summary, dump_summary, load_summary, summarise

_OUTLINES = "outlines-8"
_MEMBERS = "members-1"
_FUNCTIONS = "functions-1"
_SUMMARIES = "summaries-3"


class Package:
    """`location` is the package's folder, or a single module's path without `.py`."""

    def __init__(self, name: str, location: str | None, snapshot: Snapshot | None, cache: Cache) -> None:
        self.name = name
        self.location = location
        self.snapshot = snapshot
        self._cache = cache
        self._outlines: dict[str, Outline | None] = {}
        self._paths: dict[str, str | None] = {}
        self._edited: set[str] = set()
        self._members: dict[str, dict[str, Member]] = {}
        self._files_key = ""
        self._is_pinned = False
        """Its summary has shown that all its files are the snapshot's."""

    @property
    def installed(self) -> bool:
        return self.location is not None and is_site_folder(os.path.dirname(self.location))

    @property
    def complete(self) -> bool:
        """Whether a module that cannot be found here does not exist."""
        return self.location is not None or self.name not in PARTIAL

    def has(self, module: str) -> bool:
        if self.location is None:
            return self.snapshot is not None and module in self.snapshot
        return self.path(module) is not None

    def path(self, module: str) -> str | None:
        """The module's file, or the folder of a namespace package."""
        if self.location is None:
            return None
        if module not in self._paths:
            stem = os.path.join(self.location, *module.split(".")[1:])
            files = filter(os.path.isfile, (os.path.join(stem, "__init__.py"), stem + ".py"))
            found = next(files, stem if os.path.isdir(stem) else None)
            self._paths[module] = found if found and _is_spelt_as(found, module) else None
        return self._paths[module]

    def outline(self, module: str) -> Outline | None:
        """None if the module is absent or cannot be parsed."""
        if module not in self._outlines:
            self._outlines[module] = self._load(module)
        return self._outlines[module]

    def is_edited(self, module: str) -> bool:
        return self.outline(module) is not None and module in self._edited

    def is_trusted(self, module: str) -> bool:
        """The module is a pinned release's, or that of a library or an installed toolbox which has no history."""
        if self.name not in PACKAGES:
            return self.snapshot is not None or (self.installed and self.name.startswith("mm"))
        return self.snapshot is not None and not self.is_edited(module)

    def is_stock(self, module: str, name: str) -> bool:
        if self.is_trusted(module):
            return True
        # A name that both have needs no look into the history.
        pinned = self.snapshot.outline(module) if self.snapshot else None
        return (pinned is not None and name in pinned.definitions) or bool(load_history(self.name).versions(name))

    def members(self, module: str) -> dict[str, Member] | None:
        """None for a module that is trusted."""
        if self.is_trusted(module):
            return None
        if module not in self._members:
            source = read_source(self.path(module) or "") or b""
            key = f"{self.path(module)} {len(source)} {checksum(source)}"
            if stored := self._cache.read(_MEMBERS, key):
                self._members[module] = load_members(stored)
            else:
                from mmlint.catalog.history.fingerprints import read_members

                self._members[module] = read_members(source)
                self._cache.write(_MEMBERS, key, dump_members(self._members[module]))
        return self._members[module]

    @functools.cached_property
    def untrusted_functions(self) -> dict[str, list[str]]:
        """For each function's name, the imported modules that have one and are not trusted."""
        summary = self.summary
        is_pinned = self.snapshot is not None and self.snapshot.summary is summary
        if is_pinned or (self.name not in PACKAGES and self.is_trusted(self.name)):
            return {}
        if stored := self._cache.read(_FUNCTIONS, self._files_key):
            return dict(json.loads(stored))
        found: dict[str, list[str]] = {}
        for module in sorted(self.files().keys() - summary.idle):
            outline = None if self.is_trusted(module) else self.outline(module)
            for name in (*outline.definitions, *outline.constants) if outline else ():
                if name.islower():
                    found.setdefault(name, []).append(module)
        self._cache.write(_FUNCTIONS, self._files_key, json.dumps(found).encode())
        return found

    @functools.cached_property
    def summary(self) -> Summary:
        if self.location is None and self.snapshot is not None:
            return self.snapshot.summary
        files = self.files()
        key = self._files_key = f"{self.location} {_fingerprint(files)}"
        stored = self._cache.read(_SUMMARIES, key)
        if stored:
            return load_summary(stored)
        # An empty entry says that the files are the pinned release's.
        if self.snapshot is not None and (stored is not None or checksums(files) == self.snapshot.checksums()):
            if stored is None:
                self._cache.write(_SUMMARIES, key, b"")
            self._is_pinned = True
            self._paths.update(files)
            return self.snapshot.summary
        summary = summarise(self.name, files, self.outline)
        self._cache.write(_SUMMARIES, key, dump_summary(summary))
        return summary

    def files(self) -> dict[str, str]:
        """Every module on disk with its path, which for a namespace package is a folder."""
        found: dict[str, str] = {}
        if self.location:
            _scan(self.name, self.location, found)
        return found

    def _load(self, module: str) -> Outline | None:
        if self.location is None or (self._is_pinned and self.snapshot and module in self.snapshot):
            return self.snapshot.outline(module) if self.snapshot else None
        path = self.path(module)
        if path is None or not path.endswith(".py"):
            return empty_outline() if path else None
        source = read_source(path)
        if source is None:
            return None
        digest = checksum(source)
        if self.snapshot is not None:
            if self.snapshot.matches(module, digest):
                return self.snapshot.outline(module)
            self._edited.add(module)
        key = f"{path} {module} {len(source)} {digest}"
        if stored := self._cache.read(_OUTLINES, key):
            return load_outline(stored)
        # Most runs find every module in a snapshot or in the cache, and need not load the indexer.
        from mmlint.catalog.indexer import index_source

        outline = index_source(source, module, is_package=os.path.basename(path) == "__init__.py")
        if outline is not None:
            self._cache.write(_OUTLINES, key, dump_outline(outline))
        return outline


def checksums(files: dict[str, str]) -> dict[str, str]:
    return {module: checksum(read_source(path) or b"") for module, path in files.items()}


def _scan(package: str, folder: str, found: dict[str, str]) -> None:
    before = len(found)
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name == "__init__.py":
                found[package] = entry.path
            elif name[-3:] == ".py":
                found.setdefault(f"{package}.{name[:-3]}", entry.path)
            elif name.isidentifier() and name not in ("__pycache__", "configs"):
                _scan(f"{package}.{name}", entry.path, found)
    if len(found) > before:
        found.setdefault(package, folder)


def _is_spelt_as(path: str, module: str) -> bool:
    """Imports mind case even where the file system does not: `models.ResNet` is not `models/resnet.py`."""
    name = module.rpartition(".")[2]
    if name.islower() or "." not in module:
        return True
    entry = os.path.dirname(path) if os.path.basename(path) == "__init__.py" else path
    try:
        return os.path.basename(entry) in os.listdir(os.path.dirname(entry))
    except OSError:
        return False


def _fingerprint(files: dict[str, str]) -> str:
    try:
        stamps = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, files.values())]
    except OSError:  # a dangling link, or a file deleted just now
        listing = json.dumps(checksums(files)).encode()
    else:
        listing = json.dumps([list(files), stamps]).encode()
    return f"{zlib.crc32(listing):08x}{zlib.adler32(listing):08x}"
