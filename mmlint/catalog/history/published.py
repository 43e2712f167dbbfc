"""The shipped fingerprints of all releases of a package.

A file lists the releases, and then has a line for each function, class and `Class.member`: its name and its versions.
A version is a fingerprint followed by the marks of its statements. The line `Class:` has the modules that held it.
"""

from __future__ import annotations

import functools
import os
from typing import Iterable, Iterator, Mapping

from mmlint.catalog.history.members import FINGERPRINT_LENGTH, MARK_LENGTH, Member
from mmlint.records import NamedTuple

FOLDER = os.path.join(os.path.dirname(__file__), "packages")
PACKAGES = ("mmcls", "mmpretrain", "mmseg", "mmdet", "mmyolo", "mmrotate", "mmdet3d", "mmpose", "mmcv", "mmengine")


class Version(NamedTuple):
    fingerprint: str
    marks: list[str]


class History:
    """It is searched as text: a run asks for a few names out of thousands."""

    def __init__(self, text: str) -> None:
        self._text = text

    def versions(self, name: str) -> list[Version]:
        starts = range(FINGERPRINT_LENGTH, max(map(len, entries := self._entries(name)), default=0), MARK_LENGTH)
        return [
            Version(entry[:FINGERPRINT_LENGTH], [entry[at : at + MARK_LENGTH] for at in starts if at < len(entry)])
            for entry in entries
        ]

    def modules(self, class_name: str) -> list[str]:
        return self._entries(f"{class_name}:")

    def classes_with(self, method: str, fingerprint: str) -> Iterator[str]:
        at = 0
        while (at := self._text.find(f" {fingerprint}", at + 1)) > 0:
            start = self._text.rfind("\n", 0, at) + 1
            owner, _, member = self._text[start : self._text.find(" ", start)].partition(".")
            if member == method:
                yield owner

    def _entries(self, name: str) -> list[str]:
        start = self._text.find(f"\n{name} ")
        return self._text[start : self._text.find("\n", start + 1)].split()[1:] if start > 0 else []


def history_path(package: str) -> str:
    return os.path.join(FOLDER, f"{package}.txt")


@functools.lru_cache(maxsize=None)
def load_history(package: str) -> History:
    if package not in PACKAGES:
        return History("")
    with open(history_path(package), encoding="utf-8") as file:
        return History(file.read())


def dump_history(releases: Iterable[str], modules: Iterable[tuple[str, Mapping[str, Member]]]) -> bytes:
    lines: dict[str, set[str]] = {}
    for module, members in modules:
        for name, member in members.items():
            lines.setdefault(name, set()).add(member.fingerprint + "".join(member.marks))
            if "." in name:
                lines.setdefault(name.partition(".")[0] + ":", set()).add(module)
    body = (" ".join([name, *sorted(entries)]) for name, entries in sorted(lines.items()))
    return "\n".join([" ".join(["#", *releases]), *body, ""]).encode()
