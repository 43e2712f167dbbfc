"""Walking folders as mmengine does, and looking for many files with one listing per folder."""

from __future__ import annotations

import errno
import os
from typing import Iterator, Sequence

from mmlint.datasets.facts import Cause, FileFaults, Listing, Names, Pack, Problem
from mmlint.datasets.scanning.files import PATH_ERRORS, FaultLog, file_status, folder_problem, is_remote, os_problem
from mmlint.datasets.scanning.workers import Workers
from mmlint.records import NamedTuple

try:
    from mmlint.datasets.scanning import _plain_folder
except ImportError:
    COMPILED = False
else:
    COMPILED = True

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".ppm", ".pgm", ".pbm", ".pnm"),
    *(".tif", ".tiff", ".webp", ".gif", ".jp2", ".heic", ".heif", ".avif"),
)

MAX_REPEATED_FOLDERS = 20_000
"""Links can lead to the same folder by exponentially many paths without ever forming a loop."""


class Entries(NamedTuple):
    packed: Pack
    """The regular files, sorted."""
    folders: list[str]
    others: list[str]
    """FIFOs, devices and dangling links."""
    loops: list[str]
    """Links that resolve to themselves."""

    @property
    def files(self) -> Sequence[str]:
        return self.packed.rests()


def list_folder(folder: str) -> Entries | Problem:
    files: list[str] = []
    folders: list[str] = []
    others: list[str] = []
    loops: list[str] = []
    try:
        if COMPILED and (plain := _plain_folder.packed_names(folder)):
            return Entries(Pack("", *plain), [], [], [])
        with os.scandir(folder) as listing:
            for entry in listing:
                try:
                    kind = files if entry.is_file() else folders if entry.is_dir() else others
                except OSError as error:
                    kind = loops if error.errno == errno.ELOOP else others
                kind.append(entry.name)
    except PATH_ERRORS as error:
        return folder_problem(folder) or os_problem(folder, error)
    return Entries(Pack.of(sorted(files)), sorted(folders), others, loops)


def visible(names: Sequence[str]) -> list[str]:
    """mmengine and mmcv skip files that start with a dot, but not such folders."""
    return [name for name in names if name[0] != "."]


class Walk:
    """A walk below one root that follows links, and records the loops in which the frameworks die."""

    def __init__(self, root: str, workers: Workers) -> None:
        self.log = FaultLog()
        self._root = root
        self._workers = workers
        self._seen: set[tuple[int, int]] = set()
        self._repeats = 0

    def folders(self) -> Iterator[tuple[str, Entries]]:
        """Each folder's path from the root ("" or ending in a separator) and its entries, depth first."""
        pending: list[tuple[str, tuple[tuple[int, int], ...]]] = [("", ())]
        inside = os.path.join(self._root, "")
        while pending:
            prefix, ancestors = pending.pop()
            path = inside + prefix[:-1] if prefix else self._root
            opened = self._open(path, ancestors)
            if isinstance(opened, Problem):
                self.log.add(opened)
                if opened.cause.unchecked:
                    return
                continue
            identity, entries = opened
            for name in visible(entries.loops):
                self.log.add(Problem(os.path.join(path, name), Cause.LINK_LOOP))
            yield prefix, entries
            lineage = (*ancestors, identity)
            pending.extend((prefix + name + os.sep, lineage) for name in reversed(entries.folders))

    def fatal_problem(self) -> Problem | None:
        """What makes the whole walk useless: an unreadable root, or a limit that cut it short."""
        problems = (fault.examples[0] for fault in self.log.faults().values())
        fatal = next((found for found in problems if found.cause.unchecked or found.path == self._root), None)
        return fatal and fatal._replace(path=self._root)

    def _open(self, path: str, ancestors: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], Entries] | Problem:
        if self._workers.out_of_time():
            return Problem(path, Cause.OUT_OF_TIME)
        try:
            status = os.stat(path)
        except PATH_ERRORS as error:
            return os_problem(path, error)
        identity = (status.st_dev, status.st_ino)
        # Some network and FUSE mounts give every folder inode 0.
        if status.st_ino and identity in self._seen:
            if identity in ancestors:
                return Problem(path, Cause.LINK_LOOP, f"it leads to {os.path.realpath(path)}")
            self._repeats += 1
            if self._repeats > MAX_REPEATED_FOLDERS:
                return Problem(path, Cause.OVER_LIMIT, "links lead to the same folders too many times")
        self._seen.add(identity)
        entries = list_folder(path)
        return entries if isinstance(entries, Problem) else (identity, entries)


def list_all_files(folder: str, workers: Workers) -> tuple[list[str], FileFaults] | Problem:
    """What `list_dir_or_file(folder, list_dir=False, recursive=True)` yields, sorted."""
    walk = Walk(folder, workers)
    names = sorted(prefix + name for prefix, entries in walk.folders() for name in visible(entries.files))
    return walk.fatal_problem() or (names, walk.log.faults())


def list_files(folder: str, suffixes: tuple[str, ...], workers: Workers) -> Listing | Problem:
    listed = list_all_files(folder, workers)
    if isinstance(listed, Problem):
        return listed
    names, faults = listed
    wanted = tuple(suffix.lower() for suffix in suffixes)
    return Listing(folder, Names((name for name in names if name.lower().endswith(wanted)), folder), faults)


def find_files(folder: str, names: Names, workers: Workers) -> tuple[Sequence[int], FileFaults]:
    """The indices of the names that lead to a regular file, and what is the matter with the others.

    Names that time did not reach are in neither.
    """
    if names.listed_in == folder:
        return range(len(names)), {}
    listings: dict[str, set[str] | Problem] = {}
    if names and "/" not in names[0]:
        listings[""] = top = _regular_files(folder)
        if not isinstance(top, Problem) and top.issuperset(names):
            return range(len(names)), {}
    present, log = [], FaultLog()
    for index, name in enumerate(names):
        if not (index + 1) % 1024 and workers.out_of_time():
            break
        base = name.rpartition("/")[2]
        parent = name[: len(name) - len(base)]
        listing = listings.get(parent)
        if listing is None:
            listing = listings[parent] = _regular_files(os.path.join(folder, parent))
        if not isinstance(listing, Problem) and base in listing:
            present.append(index)
            continue
        path = os.path.join(folder, name)
        if isinstance(listing, Problem) and listing.cause in (Cause.MISSING, Cause.REMOTE):
            log.add(Problem(path, Cause.REMOTE if is_remote(path) else Cause.MISSING))
        # The file system has the last word: it may ignore case, or allow opening but not listing.
        elif isinstance(status := file_status(path), Problem):
            log.add(status)
        else:
            present.append(index)
    return present, log.faults()


def _regular_files(folder: str) -> set[str] | Problem:
    entries = list_folder(folder or ".")
    return entries if isinstance(entries, Problem) else set(entries.files)
