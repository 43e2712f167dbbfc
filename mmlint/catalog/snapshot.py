"""The shipped index of each pinned release.

A file holds the release, its `Summary`, a blank line, and then `module checksum outline` for each module.
"""

from __future__ import annotations

import functools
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
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._body = text.index(b"\n\n")

    @functools.cached_property
    def _modules(self) -> dict[str, tuple[bytes, slice]]:
        """Each module's checksum and the place of its outline, which few runs need a copy of."""
        text, start, modules = self._text, self._body + 2, {}
        while (end := text.find(b"\n", start)) > 0:
            gap = text.index(b" ", start)
            outline = text.index(b" ", gap + 1)
            modules[text[start:gap].decode()] = (text[gap + 1 : outline], slice(outline, end))
            start = end + 1
        return modules

    def __contains__(self, module: str) -> bool:
        return module in self._modules

    @functools.cached_property
    def summary(self) -> Summary:
        return load_summary(self._text[self._text.index(b"\n") : self._body])

    def checksums(self) -> dict[str, str]:
        return {module: digest.decode() for module, (digest, _) in self._modules.items()}

    def matches(self, module: str, digest: str) -> bool:
        return module in self._modules and self._modules[module][0] == digest.encode()

    def outline(self, module: str) -> Outline | None:
        return load_outline(self._text[self._modules[module][1]]) if module in self._modules else None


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
    return Snapshot(_read(package, generation)) if package in PINNED[generation] else None


def toolboxes_defining(name: str) -> list[tuple[str, int]]:
    """The pinned packages, with their generation, that register a name; mmcv and mmengine are among them."""
    return [
        (package, generation)
        for generation, packages in PINNED.items()
        for package in packages
        if package not in PARTIAL and name in _registered_names(package, generation)
    ]


@functools.lru_cache(maxsize=None)
def _registered_names(package: str, generation: int) -> frozenset[str | None]:
    return frozenset(registration.name for registration in Snapshot(_read(package, generation)).summary.registrations)


def _read(package: str, generation: int) -> bytes:
    with open(snapshot_path(package, generation), "rb") as file:
        return file.read().replace(b"\r", b"")
