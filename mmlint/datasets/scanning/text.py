"""Text and JSON files as the frameworks read them: UTF-8, with universal newlines."""

from __future__ import annotations

import codecs
import sys
from typing import Any, Callable

from mmlint.datasets.facts import Cause, TextLines
from mmlint.datasets.scanning.files import UnreadableFile, read_bytes
from mmlint.encoding import likely_encoding

MAX_TEXT_BYTES = 80 << 20
MAX_LINES = 3_000_000
MAX_JSON_BYTES = 320 << 20
MAX_JSON_MEMORY = 1536 << 20
"""A bound on what parsing one piece of JSON may take, judged beforehand from its punctuation."""

BOM = "\ufeff"


def read_lines(path: str) -> TextLines:
    content = read_bytes(path, MAX_TEXT_BYTES)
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
        line = content.count(b"\n", 0, error.start) + 1
        detail = f"byte 0x{content[error.start]:02x} is not valid UTF-8"
        raise UnreadableFile(Cause.ENCODING, detail, line, hint=likely_encoding(error)) from None


def fits_in_memory(json_text: bytes) -> bool:
    """Whether the text and the objects parsed from it stay under MAX_JSON_MEMORY, at their worst."""
    if len(json_text) * 100 < MAX_JSON_MEMORY:
        return True
    text = len(json_text) * (3 if json_text.isascii() else 6)
    containers = json_text.count(b"[") * 90 + json_text.count(b"{") * 190
    return text + containers + (json_text.count(b",") + json_text.count(b":")) * 45 < MAX_JSON_MEMORY


def read_json(path: str, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """What `json.load` gives for the file opened as UTF-8 text."""
    import json

    content = read_bytes(path, MAX_JSON_BYTES)
    if not fits_in_memory(content):
        raise UnreadableFile(Cause.OVER_LIMIT, "it would take too much memory to parse")
    if not content:
        raise UnreadableFile(Cause.EMPTY)
    if content.startswith(codecs.BOM_UTF8):
        raise UnreadableFile(Cause.BOM, line=1, column=1)
    text = decode(content)
    del content
    if "\0" in text[:2]:
        raise UnreadableFile(Cause.ENCODING, "it starts with a NUL byte", 1, hint="UTF-16")
    try:
        return json.loads(text, object_hook=object_hook)
    except json.JSONDecodeError as error:
        raise UnreadableFile(Cause.SYNTAX, error.msg, error.lineno, error.colno) from None
    except RecursionError:
        raise UnreadableFile(Cause.SYNTAX, f"nested more than about {sys.getrecursionlimit():,} levels deep") from None
    except ValueError as error:  # An integer with thousands of digits.
        raise UnreadableFile(Cause.SYNTAX, str(error)) from None
