"""Reading the `annotations` list of a COCO file a slice at a time, so that memory does not follow the file's size.

Places to cut are guessed with patterns, and every guess is proved by a parse. JSON is read from left to right, so if
the text up to a guess parses once the open brackets are closed, the guess lies between two elements of the list and
not inside a string or a nested value. Whatever cannot be proved raises `Unsliceable`.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import Any, BinaryIO, Iterator, List

import msgspec

from mmlint.datasets.coco.records import CocoDocument
from mmlint.datasets.scanning.text import fits_in_memory

SLICE_BYTES = 64 << 10
"""Small enough for the text and its records to stay in the processor's cache."""
MAX_ANNOTATION_BYTES = 8 << 20
MAX_SURROUNDING_BYTES = 256 << 20
"""The most that may stand before the list, and after it."""

_BYTES_A_SECOND = 30 << 20
_MAX_GUESSES = 8
_MAX_GAP_BYTES = 256
_LIST_START = re.compile(rb'"annotations"\s*:\s*\[')
_FIRST_KEY = re.compile(rb'\s*\{\s*("[^"]{0,64}")')
_TRAILING_TEXT = re.compile(r"trailing characters \(byte (\d+)\)")

PARSE_ERRORS = (msgspec.MsgspecError, ValueError, RecursionError)


class Unsliceable(Exception):
    """The file needs a parser that sees all of it. This says nothing about whether it is valid."""

    def __init__(self, proved: int | None = None) -> None:
        self.proved = proved
        """The offset in the list up to which the file is valid."""


def decode_document(text: bytes) -> CocoDocument:
    if not fits_in_memory(text):
        raise Unsliceable
    try:
        _check_utf8(text)
        return msgspec.json.decode(text, type=CocoDocument)
    except PARSE_ERRORS:
        raise Unsliceable from None


def _check_utf8(text: bytes) -> None:
    # msgspec does not look at the bytes of the fields that it skips.
    if not text.isascii():
        text.decode()


class SlicedFile:
    def __init__(self, file: BinaryIO, seconds: float) -> None:
        """What surrounds the list is parsed in one go, so no more of it is taken than `seconds` allow."""
        self._file = file
        self._most_around = min(MAX_SURROUNDING_BYTES, max(seconds * _BYTES_A_SECOND, SLICE_BYTES))
        self.before, self._list_start = self._read_head()
        """The members that stand before the list."""
        self._list_end = 0

    def batches(self, record: type) -> Iterator[list[Any]]:
        decoder: msgspec.json.Decoder[list[Any]] = msgspec.json.Decoder(List[record])  # type: ignore[valid-type]
        start, length = self._list_start, SLICE_BYTES
        while True:
            self._file.seek(start)
            text = self._file.read(length)
            batch, used, is_last = _take_elements(text, decoder)
            if batch is None:
                if len(text) < length or length > MAX_ANNOTATION_BYTES:
                    raise Unsliceable(start)
                length *= 2
                continue
            start, length = start + used, SLICE_BYTES
            yield batch
            if is_last:
                self._list_end = start
                return

    def after(self) -> CocoDocument:
        """The members that follow the list, once `batches` has reached its end."""
        if self._file.seek(0, 2) - self._list_end > self._most_around:
            raise Unsliceable
        self._file.seek(self._list_end)
        try:
            document = decode_document(b'{"":[]' + self._file.read())
        except Unsliceable:
            raise Unsliceable(self._list_end - 1) from None
        if document.annotations is not msgspec.UNSET:  # Of two equal keys, the later one counts.
            raise Unsliceable
        return document

    def _read_head(self) -> tuple[CocoDocument, int]:
        head, guesses, searched = bytearray(), 0, 0
        while len(head) < self._most_around and (more := self._file.read(SLICE_BYTES)):
            head += more
            while (match := _LIST_START.search(head, searched)) and guesses < _MAX_GUESSES:
                searched, guesses = match.end(), guesses + 1
                if head[match.start() - 1] == ord("\\"):  # The end of a longer key.
                    continue
                try:
                    return decode_document(bytes(head[:searched]) + b"]}"), searched
                except Unsliceable:
                    continue
            searched = max(searched, len(head) - _MAX_GAP_BYTES)
        raise Unsliceable


def _take_elements(text: bytes, decoder: msgspec.json.Decoder[list[Any]]) -> tuple[list[Any] | None, int, bool]:
    """The whole elements that the text starts with, the bytes they use, and whether the list ends there."""
    for cut, resume in _guess_cuts(text):
        try:
            return _decode(b"".join((b"[", memoryview(text)[:cut], b"]")), decoder), resume, False
        except PARSE_ERRORS as error:
            if _TRAILING_TEXT.search(str(error)):
                break
    try:
        decoder.decode(b"[" + text)
    except PARSE_ERRORS as error:
        trailing = _TRAILING_TEXT.search(str(error))
        if trailing is None:
            return None, 0, False
        end = text.rfind(b"]", 0, int(trailing[1]) - 1) + 1
    else:
        end = len(text)
    try:
        return _decode(b"[" + text[:end], decoder), end, True
    except PARSE_ERRORS:
        raise Unsliceable from None


def _decode(text: bytes, decoder: msgspec.json.Decoder[list[Any]]) -> list[Any]:
    _check_utf8(text)
    return decoder.decode(text)


def _guess_cuts(text: bytes) -> Iterator[tuple[int, int]]:
    """From the back, places where one element may end and the next may start.

    Objects that open with the same key as the first element come first, since nested ones seldom do.
    """
    first_key = _FIRST_KEY.match(text)
    if first_key is not None:
        yield from islice(_gaps_before(first_key[1], text), _MAX_GUESSES)
    yield from islice(_gaps_before(b"{", text), _MAX_GUESSES)


def _gaps_before(landmark: bytes, text: bytes) -> Iterator[tuple[int, int]]:
    position = len(text)
    while (position := text.rfind(landmark, 0, position)) > 0:
        opening = text.rfind(b"{", max(0, position - _MAX_GAP_BYTES), position + 1)
        closing = text.rfind(b"}", max(0, opening - _MAX_GAP_BYTES), max(0, opening))
        if closing >= 0 and text[closing + 1 : opening].strip(b" \t\r\n") == b",":
            yield closing + 1, opening
