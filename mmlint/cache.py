"""Entries in the user's cache folder. Whatever goes wrong, the answer is "nothing cached"."""

from __future__ import annotations

import contextlib
import os
import sys
import zlib

from mmlint import __version__
from mmlint.records import dataclass


def user_cache_folder() -> str:
    if chosen := os.environ.get("MMLINT_CACHE_DIR"):
        return chosen
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or ("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return os.path.join(os.path.expanduser(base), "mmlint")


@dataclass(frozen=True)
class Cache:
    """Bytes stored under a kind and a key. With no folder, nothing is stored.

    A kind carries the version of its own format, as in "masks-1".
    """

    folder: str | None = None

    def read(self, kind: str, key: str) -> bytes | None:
        if self.folder is None:
            return None
        try:
            with open(_entry(self.folder, kind, key), "rb") as file:
                stored = file.read()
        except OSError:
            return None
        content = stored[4:]
        return content if stored[:4] == _seal(key, content) else None

    def write(self, kind: str, key: str, content: bytes) -> None:
        if self.folder is None:
            return
        entry = _entry(self.folder, kind, key)
        draft = f"{entry}.{os.urandom(6).hex()}.tmp"
        try:
            with contextlib.suppress(OSError):
                os.makedirs(os.path.dirname(entry), exist_ok=True)
                with open(draft, "wb") as file:
                    file.write(_seal(key, content) + content)
                os.replace(draft, entry)
        finally:
            with contextlib.suppress(OSError):
                os.remove(draft)


def _entry(folder: str, kind: str, key: str) -> str:
    name = os.fsencode(key)
    return os.path.join(folder, __version__, kind, f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}")


def _seal(key: str, content: bytes) -> bytes:
    """A checksum that exposes a damaged entry, and one written for another key."""
    return zlib.crc32(content, zlib.crc32(os.fsencode(key)[::-1])).to_bytes(4, "big")
