"""Text and JSON files as the frameworks read them: UTF-8, with universal newlines."""

from __future__ import annotations

import codecs
import sys
from typing import Any, Callable

from mmlint.datasets.facts import Cause, Problem, TextLines
from mmlint.datasets.scanning.files import read_bytes, with_hint

MAX_TEXT_BYTES = 80 << 20
MAX_LINES = 3_000_000
MAX_JSON_BYTES = 320 << 20
MAX_JSON_MEMORY = 1536 << 20
"""A bound on what parsing one piece of JSON may take, judged beforehand from its punctuation."""

BOM = "\ufeff"
_ENCODING_SAMPLE_BYTES = 4096


def read_lines(path: str) -> TextLines | Problem:
    content = read_bytes(path, MAX_TEXT_BYTES)
    if isinstance(content, Problem):
        return with_hint(content)
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        return Problem(path, Cause.OVER_LIMIT, f"more than {MAX_LINES:,} lines")
    text = decode(path, content)
    del content
    if isinstance(text, Problem):
        return text
    # Not splitlines(), which also breaks at form feeds and U+2028.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return TextLines(path, tuple(lines), text.startswith(BOM))


def decode(path: str, content: bytes) -> str | Problem:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        detail = f"byte 0x{content[error.start]:02x} is not valid UTF-8"
        return Problem(path, Cause.ENCODING, detail, line, hint=_likely_encoding(content, error.start))


def _likely_encoding(content: bytes, first_bad: int) -> str | None:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or content[:64].count(0) > len(content[:64]) / 4:
        return "UTF-16"
    start = first_bad
    while start > max(0, first_bad - _ENCODING_SAMPLE_BYTES) and content[start - 1] >= 0x80:
        start -= 1
    sample = content[start : start + _ENCODING_SAMPLE_BYTES]
    # "é" and a letter also form a GBK character, but a rare one: everyday Chinese lies in the GB2312 part.
    for codec, name in ("gb2312", "GBK"), ("cp1252", "cp1252"), ("gbk", "GBK"):
        try:
            codecs.getincrementaldecoder(codec)().decode(sample)
        except UnicodeDecodeError:
            continue
        return name
    return None


def fits_in_memory(json_text: bytes) -> bool:
    """Whether the text and the objects parsed from it stay under MAX_JSON_MEMORY, at their worst."""
    if len(json_text) * 100 < MAX_JSON_MEMORY:
        return True
    text = len(json_text) * (3 if json_text.isascii() else 6)
    containers = json_text.count(b"[") * 90 + json_text.count(b"{") * 190
    return text + containers + (json_text.count(b",") + json_text.count(b":")) * 45 < MAX_JSON_MEMORY


def read_json(path: str, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """What `json.load` gives for the file opened as UTF-8 text, or a Problem."""
    import json

    content = read_bytes(path, MAX_JSON_BYTES)
    if isinstance(content, Problem):
        return with_hint(content)
    if not fits_in_memory(content):
        return Problem(path, Cause.OVER_LIMIT, "it would take too much memory to parse")
    if not content:
        return Problem(path, Cause.EMPTY)
    if content.startswith(codecs.BOM_UTF8):
        return Problem(path, Cause.BOM, line=1, column=1)
    text = decode(path, content)
    del content
    if isinstance(text, Problem):
        return text
    if "\0" in text[:2]:
        return Problem(path, Cause.ENCODING, "it starts with a NUL byte", 1, hint="UTF-16")
    try:
        return json.loads(text, object_hook=object_hook)
    except json.JSONDecodeError as error:
        return Problem(path, Cause.SYNTAX, error.msg, error.lineno, error.colno)
    except RecursionError:
        return Problem(path, Cause.SYNTAX, f"nested more than about {sys.getrecursionlimit():,} levels deep")
    except ValueError as error:  # An integer with thousands of digits.
        return Problem(path, Cause.SYNTAX, str(error))
