"""The texts that might make a change, the most natural first. None of them is trusted before it is loaded."""

from __future__ import annotations

import contextlib
import re
from typing import Any, Callable, Iterator

from mmlint.config import Node, Symbol
from mmlint.config.values import DELETE, JoinedText
from mmlint.findings import COMMAND_LINE, Change, KeyPath, RemoveKey, RenameKey, SetValue
from mmlint.fixes.draft import Draft
from mmlint.fixes.literals import Code, Unwritable, is_name
from mmlint.fixes.syntax import Container, Piece
from mmlint.fixes.text import COMMENT, STRING
from mmlint.fixes.values import with_value

_STRING_OR_COMMENT = re.compile(f"({STRING})|{COMMENT}")
_LAST_TERM = re.compile(rf" *[+-] *(?:\d+|(?P<string>{STRING}))$")
# mmengine's ConfigDict answers to these itself.
_SHADOWED = frozenset([*dir(dict), "scope", "merge", "lazy", "to_dict", "freeze", "unfreeze"])

Way = Callable[[Draft, Node, Any], Iterator[str]]


def edits(draft: Draft, change: Change) -> Iterator[str]:
    node = draft.config.root.follow(change.key)
    if isinstance(change, RenameKey):
        yield from _renamings(draft, node, change.name)
    elif isinstance(change, RemoveKey):
        yield from _removals(draft, node)
    else:
        for value in _spellings(draft, change):
            for way in _WAYS:
                with contextlib.suppress(Unwritable):
                    yield from way(draft, node, value)


def from_command_line(node: Node) -> bool:
    return any(part.value and part.value.span.path == COMMAND_LINE for part in node.walk())


def _spellings(draft: Draft, change: SetValue) -> Iterator[Any]:
    if change.variable and draft.style.language == "py":
        yield Code(change.variable)
    yield change.value
    if isinstance(change.value, dict):
        yield {DELETE: True, **change.value}


