"""Where the dicts, lists and entries of a Python, JSON or YAML file stand in its text."""

from __future__ import annotations

import ast
import re
import warnings
from typing import Any

from mmlint.fixes.text import COMMENT, Text
from mmlint.records import Enum, NamedTuple, auto

_ENVIRONMENT_TEMPLATE = re.compile(r"\{\{\s*\$.*?\}\}")
_CLOSING_PARENTHESIS = re.compile(rf"(?:\s|{COMMENT}[\r\n])*\)")


class Container(Enum):
    MODULE = auto()
    CALL = auto()
    BRACES = auto()
    BLOCK = auto()
    """A YAML mapping without braces."""
    SEQUENCE = auto()
    OTHER = auto()


class Entry(NamedTuple):
    key: object
    """None where it is not written out, as in `**other`."""
    start: int
    end: int
    value: Piece


class Piece(NamedTuple):
    shape: Container
    start: int
    end: int
    entries: tuple[Entry, ...] = ()

    @property
    def is_dict(self) -> bool:
        return self.shape not in (Container.SEQUENCE, Container.OTHER)

    def entry(self, key: object) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.key == key), None)


class Syntax(NamedTuple):
    root: Piece
    pieces: dict[tuple[int, int], Piece]
    """By the extent that the loader gives their values."""


def read_syntax(path: str, text: Text) -> Syntax | None:
    """None if the text does not parse."""
    masked = _ENVIRONMENT_TEMPLATE.sub(lambda template: "_" * len(template.group()), "\n".join(text.lines))
    if path.endswith((".yaml", ".yml")):
        return _read_yaml(masked, text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # JSON is Python too, as far as positions go.
            module = ast.parse(masked)
    except (SyntaxError, ValueError):
        return None
    return _PythonReader(text).read(module, is_json=path.endswith(".json"))


class _PythonReader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._pieces: dict[tuple[int, int], Piece] = {}

    def read(self, module: Any, *, is_json: bool) -> Syntax:
        for node in ast.walk(module):
            if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)) and node.value:
                self._piece(node.value)
        if is_json and module.body:
            return Syntax(self._piece(module.body[0].value), self._pieces)
        assignments = tuple(
            Entry(node.targets[0].id, *self._extent(node), self._piece(node.value))
            for node in module.body
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        )
        return Syntax(Piece(Container.MODULE, 0, len(self._text.content), assignments), self._pieces)

    def _piece(self, node: ast.expr) -> Piece:
        start, end = extent = self._extent(node)
        if extent in self._pieces:
            return self._pieces[extent]
        if isinstance(node, ast.Dict):
            piece = Piece(
                Container.BRACES, start, end, tuple(self._item(*item, end) for item in zip(node.keys, node.values))
            )
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) == "dict":
            entries = (
                *(self._item(None, part, end) for part in node.args),
                *(self._keyword(k, end) for k in node.keywords),
            )
            piece = Piece(Container.CALL, start, end, entries)
        elif isinstance(node, (ast.List, ast.Tuple)):
            items = tuple(Entry(index, *self._extent(item), self._piece(item)) for index, item in enumerate(node.elts))
            piece = Piece(Container.SEQUENCE, start, end, items)
        else:
            self._index_parts(node)
            piece = Piece(Container.OTHER, start, end)
        self._pieces[extent] = piece
        return piece

    def _index_parts(self, node: ast.AST) -> None:
        # Before Python 3.12 the parts of an f-string have no true positions.
        for part in () if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
            if isinstance(part, ast.expr) and hasattr(part, "lineno"):
                self._piece(part)
            else:
                self._index_parts(part)

    def _item(self, key: ast.expr | None, value: ast.expr, limit: int) -> Entry:
        piece = self._piece(value)
        if key is None:
            return self._unnamed(piece, limit)
        name = key.value if isinstance(key, ast.Constant) else None
        return Entry(name, self._extent(key)[0], self._past_parentheses(piece.end, limit), piece)

    def _keyword(self, keyword: ast.keyword, limit: int) -> Entry:
        piece = self._piece(keyword.value)
        if keyword.arg is None:
            return self._unnamed(piece, limit)
        # Python 3.8 gives keywords no position.
        start = self._text.content.rfind(keyword.arg, 0, piece.start)
        return Entry(keyword.arg, start, self._past_parentheses(piece.end, limit), piece)

    def _unnamed(self, piece: Piece, limit: int) -> Entry:
        start = piece.start - 2 * self._text.content.endswith("**", 0, piece.start)
        return Entry(None, start, self._past_parentheses(piece.end, limit), piece)

    def _past_parentheses(self, end: int, limit: int) -> int:
        while closing := _CLOSING_PARENTHESIS.match(self._text.content, end, limit - 1):
            end = closing.end()
        return end

    def _extent(self, node: Any) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, number: int, byte: int) -> int:
        line = self._text.lines[number - 1]
        return self._text.offset(
            number - 1, byte if line.isascii() else len(line.encode()[:byte].decode(errors="ignore"))
        )


def _read_yaml(masked: str, text: Text) -> Syntax | None:
    import yaml

    pieces: dict[tuple[int, int], Piece] = {}

    def read(node: Any) -> Piece:
        start, end = (text.offset(mark.line, mark.column) for mark in (node.start_mark, node.end_mark))
        if (start, end) not in pieces:
            pieces[start, end] = shaped(node, start, end)
        return pieces[start, end]

    def shaped(node: Any, start: int, end: int) -> Piece:
        if isinstance(node, yaml.ScalarNode):
            return Piece(Container.OTHER, start, end)
        if isinstance(node, yaml.SequenceNode):
            shape = Container.SEQUENCE
            entries = [Entry(index, item.start, item.end, item) for index, item in enumerate(map(read, node.value))]
        else:
            shape = Container.BRACES if node.flow_style else Container.BLOCK
            # The value of an alias stands at its anchor, above the key.
            entries = [Entry(k.value, read(k).start, max(read(k).end, read(v).end), read(v)) for k, v in node.value]
        # YAML's own end of a block lies at the next key.
        return Piece(shape, start, end if node.flow_style else entries[-1].end, tuple(entries))

    try:
        root = yaml.compose(masked, yaml.SafeLoader)
        return None if root is None else Syntax(read(root), pieces)
    except (yaml.YAMLError, RecursionError):
        return None
