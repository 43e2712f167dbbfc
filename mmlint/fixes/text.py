"""A file's text exactly as it is written, and positions in it."""

from __future__ import annotations

import bisect
import re

from mmlint.findings import Span

STRING = r"""(?s:'''.*?'''|\"\"\".*?\"\"\"|'(?:\\\r\n|\\.|[^'\\\r\n])*'|"(?:\\\r\n|\\.|[^"\\\r\n])*")"""
COMMENT = r"#[^\r\n]*"
LINE_END = re.compile(r"\r\n|\r|\n")
_STRING_OR_COMMENT = re.compile(f"{STRING}|({COMMENT})")


class Text:
    """Offsets count characters. Line ends are kept as they are, even when mixed."""

    def __init__(self, content: str) -> None:
        self.content = content
        ends = list(LINE_END.finditer(content))
        self.newline = ends[0].group() if ends else "\n"
        # The loader counts columns from after a byte order mark.
        self._starts = [int(content.startswith("\ufeff")), *(end.end() for end in ends)]
        self.lines = LINE_END.split(content[self._starts[0] :])

    def offset(self, line: int, column: int) -> int:
        """From a line and a column that both count from 0."""
        return self._starts[line] + column if line < len(self.lines) else len(self.content)

    def position(self, offset: int) -> tuple[int, int]:
        line = max(bisect.bisect(self._starts, offset) - 1, 0)
        return line, max(offset - self._starts[line], 0)

    def extent(self, span: Span) -> tuple[int, int]:
        start = self.offset((span.line or 1) - 1, (span.column or 1) - 1)
        return start, self.offset(
            span.end_line - 1, span.end_column - 1
        ) if span.end_line and span.end_column else start

    def line_start(self, offset: int) -> int:
        return self._starts[self.position(offset)[0]]

    def line_end(self, offset: int) -> int:
        line = self.position(offset)[0]
        return self.offset(line, len(self.lines[line]))

    def before(self, offset: int) -> str:
        """What precedes an offset on its line."""
        return self.content[self.line_start(offset) : offset]

    def indent(self, offset: int) -> str:
        line = self.lines[self.position(offset)[0]]
        return line[: len(line) - len(line.lstrip())]

    def replaced(self, start: int, end: int, new: str) -> str:
        return self.content[:start] + LINE_END.sub(self.newline, new) + self.content[end:]

    def inserted(self, offset: int, new: str) -> str:
        return self.replaced(offset, offset, new)

    def appended(self, statement: str) -> str:
        is_ended = not self.lines[-1]
        return self.inserted(len(self.content), f"{statement}\n" if is_ended else f"\n{statement}\n")


def comments(content: str) -> list[str]:
    return list(filter(None, _STRING_OR_COMMENT.findall(content)))
