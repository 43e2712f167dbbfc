"""The modules that every check needs, as one file of bytecode. `bundling.py` makes it when mmlint is built.

Importing some 240 modules one by one is half of a small check. With another Python, or once a source has changed, the
file is passed over and they are imported as usual.
"""

from __future__ import annotations

import marshal
import mmap
import os
import sys
import zlib
from importlib.machinery import ModuleSpec
from importlib.util import MAGIC_NUMBER
from itertools import starmap
from types import ModuleType

from mmlint import records

FILE = os.path.join(os.path.dirname(__file__), "modules.bytecode")
TOP = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def load() -> None:
    try:
        with open(FILE, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content[-len(MAGIC_NUMBER) :] != MAGIC_NUMBER:
                return
            sources, modules, templates = marshal.loads(content)
        if not (sys.modules.keys().isdisjoint(modules) and all(starmap(_is_current, sources))):
            return
    except (OSError, ValueError):
        return
    records.TEMPLATES.update(templates)
    sys.modules.update({name: _empty_module(name, TOP + code.co_filename) for name, code in modules.items()})
    for name, code in modules.items():
        exec(code, vars(sys.modules[name]))
        package, _, own_name = name.rpartition(".")
        setattr(sys.modules[package], own_name, sys.modules[name])


def _is_current(file: str, size: int, checksum: int) -> bool:
    """By content, since installing gives the files new times."""
    descriptor = os.open(TOP + file, _READ)
    try:
        return zlib.crc32(os.read(descriptor, size + 1)) == checksum
    finally:
        os.close(descriptor)


def _empty_module(name: str, path: str) -> ModuleType:
    module, spec = ModuleType(name), ModuleSpec(name, None, origin=path)
    if path.endswith("__init__.py"):
        module.__path__ = spec.submodule_search_locations = [os.path.dirname(path)]
    vars(spec)["_initializing"] = False  # each import asks, and a missing answer is slow
    module.__file__, module.__spec__, module.__package__ = path, spec, spec.parent
    return module
