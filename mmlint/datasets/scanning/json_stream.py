"""JSON as `json.load` reads it, but one list element at a time: any size gets a verdict, and time can run out."""

from __future__ import annotations

import codecs
import json
import re
import sys
from typing import Any, BinaryIO, Callable, Iterator

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.datasets.scanning.text import not_utf8

BLOCK_BYTES = 1 << 20
MAX_VALUE_CHARACTERS = 32 << 20

_LONGEST_TOKEN = 16
"""Nearer than this to the end of what was read, a value or an error may only be due to that end."""
_SPACE = re.compile(r"[ \t\n\r]*")
_decode = json.JSONDecoder().raw_decode


class JsonStream:
    """`pause` is called before each block is read, and may raise."""

    def __init__(self, file: BinaryIO, pause: Callable[[], None] = lambda: None) -> None:
        self._file, self._pause = file, pause

    def members(self) -> Iterator[tuple[str, Any]]:
        """Those of the top-level object. A list comes as an iterator, which is drained before the next member."""
        self._begin()
        if self._takes("{"):
            yield from () if self._takes("}") else self._members()
            self._end()
            return
        _drain(self._value())
        self._end()
        raise UnreadableFile(Cause.STRUCTURE, "its top level is not an object")

    def whole(self) -> Any:
        """The top-level value, for a file that is small."""
        self._begin()
        value = self._whole_value()
        self._end()
        return value

    def check_rest(self, offset: int) -> None:
        """Only parses the file from `offset`, where an element of a member's list starts or that list ends."""
        self._start_at(offset)
        _drain(self._elements())
        if self._continues("}"):
            _drain(self._members())
        self._end()

    def _begin(self) -> None:
        self._start_at(0)
        head = self._file.read(4)
        if not head:
            raise UnreadableFile(Cause.EMPTY)
        encoding = json.detect_encoding(head)
        if encoding == "utf-8-sig":
            raise UnreadableFile(Cause.BOM, line=1, column=1)
        if encoding != "utf-8":
            raise UnreadableFile(Cause.ENCODING, line=1, hint=encoding[: len("utf-16")].upper())
        self._start_at(0)

    def _start_at(self, offset: int) -> None:
        self._file.seek(offset)
        self._offset = offset
        """In the file, of the start of `_text`."""
        self._text, self._at, self._undecoded, self._is_last = "", 0, b"", False

    def _members(self) -> Iterator[tuple[str, Any]]:
        while True:
            if self._peek() != '"':
                raise self._error("Expecting property name enclosed in double quotes", self._at)
            key = self._whole_value()
            if not self._takes(":"):
                raise self._error("Expecting ':' delimiter", self._at)
            value = self._value()
            yield key, value
            _drain(value)
            if not self._continues("}"):
                return

    def _value(self) -> Any:
        return self._elements() if self._takes("[") else self._whole_value()

    def _elements(self) -> Iterator[Any]:
        if not self._takes("]"):
            yield self._whole_value()
            while self._continues("]"):
                yield self._whole_value()

    def _whole_value(self) -> Any:
        self._peek()
        while True:
            sure = len(self._text) - _LONGEST_TOKEN
            try:
                value, end = _decode(self._text, self._at)
                if end < sure or self._is_last:
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                if self._is_last or (error.pos < sure and not error.msg.startswith("Unterminated string")):
                    raise self._error(error.msg, error.pos) from None
            except RecursionError:
                depth = sys.getrecursionlimit()
                raise UnreadableFile(Cause.SYNTAX, f"nested more than about {depth:,} levels deep") from None
            except ValueError as error:  # An integer with thousands of digits.
                raise UnreadableFile(Cause.SYNTAX, str(error)) from None
            self._read_more()

    def _continues(self, closing: str) -> bool:
        if self._takes(","):
            return True
        if self._takes(closing):
            return False
        raise self._error("Expecting ',' delimiter", self._at)

    def _end(self) -> None:
        if self._peek():
            raise self._error("Extra data", self._at)

    def _takes(self, character: str) -> bool:
        found = self._peek() == character
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character that is no space; empty at the end of the file."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or self._is_last:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _read_more(self) -> None:
        self._pause()
        pending = self._text[self._at :]
        if len(pending) > MAX_VALUE_CHARACTERS:
            raise UnreadableFile(Cause.OVER_LIMIT, f"one value has more than {MAX_VALUE_CHARACTERS:,} characters")
        start = self._file.tell() - len(self._undecoded)
        block = self._file.read(max(BLOCK_BYTES, len(pending)))
        content, self._is_last = self._undecoded + block, not block
        try:
            more, used = codecs.utf_8_decode(content, "strict", self._is_last)
        except UnicodeDecodeError as error:
            raise not_utf8(error, self._position(start + error.start)[0]) from None
        self._offset = start - len(pending.encode())
        self._text, self._at, self._undecoded = pending + more, 0, content[used:]

    def _error(self, message: str, at: int) -> UnreadableFile:
        is_cut = self._is_last and (at == len(self._text) or message.startswith("Unterminated string"))
        line, column = self._position(self._offset + len(self._text[:at].encode()))
        return (
            UnreadableFile(Cause.CUT, "", line, column)
            if is_cut
            else UnreadableFile(Cause.SYNTAX, message, line, column)
        )

    def _position(self, offset: int) -> tuple[int, int]:
        """The line and the column of a byte."""
        line = column = 1
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._file.seek(0)
        while block := self._file.read(min(BLOCK_BYTES, offset - self._file.tell())):
            text = decoder.decode(block)
            breaks = text.count("\n")
            line, column = line + breaks, len(text) - text.rfind("\n") if breaks else column + len(text)
        return line, column


def _drain(value: Any) -> None:
    for _ in value if isinstance(value, Iterator) else ():
        pass
