"""A merged config as Python, with each value's origin in a comment."""

from __future__ import annotations

import keyword
from typing import Iterator

from mmlint.config import Config, Node, Symbol, Unknown
from mmlint.config.values import Table, Value
from mmlint.engine.result import Checked, Result
from mmlint.findings import COMMAND_LINE, Span
from mmlint.records import NamedTuple, replace
from mmlint.report.terminal import Line
from mmlint.report.text import printable, relative, width
from mmlint.wording import listing

_INDENT = "    "
_WIDEST_CODE = 80
_LAST_COMMENT_COLUMN = 56
_LONGEST_OLD_VALUE = 60


class _Row(NamedTuple):
    code: str
    origin: str = ""
    remarks: tuple[str, ...] = ()


def load_problems(config: Config) -> Result:
    findings = [replace(problem, severity=problem.level, config=config.path) for problem in config.problems]
    texts = {COMMAND_LINE: "\n".join(config.options)}
    return Result(findings, checked=[Checked(config.path, "", "", ())], texts=texts)


def value_lines(node: Node) -> Iterator[Line]:
    rows = list(_rows(node, f"{node.path} = ", "", "") if node.key else _top_level(node))
    rows = [row._replace(code=printable(row.code)) for row in rows]
    widths = (width(row.code) for row in rows)
    column = max((cells for cells in widths if cells <= _LAST_COMMENT_COLUMN), default=0)
    for code, origin, remarks in rows:
        comment = "  # " + printable(origin) if origin else ""
        gap = " " * (column - width(code))
        yield [(code + gap, ""), (comment, "dim"), *((f"; {printable(remark)}", "bold yellow") for remark in remarks)]


def _top_level(root: Node) -> Iterator[_Row]:
    for child in root.children():
        yield from _rows(child, f"{child.key[-1]} = ", "", "")
    yield from _unseen(root, "")


def _rows(node: Node, lead: str, indent: str, end: str) -> Iterator[_Row]:
    head = _Row(f"{indent}{lead}", _where(_origin(node)), tuple(_remarks(node)))
    is_container = node.is_dict or node.is_list
    if not is_container or (_is_one_piece(node) and width(head.code + _inline(node)) <= _WIDEST_CODE):
        yield head._replace(code=f"{head.code}{_inline(node)}{end}")
        return
    opening, closing = _brackets(node)
    yield head._replace(code=head.code + opening)
    if node.is_list and all(_is_plain_entry(child, node) for child in node.children()):
        yield from _filled(node, indent + _INDENT)
    else:
        for child in node.children():
            yield from _rows(child, _lead(child, opening), indent + _INDENT, ",")
    yield from _unseen(node, indent + _INDENT)
    yield _Row(f"{indent}{closing}{end}")


def _is_one_piece(node: Node) -> bool:
    """Its parts were written on one line with it, and have no story of their own."""
    line = (node.value.span if node.value else node.span)[:2]
    return not any(getattr(part.data, "open", None) for part in node.walk()) and all(
        _origin(part)[:2] == line and not any(_remarks(part)) for part in node.walk() if part is not node
    )


def _is_plain_entry(entry: Node, parent: Node) -> bool:
    if entry.is_dict or any(_remarks(entry)) or _origin(entry).path != _origin(parent).path:
        return False
    return not entry.is_list or (_is_one_piece(entry) and not any(part.is_dict for part in entry.walk()))


def _filled(node: Node, indent: str) -> Iterator[_Row]:
    """Names and colours come by the hundred, so they share lines."""
    code = origin = ""
    for child in node.children():
        entry = f"{_inline(child)},"
        if code and width(f"{code} {entry}") > _LAST_COMMENT_COLUMN:
            yield _Row(code, origin)
            code = ""
        code, origin = (f"{code} {entry}", origin) if code else (indent + entry, _where(_origin(child)))
    if code:
        yield _Row(code, origin)


def _unseen(node: Node, indent: str) -> Iterator[_Row]:
    if why := getattr(node.data, "open", None):
        yield _Row(f"{indent}...", "may have more keys" if node.is_dict else "may have changed", (_reason(why),))


def _inline(node: Node) -> str:
    if not (node.is_dict or node.is_list):
        return str(node.data) if isinstance(node.data, Symbol) else _literal(node.plain)
    opening, closing = _brackets(node)
    entries = [_lead(child, opening) + _inline(child) for child in node.children()]
    lone_comma = "," if opening == "(" and len(entries) == 1 else ""
    return f"{opening}{', '.join(entries)}{lone_comma}{closing}"


def _literal(data: object) -> str:
    try:
        return repr(data)
    except ValueError:  # Python refuses to write out an integer of thousands of digits.
        return "<too long to show>"


def _brackets(node: Node) -> tuple[str, str]:
    if not node.is_dict:
        return ("(", ")") if isinstance(node.data, tuple) else ("[", "]")
    are_names = all(isinstance(key, str) and key.isidentifier() and not keyword.iskeyword(key) for key in node.data)
    return ("dict(", ")") if are_names else ("{", "}")


def _lead(child: Node, opening: str) -> str:
    return {"dict(": f"{child.key[-1]}=", "{": f"{child.key[-1]!r}: "}.get(opening, "")


def _origin(node: Node) -> Span:
    return _set_at(node.value) if node.value else node.span


def _set_at(value: Value) -> Span:
    """Where the value got its key, which may be far from the variable that brought it."""
    return value.key_span or (value.uses[0].at if value.uses else value.span)


def _where(span: Span) -> str:
    if span.path == COMMAND_LINE:
        return COMMAND_LINE
    return f"{relative(span.path)}:{span.line}" if span.line else relative(span.path)


def _remarks(node: Node) -> Iterator[str]:
    if node.value is None:
        return
    if node.unknown:
        yield f"unknown: {_reason(node.data)}"
    elif _origin(node).line is None and not (node.is_dict or node.is_list):
        yield "set when the config was run"
    for lead, whole in (("via", True), ("made from", False)):
        uses = dict.fromkeys(f"`{use.name}` ({_where(use.defined)})" for use in node.value.uses if use.whole is whole)
        if uses:
            yield f"{lead} {listing(uses)}"
    newer = node.value
    while older := newer.replaced:
        yield _overridden(newer, older)
        newer = older


def _overridden(newer: Value, older: Value) -> str:
    where = _where(_set_at(older))
    if isinstance(newer.data, Table) and isinstance(older.data, Table) and _was_merged(newer.data, older.data):
        return f"merged with {where}"
    carrier = f", via `{older.uses[0].name}`" if older.uses and older.uses[0].whole else ""
    return f"overrides {_cut(_inline(Node(older)))} ({where}{carrier})"


def _cut(code: str) -> str:
    return code if len(code) <= _LONGEST_OLD_VALUE else f"{code[: _LONGEST_OLD_VALUE - 3]}..."


def _was_merged(newer: Table, older: Table) -> bool:
    """Each old entry lives on or was overridden by itself, which is not so after `_delete_=True`."""
    return all(
        key in newer and (newer[key].replaced is not None or newer[key].span == entry.span)
        for key, entry in older.items()
    )


def _reason(why: Unknown) -> str:
    return why.why + ("; --exec would resolve it" if why.computed else "")
