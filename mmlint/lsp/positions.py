"""Between mmlint's spans, which count characters, and the client's positions, which mostly count UTF-16 units."""

from __future__ import annotations

import os
from typing import Mapping

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from mmlint.findings import Span
from mmlint.fixes.text import Text
from mmlint.report.text import SourceLines


class Positions:
    """For one state of the open files. pygls's own lines also end at form feeds, which no editor's do."""

    def __init__(self, codec: PositionCodec, texts: Mapping[str, str], uris: Mapping[str, str]) -> None:
        self._units = codec.client_num_units
        self._lines = SourceLines(texts)
        self._uris = uris

    def range(self, span: Span) -> types.Range:
        """A span without an end reaches to the end of its line."""
        if span.line is None:
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        start = self._position(span.path, span.line, span.column or 1)
        return types.Range(start, self._position(span.path, span.end_line or span.line, span.end_column))

    def location(self, span: Span) -> types.Location:
        return types.Location(self._uris.get(span.path) or from_fs_path(span.path) or span.path, self.range(span))

    def can_open(self, span: Span) -> bool:
        return span.path in self._uris or os.path.isfile(span.path)

    def offset(self, text: Text, position: types.Position) -> int:
        line = text.lines[position.line] if position.line < len(text.lines) else ""
        column = units = 0
        while column < len(line) and units < position.character:
            units += self._units(line[column])
            column += 1
        return text.offset(position.line, column)

    def between(self, text: Text, start: int, end: int) -> types.Range:
        places = map(text.position, (start, end))
        return types.Range(*(types.Position(line, self._units(text.lines[line][:column])) for line, column in places))

    def _position(self, path: str, line: int, column: int | None) -> types.Position:
        content = self._lines.line(path, line) or ""
        return types.Position(line - 1, self._units(content[: column - 1] if column else content))
