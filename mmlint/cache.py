"""Entries in the user's cache folder. Whatever goes wrong, the answer is "nothing cached"."""

from __future__ import annotations

import contextlib
import os
import sys
import zlib
from pathlib import Path

from mmlint import __version__
from mmlint.records import dataclass


def user_cache_folder() -> Path:
    if chosen := os.environ.get("MMLINT_CACHE_DIR"):
        return Path(chosen)
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or ("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return Path(os.path.expanduser(base), "mmlint")


@dataclass(frozen=True)
class Cache:
    """Bytes stored under a kind and a key. With no folder, nothing is stored.

    A kind carries the version of its own format, as in "masks-1".
    """

    folder: Path | None = None

    def read(self, kind: str, key: str) -> bytes | None:
        if self.folder is None:
            return None
        try:
            stored = _entry(self.folder, kind, key).read_bytes()
        except OSError:
            return None
        content = stored[4:]
        return content if stored[:4] == _seal(key, content) else None

    def write(self, kind: str, key: str, content: bytes) -> None:
        if self.folder is None:
            return
        entry = _entry(self.folder, kind, key)
        draft = entry.with_suffix(f".{os.urandom(6).hex()}.tmp")
        try:
            with contextlib.suppress(OSError):
                entry.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(_seal(key, content) + content)
                os.replace(draft, entry)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def _entry(folder: Path, kind: str, key: str) -> Path:
    name = os.fsencode(key)
    return folder / __version__ / kind / f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}"


def _seal(key: str, content: bytes) -> bytes:
    """A checksum that exposes a damaged entry, and one written for another key."""
    return zlib.crc32(content, zlib.crc32(os.fsencode(key)[::-1])).to_bytes(4, "big")
