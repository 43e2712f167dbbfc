"""The shipped index of each pinned release.

A file holds the release, its `Summary`, a blank line, and then `module checksum outline` for each module.
"""

from __future__ import annotations

import functools
import mmap
import os
import zlib
from typing import Mapping

from mmlint.catalog.outline import Outline, dump_outline, load_outline
from mmlint.catalog.summary import Summary, dump_summary, load_summary

FOLDER = os.path.join(os.path.dirname(__file__), "snapshots")
PINNED = {
    1: ("mmcv", "mmcls", "mmseg", "mmdet", "mmrotate", "torch"),
    2: ("mmengine", "mmcv", "mmpretrain", "mmcls", "mmseg", "mmdet", "mmyolo", "mmdet3d", "torch", "torchvision"),
}
PARTIAL = ("torch", "torchvision")
"""Packages of which only the modules that configs reach are kept."""


def checksum(source: bytes) -> str:
    # A checkout on Windows has the same code with other line ends.
    return format(zlib.crc32(source.replace(b"\r", b"")), "08x")


class Snapshot:
    """Most runs need a few dozen of its lines, so they are searched and not indexed."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._body = self._text.find(b"\n\n") + 2
        self._rest_of = functools.lru_cache(maxsize=None)(self._search)

    def _search(self, module: str) -> bytes | None:
        """What follows a module's name on its line. The lines are sorted."""
        text, name = self._text, module.encode(errors="replace") + b" "
        low, high = self._body, len(text)
        while low < high:
            start = text.rfind(b"\n", 0, (low + high) // 2) + 1
            end, head = text.find(b"\n", start) + 1, text[start : start + len(name)]
            if head == name:
                return text[start + len(name) : end]
            low, high = (end, high) if head < name else (low, start)
        return None

    def __contains__(self, module: str) -> bool:
        return self._rest_of(module) is not None

    @functools.cached_property
    def summary(self) -> Summary:
        return load_summary(self._text[self._text.find(b"\n") : self._body])

    def checksums(self) -> dict[str, str]:
        lines = (line.split(b" ", 2) for line in self._text[self._body :].splitlines())
        return {module.decode(): digest.decode() for module, digest, _ in lines}

    def matches(self, module: str, digest: str) -> bool:
        return (self._rest_of(module) or b"").startswith(f"{digest} ".encode())

    def outline(self, module: str) -> Outline | None:
        rest = self._rest_of(module)
        return load_outline(rest.partition(b" ")[2]) if rest else None


def dump_snapshot(release: str, summary: Summary, modules: Mapping[str, tuple[str, Outline]]) -> bytes:
    lines = [release.encode(), dump_summary(summary), b""]
    lines += [
        f"{name} {digest} ".encode() + dump_outline(outline) for name, (digest, outline) in sorted(modules.items())
    ]
    return b"\n".join(lines) + b"\n"


def snapshot_path(package: str, generation: int) -> str:
    return os.path.join(FOLDER, f"gen{generation}-{package}.txt")


@functools.lru_cache(maxsize=None)
def load_snapshot(package: str, generation: int) -> Snapshot | None:
    return Snapshot(snapshot_path(package, generation)) if package in PINNED[generation] else None


def toolboxes_defining(name: str) -> list[tuple[str, int]]:
    """The pinned packages, with their generation, that register a name; mmcv and mmengine are among them."""
    return [
        (package, generation)
        for generation, packages in PINNED.items()
        for package in packages
        if package not in PARTIAL and registers(package, generation, name)
    ]


def registers(package: str, generation: int, name: str) -> bool:
    return name in _registered_names(package, generation)


@functools.lru_cache(maxsize=None)
def _registered_names(package: str, generation: int) -> frozenset[str | None]:
    snapshot = load_snapshot(package, generation)
    return frozenset(entry.name for entry in (snapshot.summary.registrations if snapshot else ()))