def _commas(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    piece, content = draft.piece(node), draft.text.content
    if piece is None or isinstance(value, Code) or not isinstance(value, (list, tuple)):
        return
    if node.text is not None and content[: piece.start].rstrip().endswith("("):
        yield draft.text.inserted(piece.end, ",")
    joined = filter(None, (draft.piece(item) for item in node.children() if isinstance(item.data, JoinedText)))
    gaps = {gap for item in joined for gap in _string_ends(content, item)[:-1]}
    for gap in sorted(gaps, reverse=True):
        content = content[:gap] + ("," if content[gap].isspace() else ", ") + content[gap:]
    if gaps:
        yield content


def _string_ends(content: str, piece: Piece) -> list[int]:
    return [token.end() for token in _STRING_OR_COMMENT.finditer(content, piece.start, piece.end) if token[1]]


def _in_expression(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    """Keeps the variable of `data_root + 'train.json'` or `len(classes) + 1`."""
    piece = draft.piece(node)
    if piece is None or piece.shape is not Container.OTHER or draft.style.language != "py":
        return
    tail = _LAST_TERM.search(draft.text.content, piece.start + 1, piece.end)
    if tail is None:
        return
    if tail["string"] is None:
        yield draft.text.replaced(*tail.span(), "")
    elif node.text and isinstance(value, str):
        front = node.text[: len(node.text) - len(tail["string"][1:-1])]
        yield draft.with_value(Piece(Container.OTHER, *tail.span("string")), value[len(front) :])


def _where_written(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    if piece := draft.piece(node):
        yield draft.with_value(piece, value)


def _in_inherited_list(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    """A child cannot merge into a list, but under mmengine it can change the base's own."""
    if any(owner.is_list and draft.piece(owner) is None for owner in draft.config.root.owners(node)):
        yield from _by_statement(draft, node, value)


def _in_owners(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    """In the nearest dict or list around the key that this file writes."""
    for owner in draft.config.root.owners(node):
        piece = draft.piece(owner)
        if piece is None or piece.shape is Container.OTHER:
            continue
        part, rest = node.key[len(owner.key)], node.key[len(owner.key) + 1 :]
        entry = piece.entry(part)
        if entry is None and piece.is_dict:
            yield draft.with_entry(piece, part, _override(owner[part], rest, value))
        elif entry and not rest:
            yield draft.with_value(entry.value, value)
        elif entry and entry.value.shape is Container.OTHER:
            yield from _apart(draft, entry.value, owner[part], rest, value)


def _apart(draft: Draft, piece: Piece, shared: Node, rest: KeyPath, value: Any) -> Iterator[str]:
    """Gives one use of a shared dict or list a value of its own."""
    name = draft.source(piece)
    if is_name(name) and len(rest) == 1 and is_name(rest[0]):
        yield draft.with_value(piece, Code(f"dict({name}, {rest[0]}={draft.style.flat(value)})"))
    yield draft.with_value(piece, _written_out(shared, rest, value))


def _by_statement(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    return (draft.with_statement(target, value) for target in _targets(draft, node.key))


def _in_pure_python(draft: Draft, node: Node, value: Any) -> Iterator[str]:
    """Such a config has no merging: a value is changed where it stands, or assigned to."""
    if draft.config.pure_python and not (node.key and draft.piece(draft.config.root.owner(node))):
        yield from _by_statement(draft, node, value)


_WAYS: tuple[Way, ...] = (
    _commas,
    _in_expression,
    _where_written,
    _in_pure_python,
    _in_inherited_list,
    _in_owners,
    _by_statement,
)


def _renamings(draft: Draft, node: Node, name: str) -> Iterator[str]:
    old = str(node.key[-1])
    extent = draft.extent(node.value.key_span if node.value else None)
    if extent and (start := draft.text.content.rfind(old, *extent)) >= 0:
        yield draft.text.replaced(start, start + len(old), name)
    for owner, target in zip(_targets(draft, node.key[:-1]), _targets(draft, (*node.key[:-1], name))):
        yield draft.with_statement(target, Code(f"{owner}.pop({draft.style.flat(old)})"))


def _removals(draft: Draft, node: Node) -> Iterator[str]:
    piece = draft.piece(draft.config.root.owner(node)) if node.key else None
    if piece and (entry := piece.entry(node.key[-1])):
        yield draft.without_entry(piece, entry)
    for owner in _targets(draft, node.key[:-1]):
        yield draft.text.appended(f"{owner}.pop({draft.style.flat(node.key[-1])})")


def _targets(draft: Draft, key: KeyPath) -> Iterator[str]:
    """Expressions that may reach a key from the end of the file."""
    if draft.style.language != "py" or not key or not is_name(key[0]):
        return
    indexed = [f"[{draft.style.flat(part)}]" for part in key]
    dotted = [f".{part}" if is_name(part) and part not in _SHADOWED else index for part, index in zip(key, indexed)]
    if draft.config.pure_python:
        yield f"{key[0]}{''.join(dotted[1:])}"
    elif draft.config.generation == 2 and draft.config.bases:
        yield f"_base_{''.join(dotted)}"
    yield f"{key[0]}{''.join(indexed[1:])}"


def _override(node: Node, rest: KeyPath, value: Any) -> Any:
    """What a child writes for `node` so that `value` ends up below it."""
    if not rest:
        return value
    if node.is_list:
        return _written_out(node, rest, value)
    inner = {rest[0]: _override(node[rest[0]], rest[1:], value)}
    return inner if node.is_dict or node.absent or node.unknown else {DELETE: True, **inner}


def _written_out(node: Node, rest: KeyPath, value: Any) -> Any:
    # An import would turn into a string, and an override meant for one run would be saved for good.
    if from_command_line(node) or any(isinstance(part.data, Symbol) for part in node.walk()):
        raise Unwritable
    return with_value(node.plain, rest, value)
