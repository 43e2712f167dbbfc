"""A short way from the name of one of mmlint's modules to its bytecode.

A check imports some 250 of them, and Python's general search takes a tenth of its time. Those whose bytecode is not
current take the usual way.
"""

from __future__ import annotations

import marshal
import os
import struct
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from types import CodeType
from typing import Sequence

_TAG = sys.implementation.cache_tag
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_MOST_BYTES = 1 << 16


class OwnModule(SourceFileLoader):
    _bytecode: bytes

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith("mmlint.")):
            return None
        folder, stem = path[0] + os.sep, name.rpartition(".")[2]
        return cls._current(name, folder, stem) or cls._current(name, f"{folder}{stem}{os.sep}", "__init__")

    @classmethod
    def _current(cls, name: str, folder: str, stem: str) -> ModuleSpec | None:
        loader, cached = cls(name, f"{folder}{stem}.py"), f"{folder}__pycache__{os.sep}{stem}.{_TAG}.pyc"
        try:
            source = os.stat(loader.path)
            descriptor = os.open(cached, _READ)
            try:
                loader._bytecode = os.read(descriptor, _MOST_BYTES)
            finally:
                os.close(descriptor)
        except OSError:
            return None
        header = struct.pack("<4sIII", MAGIC_NUMBER, 0, int(source.st_mtime) & 0xFFFFFFFF, source.st_size)
        spec = ModuleSpec(name, loader, origin=loader.path)
        spec.has_location, spec.cached = True, cached
        spec.submodule_search_locations = [folder[:-1]] if stem == "__init__" else None
        return spec if loader._bytecode.startswith(header) and len(loader._bytecode) < _MOST_BYTES else None

    def get_code(self, fullname: str) -> CodeType | None:
        bytecode = vars(self).pop("_bytecode", None)
        return marshal.loads(memoryview(bytecode)[16:]) if bytecode else super().get_code(fullname)
