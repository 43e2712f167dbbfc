"""JSON and YAML configs, read with positions."""

from __future__ import annotations

import bisect
import json
import re
from typing import Any

from mmlint.config.limits import MOST_YAML_BYTES, Budget, LimitExceeded, check_depth
from mmlint.config.problems import Problem, Unreadable
from mmlint.config.source import Source
from mmlint.config.values import Items, Table, Unknown, Value
from mmlint.findings import Span

_JSON_FILLER = re.compile(r"[\s,:]*")


def read_document(source: Source, budget: Budget) -> Table:
    document = _JsonReader(source, budget).read() if source.path.endswith(".json") else _read_yaml(source)
    if document is None or not isinstance(document.data, Table):
        raise Unreadable(Problem.SYNTAX.at(Span(source.path, 1, 1), "a config must be a mapping of names to values"))
    for key, entry in document.data.items():
        if not isinstance(key, str):
            raise Unreadable(Problem.SYNTAX.at(entry.key_span or entry.span, "a top-level key must be a string"))
    return document.data


class _JsonReader:
    """Walks text that `json` has accepted, to learn where each value stands."""

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source, self.text, self.budget = source, source.text, budget
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        self.decoder = json.JSONDecoder()
        self.offset = 0

    def read(self) -> Value:
        try:
            json.loads(self.text)
        except ValueError as error:
            offset = getattr(error, "pos", 0)
            message = f"invalid JSON: {getattr(error, 'msg', error)}"
            help = "JSON allows no comments, single quotes or trailing commas"
            raise Unreadable(Problem.SYNTAX.at(self._span(offset, offset), message, help)) from error
        return self._value(0)

    def _value(self, depth: int) -> Value:
        opening = self._peek()
        start = self.offset
        if opening not in "{[":
            scalar, self.offset = self.decoder.raw_decode(self.text, start)
            return Value(scalar, self._span(start, self.offset))
        check_depth(depth, self._span(start, start))
        self.offset += 1
        parts = Items()
        while self._peek() not in "}]":
            parts.append(self._value(depth + 1))
            self.budget.spend(2, parts[-1].span)
        self.offset += 1
        pairs = ((key.data, entry.stored(key.span)) for key, entry in zip(parts[::2], parts[1::2]))
        return Value(Table(pairs) if opening == "{" else parts, self._span(start, self.offset))

    def _peek(self) -> str:
        filler = _JSON_FILLER.match(self.text, self.offset)
        self.offset = filler.end() if filler else self.offset
        return self.text[self.offset]

    def _span(self, start: int, end: int) -> Span:
        first, last = bisect.bisect(self.line_starts, start), bisect.bisect(self.line_starts, end)
        return self.source.span(first, start - self.line_starts[first - 1], last, end - self.line_starts[last - 1])


def _read_yaml(source: Source) -> Value | None:
    import yaml

    if len(source.text) > MOST_YAML_BYTES:
        raise LimitExceeded(f"the YAML file is larger than {MOST_YAML_BYTES // 1024} KiB", Span(source.path, 1, 1))
    converted: dict[int, Value] = {}

    def convert(node: Any, depth: int) -> Value:
        if id(node) not in converted:
            span = source.span(
                node.start_mark.line + 1, node.start_mark.column, node.end_mark.line + 1, node.end_mark.column
            )
            check_depth(depth, span)
            converted[id(node)] = Value(content(node, depth + 1), span)
        return converted[id(node)]

    def content(node: Any, depth: int) -> Any:
        if node.tag.endswith(":python/tuple") and isinstance(node, yaml.SequenceNode):
            return tuple(convert(item, depth) for item in node.value)
        if ":python/" in node.tag:
            return Unknown("the YAML tag builds a Python object")
        if isinstance(node, yaml.SequenceNode):
            return Items(convert(item, depth) for item in node.value)
        if isinstance(node, yaml.ScalarNode):
            return loader.construct_object(node)
        table = Table()
        for key, entry in sorted(node.value, key=lambda pair: not pair[0].tag.endswith(":merge")):
            value = convert(entry, depth)
            if key.tag.endswith(":merge"):
                for merged in reversed(value.data if isinstance(value.data, list) else [value]):
                    table.update(merged.data)
            else:
                table[loader.construct_object(key)] = value.stored(convert(key, depth).span)
        return table

    try:
        loader = yaml.SafeLoader(source.text)
        root = loader.get_single_node()
        return None if root is None else convert(root, 0)
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        span = Span(source.path, mark.line + 1, mark.column + 1) if mark else Span(source.path, 1, 1)
        raise Unreadable(Problem.SYNTAX.at(span, f"invalid YAML: {getattr(error, 'problem', error)}")) from error
