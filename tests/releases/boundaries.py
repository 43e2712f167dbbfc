"""Lists each change, from one published release to the next, in code that a record rests on and nobody has read.

usage: python -m tests.releases.boundaries [--diff] [PACKAGE ...]

A change is accounted for by a `Quirk` that names the method and has a boundary at that release, or by a line of
reviewed.txt, which says that it needs none. pip fetches the releases that are not under
$MMLAB_HOME/zoo yet. The exit status is 1 if anything is listed.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import functools
import importlib
import pkgutil
import re
import sys
from pathlib import Path
from typing import NamedTuple

from mmlint import toolboxes
from mmlint.catalog.history.essence import essence
from mmlint.catalog.history.fingerprints import read_members
from mmlint.catalog.history.releases import published_releases
from mmlint.catalog.versions import version_key
from mmlint.toolboxes import all_toolboxes
from mmlint.toolboxes.behaviour.changes import EVERYTHING, NO_BEHAVIOUR
from mmlint.toolboxes.behaviour.heads import LOSS_METHODS
from mmlint.toolboxes.behaviour.record import all_records
from mmlint.toolboxes.reading.own_builders import BUILDERS
from mmlint.toolboxes.releases import Releases
from tests.mmlab.installation import MMLab

REVIEWED = Path(__file__).with_name("reviewed.txt")
SCRIPT = "train.py"
FOUNDATIONS = (
    ("mmcv", Releases("1.3.0", "1.7.2")),
    ("mmcv", Releases("2.0.0rc1", "2.2.0")),
    ("mmengine", Releases("0.1.0", "0.10.7")),
)
"""The releases that the known toolboxes run on."""
ASKED_BY_READERS = (
    ("BaseDecodeHead ClsHead BBoxHead FCNMaskHead", LOSS_METHODS),
    ("CustomDataset BaseDataset", "get_classes get_classes_and_palette _load_metainfo"),
)
"""Readers ask of any class whether these are unchanged, so no record lists them."""
_DEFINITION = re.compile(rb"^(?:class|def) (\w+)", re.MULTILINE)


class Code(NamedTuple):
    fingerprint: str
    path: Path


class Difference(NamedTuple):
    package: str
    release: str
    name: str
    before: Code | None
    after: Code | None


@functools.lru_cache(maxsize=None)
def _members(source):
    return read_members(source)


@functools.lru_cache(maxsize=None)
def _bases(source):
    classes = (node for node in ast.parse(source).body if isinstance(node, ast.ClassDef))
    return {node.name: [ast.unparse(base).rpartition(".")[2] for base in node.bases] for node in classes}


class Source:
    """One release of one package."""

    def __init__(self, folder):
        self.package, self.folder, self.files = folder.name, folder, {}
        for path in sorted(folder.rglob("*.py")):
            if not {".mim", "configs", "tools", "testing"} & set(path.relative_to(folder).parts):
                for name in _DEFINITION.findall(path.read_bytes()):
                    self.files.setdefault(name.decode(), path)

    def lineage(self, name):
        """The class and its bases in this package."""
        if name not in self.files:
            return []
        bases = _bases(self.files[name].read_bytes()).get(name, ())
        return [name, *(ancestor for base in bases if base != name for ancestor in self.lineage(base))]

    def defined(self, name):
        """A function's code; or that of a class's methods, by their full names."""
        members = _members(self.files[name].read_bytes())
        return {
            key: Code(member.fingerprint, self.files[name])
            for key, member in members.items()
            if key.partition(".")[0] == name
        }

    def relied_on(self):
        """All the code that records rest on, by the class or function that brings it in."""
        found = {}
        for classes, listed in (*((record.classes, record.methods) for record in all_records()), *ASKED_BY_READERS):
            names = (name.removeprefix(f"{self.package}.") for name in classes.split())
            methods = set(listed.split())
            for name in (name for name in names if name in self.files and methods):
                members = {key: code for owner in self.lineage(name) for key, code in self.defined(owner).items()}
                found.setdefault(name, {}).update(
                    {key: code for key, code in members.items() if _is_among(key, methods)}
                )
        for name in {
            *BUILDERS,
            *(name for record in all_records() for name in record.functions.split()),
        } & self.files.keys():
            found[name] = self.defined(name)
        for script in (*self.folder.glob(f".mim/tools/{SCRIPT}"), *self.folder.glob(f"tools/{SCRIPT}")):
            members = _members(script.read_bytes()).items()
            found[SCRIPT] = {f"{SCRIPT}:{key}": Code(member.fingerprint, script) for key, member in members}
        return found


def _is_among(member, methods):
    method = member.partition(".")[2]
    return method in methods or (EVERYTHING in methods and method not in {"", *NO_BEHAVIOUR})


def differences(package, folders):
    """`folders` has the source of each release, in order. A class that comes or goes is the catalog's matter."""
    last = {}
    for release, folder in folders.items():
        current, changed = Source(folder).relied_on(), {}
        for subject in current.keys() & last.keys():
            old, new = last[subject], current[subject]
            for name in old.keys() | new.keys():
                if (name in old and old[name].fingerprint) != (name in new and new[name].fingerprint):
                    changed[name] = Difference(package, release, name, old.get(name), new.get(name))
        yield from (changed[name] for name in sorted(changed))
        last.update(current)


def accounted_for():
    lines = (line.partition("#")[0].split() for line in REVIEWED.read_text("utf-8").splitlines())
    found = {
        (package, version_key(release), name) for package, release, *names in filter(None, lines) for name in names
    }
    for package, releases in known_releases():
        for quirk in releases.quirks:
            ends = [version_key(release) for release in (quirk.since, quirk.until) if release]
            found.update((package, end, name) for end in ends for name in quirk.code.split())
    return found


def known_releases():
    recorded = (toolbox for toolbox in all_toolboxes().values() if toolbox.releases)
    return [*((package, toolbox.releases) for toolbox in recorded for package in toolbox.packages), *FOUNDATIONS]


def supported_sources(only):
    for package, known in known_releases():
        if package in (only or [package]):
            releases = [release for release in published_releases(package) if known.include(release.version)]
            yield package, {release.version: release.source(MMLab.locate().home) for release in releases}


def _lines(code, name):
    if code is None:
        return []
    nodes = [ast.parse(code.path.read_bytes())]
    for part in name.rpartition(":")[2].split("."):
        nodes = [node for outer in nodes for node in outer.body if getattr(node, "name", None) == part]
    for node in nodes:
        node.body, node.returns = essence(node) or [ast.Pass()], None
    return [line for node in nodes for line in ast.unparse(node).splitlines()]


def diff(difference):
    before, after = (_lines(code, difference.name) for code in difference[3:])
    return [line for line in difflib.unified_diff(before, after, n=1, lineterm="") if line[:3] not in ("---", "+++")]


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("packages", nargs="*")
    parser.add_argument("--diff", action="store_true")
    for module in pkgutil.walk_packages(toolboxes.__path__, "mmlint.toolboxes."):
        importlib.import_module(module.name)  # a record exists once its module has run
    options, known = parser.parse_args(), accounted_for()
    found = [
        entry for package, folders in supported_sources(options.packages) for entry in differences(package, folders)
    ]
    unread = [entry for entry in found if (entry.package, version_key(entry.release), entry.name) not in known]
    for entry in unread:
        print(*entry[:3])
        print(*(f"    {line}\n" for line in (diff(entry) if options.diff else ())), sep="", end="")
    print(f"{len(found)} changes, of which {len(unread)} are not accounted for")
    return bool(unread)


if __name__ == "__main__":
    sys.exit(main())
