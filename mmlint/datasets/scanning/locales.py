"""Files that the frameworks open without naming an encoding, which on Windows means the system's code page."""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
import os
from typing import Iterator

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile, open_file

UTF_8 = "utf-8"
_BLOCK_BYTES = 1 << 20


def locale_encoding() -> str:
    """That of `open` on this machine. ASCII only means that this shell has no locale set."""
    name = codecs.lookup(_unnamed_encoding()).name
    return UTF_8 if name == "ascii" else name


@functools.lru_cache(maxsize=None)
def _unnamed_encoding() -> str:
    return io.TextIOWrapper(io.BytesIO()).encoding


@contextlib.contextmanager
def as_utf8(path: str, encoding: str) -> Iterator[str]:
    """The path of a file that holds, in UTF-8, what `open` would read in this encoding."""
    if encoding == UTF_8 or _reads_alike(path):
        yield path
        return
    import tempfile

    with tempfile.TemporaryDirectory(prefix="mmlint-") as folder:
        with open(os.path.join(folder, "copy"), "wb") as copy:
            copy.writelines(text.encode() for text in _decoded(path, encoding))
        yield copy.name


def _blocks(path: str) -> Iterator[bytes]:
    with open_file(path) as file:
        yield from iter(functools.partial(file.read, _BLOCK_BYTES), b"")


def _reads_alike(path: str) -> bool:
    """A byte order mark is fatal in every encoding, and is better told as such."""
    with open_file(path) as file:
        marked = file.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return marked or all(block.isascii() for block in _blocks(path))


def _decoded(path: str, encoding: str) -> Iterator[str]:
    line = 1
    try:
        for text in codecs.iterdecode(_blocks(path), encoding):
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        detail = f"byte 0x{error.object[error.start]:02x} is not valid {encoding.upper()}"
        raise UnreadableFile(Cause.LOCALE, detail, line + error.object.count(b"\n", 0, error.start)) from None
