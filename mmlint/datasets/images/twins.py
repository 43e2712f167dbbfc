"""Files that two sets have in common: the same file, or a copy of it."""

from __future__ import annotations

import hashlib
import os
from typing import Callable, Hashable, Sequence, TypeVar

from mmlint.datasets.facts import Problem
from mmlint.datasets.scanning.files import PATH_ERRORS, UnreadableFile, file_status, open_file
from mmlint.datasets.scanning.workers import Workers
from mmlint.records import NamedTuple

K = TypeVar("K", bound=Hashable)
_GLANCE_BYTES = 4096
_BLOCK_BYTES = 1 << 20


class Twins(NamedTuple):
    first: str
    second: str
    is_one_file: bool


def find_twins(first: Sequence[str], second: Sequence[str], workers: Workers) -> tuple[Twins, ...]:
    """One for each file of `second` that is in `first` too. Only files that may be equal are read."""
    real = {folder: os.path.realpath(folder) for folder in {os.path.dirname(path) for path in (*first, *second)}}

    def resolved(path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.join(real[folder], name)

    by_place = {resolved(path): path for path in first}
    second = list(dict.fromkeys(second))
    same = [Twins(by_place[resolved(path)], path, True) for path in second if resolved(path) in by_place]
    groups = [(list(by_place.values()), [path for path in second if resolved(path) not in by_place])]
    for feature in _size, _glance, _digest:
        groups = _split(groups, feature, workers)
    # What both sets repeat by themselves is a blank tile or a placeholder.
    telling = (group for group in groups if min(map(len, group)) == 1)
    copies = [Twins(ours[0], path, False) for ours, theirs in telling for path in theirs]
    return (*same, *copies)


def _split(
    groups: list[tuple[list[str], list[str]]], feature: Callable[[str], K | None], workers: Workers
) -> list[tuple[list[str], list[str]]]:
    """The groups that still have files of both sets once `feature` has to agree too."""
    files = [(n, side, path) for n, group in enumerate(groups) if all(group) for side in (0, 1) for path in group[side]]
    parts: dict[tuple[int, K], tuple[list[str], list[str]]] = {}
    for value, (n, side, path) in zip(workers.map_light("images compared", lambda f: feature(f[2]), files), files):
        if value:
            parts.setdefault((n, value), ([], []))[side].append(path)
    return [part for part in parts.values() if all(part)]


def _size(path: str) -> int | None:
    status = file_status(path)
    return None if isinstance(status, Problem) else status.st_size


def _glance(path: str) -> bytes | None:
    return _digest(path, _GLANCE_BYTES)


def _digest(path: str, most: int | None = None) -> bytes | None:
    digest = hashlib.blake2b(digest_size=16)
    try:
        with open_file(path) as file:
            while block := file.read(most or _BLOCK_BYTES):
                digest.update(block)
                if most:
                    break
    except (*PATH_ERRORS, UnreadableFile):
        return None
    return digest.digest()
