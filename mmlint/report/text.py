"""Users' text on its way to a report. It stays text: nothing in it may act on a terminal."""

from __future__ import annotations

import os
from typing import Mapping

from mmlint.encoding import readable
from mmlint.findings import Span, shown_path
from mmlint.printable import printable as printable

_MOST_READ = 64 * 1024 * 1024


def width(text: str) -> int:
    """In terminal cells."""
    if text.isascii():
        return len(text)
    import unicodedata

    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def relative(path: str) -> str:
    return shown_path(path, os.getcwd())


def location(span: Span) -> str:
    return ":".join(str(part) for part in (printable(relative(span.path)), span.line, span.column) if part)


class SourceLines:
    """The lines that findings point at."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._lines: dict[str, list[str]] = {}

    def line(self, path: str, number: int) -> str | None:
        if path not in self._lines:
            text = self._texts[path] if path in self._texts else _read(path)
            unified = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
            self._lines[path] = unified.split("\n") if text else []
        lines = self._lines[path]
        return lines[number - 1] if 0 < number <= len(lines) else None


def _read(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            return readable(file.read(_MOST_READ))
    except OSError:
        return ""
