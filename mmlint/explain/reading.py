"""Bytes to numbered lines, in bounded memory."""

from __future__ import annotations

import codecs
import re
from collections import deque
from typing import IO, Iterator, NamedTuple

from mmlint.engine import UsageError

_BLOCK_BYTES = 1 << 20
_BLOCKS_KEPT = 3
_SAMPLE = 4096
_MARKS = ("Traceback (most", "Assertion `", " - Config:")
_COLOURS = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]")
_NOT_TEXT = re.compile("[\x01-\x07\x0e-\x1a\x1c-\x1f]")


class Log(NamedTuple):
    path: str
    lines: list[str]
    numbers: list[int]
    """Of each line in the file. Most of the middle of a huge log is left out."""

    @property
    def text(self) -> str:
        """With empty lines for those that were left out."""
        before = [1, *self.numbers]
        return "".join("\n" * (number - last) + line for last, number, line in zip(before, self.numbers, self.lines))


def read_log(stream: IO[bytes], path: str) -> Log:
    """Keeps the start, the end, and the latest stretches between them that hold an error or a config."""
    head: list[tuple[int, str]] = []
    marked: deque[tuple[int, str]] = deque(maxlen=2 * _BLOCKS_KEPT)
    tail: deque[tuple[int, str]] = deque(maxlen=_BLOCKS_KEPT)
    number, follows_mark = 1, False
    for block in _blocks(stream, path):
        (head if len(head) < _BLOCKS_KEPT else tail).append((number, block))
        has_mark = any(mark in block for mark in _MARKS)
        if has_mark or follows_mark:
            marked.append((number, block))
        number, follows_mark = number + block.count("\n") + 1, has_mark
    log = Log(path, [], [])
    for first, block in sorted({*head, *marked, *tail}):
        # A lone carriage return redraws a progress bar; it starts no line.
        lines = [line.rstrip("\r").replace("\r", " ") for line in _COLOURS.sub("", block).split("\n")]
        log.lines.extend(lines)
        log.numbers.extend(range(first, first + len(lines)))
    return log


def _blocks(stream: IO[bytes], path: str) -> Iterator[str]:
    """Whole lines, without the last line break. Of an endless line, the end is kept."""
    chunk = stream.read(max(_BLOCK_BYTES, _SAMPLE))
    decoder = codecs.getincrementaldecoder(_encoding(chunk))("replace")
    _require_text(chunk[:_SAMPLE].decode(_encoding(chunk), "replace"), path)
    unfinished = ""
    while chunk:
        # Network file systems pad logs with zeros.
        text = unfinished[-_BLOCK_BYTES:] + decoder.decode(chunk).replace("\0", "")
        block, line_break, unfinished = text.rpartition("\n")
        if line_break:
            yield block
        chunk = stream.read(_BLOCK_BYTES)
    yield unfinished + decoder.decode(b"", final=True)


def _encoding(start: bytes) -> str:
    """PowerShell redirects to UTF-16."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def _require_text(sample: str, path: str) -> None:
    if len(_NOT_TEXT.findall(sample)) > max(2, len(sample) // 50):
        raise UsageError(f"`{path}` is not text; pass the training's log or its console output, uncompressed")
