"""One version of a config's text, and the small edits that can be made to it. Each edit returns a whole new text."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

from mmlint.config import Config, Node
from mmlint.config.values import DELETE
from mmlint.findings import Span
from mmlint.fixes.literals import Style
from mmlint.fixes.syntax import Container, Entry, Piece, Syntax, read_syntax
from mmlint.fixes.text import Text

_COMMA = re.compile(r"[ \t]*,[ \t]*")


class Draft:
    def __init__(self, content: str, config: Config) -> None:
        self.text = Text(content)
        self.config = config

    @cached_property
    def values(self) -> dict[str, Any]:
        return self.config.to_dict()

    @cached_property
    def style(self) -> Style:
        return Style.of(self.config.path, self.text)

    @cached_property
    def syntax(self) -> Syntax | None:
        return read_syntax(self.config.path, self.text)

    def extent(self, span: Span | None) -> tuple[int, int] | None:
        """None unless the span lies in this file."""
        return self.text.extent(span) if span and span.path == self.config.path else None

    def piece(self, node: Node) -> Piece | None:
        """Where this file writes the node's value, be it in a variable."""
        if self.syntax is None or not node.key:
            return self.syntax and self.syntax.root
        extent = self.extent(node.value.span) if node.value and node.written else None
        return self.syntax.pieces.get(extent) if extent else None

    def source(self, piece: Piece) -> str:
        return self.text.content[piece.start : piece.end]

    def with_value(self, piece: Piece, value: Any) -> str:
        first = self.source(piece)[:1]
        style = self.style._replace(quote=first) if first in ("'", '"') else self.style
        if style.language == "yaml" and not self.text.before(piece.start).strip():
            # A block below its key need not be indented, but what takes its place would have to be.
            key_end = len(self.text.content[: piece.start].rstrip())
            return self.text.replaced(key_end, piece.end, f" {style.flat(value)}")
        written = style.write(value, self.text.indent(piece.start), len(self.text.before(piece.start)))
        return self.text.replaced(piece.start, piece.end, written)

    def with_statement(self, target: str, value: Any) -> str:
        return self.text.appended(f"{target} = {self.style.write(value, column=len(target) + 3)}")

    def with_entry(self, piece: Piece, key: object, value: Any) -> str:
        if piece.shape is Container.MODULE:
            return self.with_statement(str(key), value)
        label = self.style.label(key, braces=piece.shape is not Container.CALL)
        if not piece.entries:
            return self.text.inserted(piece.end - 1, self._entry_at(piece.end - 1, label, value))
        if key == DELETE:
            first = piece.entries[0].start
            return self.text.inserted(first, label + self.style.flat(value) + self._separator(piece, first))
        if piece.shape is Container.BLOCK:
            indent = " " * len(self.text.before(piece.entries[0].start))
            return self.text.inserted(self.text.line_end(piece.end), "\n" + self._block(indent, key, value))
        return self._with_last_entry(piece, label, value)

    def without_entry(self, piece: Piece, entry: Entry) -> str:
        content, start, end = self.text.content, entry.start, entry.end
        comma = _COMMA.match(content, end)
        end = comma.end() if comma else end
        line_end = self.text.line_end(end)
        if not comma and piece.shape in (Container.CALL, Container.BRACES) and entry is not piece.entries[0]:
            start = piece.entries[-2].end
            if "#" in content[start : entry.start]:
                start = entry.start
        elif not self.text.before(start).strip() and not content[end:line_end].strip():
            start, end = self.text.line_start(start), self.text.offset(self.text.position(end)[0] + 1, 0)
        return self.text.replaced(start, end, "")

    def _with_last_entry(self, piece: Piece, label: str, value: Any) -> str:
        text, last = self.text, piece.entries[-1]
        line_end = text.line_end(last.end)
        is_one_line = text.line_start(piece.entries[0].start) == text.line_start(piece.end)
        flat = f", {label}{self.style.flat(value)}"
        has_neighbour = re.match(r"[^#]*\w", text.content[piece.end : line_end])
        if is_one_line and (has_neighbour or len(text.before(line_end) + flat) <= self.style.width):
            return text.inserted(last.end, flat)
        indent = self._entry_indent(piece)
        line = f"\n{indent}{label}{self.style.write(value, indent, len(indent + label))}"
        if piece.end <= line_end:
            return text.inserted(last.end, "," + line)
        # The bracket closes further down, so a comment may follow the last entry and must stay with it.
        rest = text.content[last.end : line_end]
        return text.replaced(last.end, line_end, f"{rest}{line}," if _COMMA.match(rest) else f",{rest}{line}")

    def _entry_indent(self, piece: Piece) -> str:
        leading = [entry.start for entry in piece.entries if not self.text.before(entry.start).strip()]
        if leading:
            return self.text.before(leading[-1])
        return re.sub(r"\S", " ", self.text.before(piece.entries[0].start))

    def _entry_at(self, offset: int, label: str, value: Any) -> str:
        return label + self.style.write(value, self.text.indent(offset), len(self.text.before(offset) + label))

    def _separator(self, piece: Piece, offset: int) -> str:
        before = self.text.before(offset)
        if piece.shape is Container.BLOCK:
            return "\n" + " " * len(before)
        return ", " if before.strip() else f",\n{before}"

    def _block(self, indent: str, key: object, value: Any) -> str:
        label = indent + self.style.label(key, braces=True)
        if not isinstance(value, dict) or not value:
            return label + self.style.flat(value)
        return "\n".join([label.rstrip(), *(self._block(indent + self.style.step, *item) for item in value.items())])
