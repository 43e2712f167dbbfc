"""Hover and go to definition."""

from __future__ import annotations

import os
import pprint
import re
from typing import Iterator

from mmlint.catalog import ClassInfo
from mmlint.config import Config, Node
from mmlint.config.values import Use, Value
from mmlint.engine import Linter
from mmlint.findings import Span
from mmlint.lsp.diagnostics import short_location
from mmlint.records import NamedTuple
from mmlint.report.text import printable
from mmlint.wording import brief

_MOST_LINES = 40


class Target(NamedTuple):
    """What is written under the cursor: a node's key, its value, or a variable that brings the value."""

    node: Node
    span: Span
    use: Use | None = None


def hover(config: Config, line: int, column: int, linter: Linter) -> tuple[str, Span] | None:
    """Markdown, and the stretch that it is about."""
    targets = _targets(config, line, column)
    if not targets:
        return None
    node, folder = targets[0].node, os.path.dirname(config.path)
    lines = pprint.pformat(node.plain, compact=True, sort_dicts=False).split("\n")
    lines = [f"{node.path} =", *lines] if len(lines) > 1 else [f"{node.path} = {lines[0]}"]
    lines = [*lines[:_MOST_LINES], "..."] if len(lines) > _MOST_LINES else lines
    if node.unknown:
        lines.append(f"# {node.data.why}")
    for old in _overridden(node):
        where = short_location(old.key_span or old.span, folder)
        merges = node.is_dict and isinstance(old.data, dict) and old.data.keys() <= node.data.keys()
        lines.append(f"# merged with {where}" if merges else f"# overrides {brief(old.plain)} from {where}")
    if info := _class_of(targets, linter, config):
        lines.append(f"# {info.module}.{info.name}")
    # All of it is the user's text, so all of it goes into a block that it cannot close.
    code = "\n".join(map(printable, lines))
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}python\n{code}\n{fence}", targets[0].span


def definition(config: Config, line: int, column: int, linter: Linter) -> Span | None:
    for entry, base in config.bases.items():
        if _holds(entry, config.path, line, column):
            return Span(base)
    targets = _targets(config, line, column)
    if not targets:
        return None
    node, span, use = targets[0]
    if use:
        return use.defined
    info = _class_of(targets, linter, config) if span == node.span else None
    if info:
        return info.span
    old = next(_overridden(node), None)
    return (old.key_span or old.span) if old else None


def _targets(config: Config, line: int, column: int) -> list[Target]:
    """The narrowest thing at a position, once for each key that it reaches."""
    found = [
        target
        for node in config.root.walk()
        for target in _written(node)
        if _holds(target.span, config.path, line, column)
    ]
    narrowest = min((target.span for target in found), key=_size, default=None)
    return [target for target in found if target.span == narrowest]


def _written(node: Node) -> Iterator[Target]:
    if node.value and node.key:
        yield from (Target(node, use.at, use) for use in node.value.uses)
        yield from [Target(node, node.value.key_span)] if node.value.key_span else []
        yield from [] if node.is_dict or node.is_list else [Target(node, node.value.span)]


def _holds(span: Span, path: str, line: int, column: int) -> bool:
    start, end = (span.line or 0, span.column or 0), (span.end_line or 0, span.end_column or 0)
    return span.path == path and start <= (line, column) <= end


def _size(span: Span) -> tuple[int, int]:
    return (span.end_line or 0) - (span.line or 0), (span.end_column or 0) - (span.column or 0)


def _overridden(node: Node) -> Iterator[Value]:
    value = node.value
    while value and (value := value.replaced):
        yield value


def _class_of(targets: list[Target], linter: Linter, config: Config) -> ClassInfo | None:
    types = [target.node for target in targets if target.node.key[-1] == "type" and target.node.text]
    if not types:
        return None
    run = linter.describe(config)
    owners = {node.key[:-1] for node in types}
    built = (entry.component.info for entry in run.demands.built if entry.component.node.key in owners)
    return next(filter(None, built), None) or run.context.catalog.find("any", str(types[0].text))
