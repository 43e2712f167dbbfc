"""Text files as the frameworks read them: UTF-8, with universal newlines."""

from __future__ import annotations

from mmlint.datasets.facts import Cause, TextLines
from mmlint.datasets.scanning.files import UnreadableFile, read_bytes
from mmlint.datasets.scanning.locales import UTF_8, as_utf8
from mmlint.encoding import likely_encoding

MAX_TEXT_BYTES = 80 << 20
MAX_LINES = 3_000_000
MAX_JSON_MEMORY = 1536 << 20
"""A bound on what parsing one piece of JSON may take, judged beforehand from its punctuation."""

BOM = "\ufeff"


def read_lines(path: str, encoding: str = UTF_8) -> TextLines:
    with as_utf8(path, encoding) as readable:
        content = read_bytes(readable, MAX_TEXT_BYTES)
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_LINES:,} lines")
    text = decode(content)
    del content
    # Not splitlines(), which also breaks at form feeds and U+2028.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return TextLines(path, tuple(lines), text.startswith(BOM))


def decode(content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise not_utf8(error, content.count(b"\n", 0, error.start) + 1) from None


def not_utf8(error: UnicodeDecodeError, line: int) -> UnreadableFile:
    detail = f"byte 0x{error.object[error.start]:02x} is not valid UTF-8"
    return UnreadableFile(Cause.ENCODING, detail, line, hint=likely_encoding(error))


def fits_in_memory(json_text: bytes) -> bool:
    """Whether the text and the objects parsed from it stay under MAX_JSON_MEMORY, at their worst."""
    if len(json_text) * 100 < MAX_JSON_MEMORY:
        return True
    text = len(json_text) * (3 if json_text.isascii() else 6)
    containers = json_text.count(b"[") * 90 + json_text.count(b"{") * 190
    return text + containers + (json_text.count(b",") + json_text.count(b":")) * 45 < MAX_JSON_MEMORY
