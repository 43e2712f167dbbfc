"""Bytes to numbered lines, in bounded memory."""

from __future__ import annotations

import codecs
import re
from collections import deque
from typing import IO, Iterator

from mmlint.encoding import codec_of
from mmlint.engine import UsageError
from mmlint.explain.tidying import as_printed, without_powershell
from mmlint.records import NamedTuple

_BLOCK_BYTES = 1 << 20
_BLOCKS_KEPT = 3
_SAMPLE = 4096
_MARKS = ("Traceback (most", "Assertion `", " - Config:", "Killed", "Segmentation fault")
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
    numbered: list[tuple[int, str]] = []
    for first, block in sorted({*head, *marked, *tail}):
        # A lone carriage return redraws a progress bar; it starts no line.
        lines = [line.rstrip("\r").replace("\r", " ") for line in as_printed(block).split("\n")]
        numbered.extend(enumerate(lines, first))
    numbered = without_powershell(numbered)
    return Log(path, [line for _, line in numbered], [number for number, _ in numbered])


def _blocks(stream: IO[bytes], path: str) -> Iterator[str]:
    """Whole lines, without the last line break. Of an endless line, the end is kept."""
    chunk = stream.read(max(_BLOCK_BYTES, _SAMPLE))
    codec = codec_of(chunk)
    decoder = codecs.getincrementaldecoder(codec)("replace")
    _require_text(chunk[:_SAMPLE].decode(codec, "replace"), path)
    unfinished = ""
    while chunk:
        # Network file systems pad logs with zeros.
        text = unfinished[-_BLOCK_BYTES:] + decoder.decode(chunk).replace("\0", "")
        block, line_break, unfinished = text.rpartition("\n")
        if line_break:
            yield block
        chunk = stream.read(_BLOCK_BYTES)
    yield unfinished + decoder.decode(b"", final=True)


def _require_text(sample: str, path: str) -> None:
    if len(_NOT_TEXT.findall(sample)) > max(2, len(sample) // 50):
        raise UsageError(f"`{path}` is not text; pass the training's log or its console output, uncompressed")
