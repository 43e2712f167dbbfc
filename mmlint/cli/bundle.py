"""The modules that every check needs, as one file of bytecode. Building mmlint runs this module to make it.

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
from types import CodeType, ModuleType

from mmlint import records

FILE = os.path.join(os.path.dirname(__file__), "modules.bytecode")
_TOP = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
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
    sys.modules.update({name: _empty_module(name, _TOP + code.co_filename) for name, code in modules.items()})
    for name, code in modules.items():
        exec(code, vars(sys.modules[name]))
        package, _, own_name = name.rpartition(".")
        setattr(sys.modules[package], own_name, sys.modules[name])


def _is_current(file: str, size: int, checksum: int) -> bool:
    """By content, since installing gives the files new times."""
    descriptor = os.open(_TOP + file, _READ)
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


def _source_of(name: str) -> tuple[str, bytes]:
    path = str(sys.modules[name].__file__)
    with open(path, "rb") as file:
        return path[len(_TOP) :], file.read()


def _compiled(file: str, source: bytes) -> CodeType:
    """Without the annotations of functions, which nothing reads while a check runs."""
    import ast

    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return compile(tree, file, "exec", dont_inherit=True, optimize=0)  # the rules' pages are docstrings


def _write(target: str) -> None:
    before = set(sys.modules)
    from mmlint.cli import everyday, pasted, running  # noqa: F401
    from mmlint.rules import all_rules

    all_rules()
    # Python lists modules in the order in which they finish, so each comes after those that it imports.
    names = [name for name in sys.modules if name.startswith("mmlint.") and name not in before]
    modules = {name: _compiled(*_source_of(name)) for name in names}
    read = map(_source_of, (*names, records.__name__, __name__))
    sources = [(file, len(source), zlib.crc32(source)) for file, source in read]
    templates = {length: records.template(length) for length in range(max(records.TEMPLATES) + 1)}
    with open(target, "wb") as file:
        file.write(marshal.dumps((sources, modules, templates)) + MAGIC_NUMBER)


if __name__ == "__main__":
    _write(sys.argv[1] if sys.argv[1:] else FILE)
