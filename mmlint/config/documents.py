"""JSON and YAML configs, read with positions."""

from __future__ import annotations

import bisect
import json
import re
from typing import Any

from mmlint.config.copying import deep_copy
from mmlint.config.limits import MOST_DEPTH, MOST_YAML_BYTES, Budget, LimitExceeded, check_bits, check_depth
from mmlint.config.problems import LoadProblem, Unreadable
from mmlint.config.source import SourceText
from mmlint.config.values import Items, Table, Unknown, Value
from mmlint.findings import Finding, Span

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f]")
_JSON_FILLER = re.compile(r"[\s,:]*")


def read_document(source: SourceText, budget: Budget) -> Table:
    document = (_JsonReader if source.path.endswith(".json") else _YamlReader)(source, budget).read()
    if document is None or not isinstance(document.data, Table):
        message = "a config must be a mapping of names to values" if source.text.strip() else "the file is empty"
        raise Unreadable(
            LoadProblem.SYNTAX.at(Span(source.path, 1, 1), message, "give each setting a name and a value")
        )
    for key, entry in document.data.items():
        if not isinstance(key, str):
            raise Unreadable(LoadProblem.SYNTAX.at(entry.key_span or entry.span, "a top-level key must be a string"))
    return document.data


class _JsonReader:
    """Walks text that `json` has accepted, to learn where each value stands."""

    def __init__(self, source: SourceText, budget: Budget) -> None:
        self.source, self.text, self.budget = source, source.text, budget
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        self.decoder = json.JSONDecoder()
        self.offset = 0

    def read(self) -> Value | None:
        if not self.text.strip():
            return None
        try:
            json.loads(self.text)
        except ValueError as error:
            offset = getattr(error, "pos", 0)
            message = f"invalid JSON: {getattr(error, 'msg', error)}"
            line = self._span(offset, offset).line or 1
            help = self.source.pasting_cure(line) or "JSON allows no comments, single quotes or trailing commas"
            raise Unreadable(LoadProblem.SYNTAX.at(self._span(offset, offset), message, help)) from error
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


class _YamlReader:
    def __init__(self, source: SourceText, budget: Budget) -> None:
        self.source, self.budget = source, budget
        self.converted: dict[int, Value] = {}

    def read(self) -> Value | None:
        import yaml

        source = self.source
        if len(source.text) > MOST_YAML_BYTES:
            raise LimitExceeded(f"the YAML file is larger than {MOST_YAML_BYTES // 1024} KiB", Span(source.path, 1, 1))
        # The frameworks prefer libyaml too, which allows tabs in more places. It recurses in C, so depth comes first.
        reader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        try:
            depth = 0
            for event in yaml.parse(source.text, reader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
                check_depth(depth, _yaml_span(source, event))
            self.loader: Any = reader(source.text)
            root = self.loader.get_single_node()
            return None if root is None else self._value(root, 0)
        except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            problem = _yaml_problem(source, error)
            if "nesting depth" in problem.message:  # libyaml looks ahead, and may meet its own limit first
                check_depth(MOST_DEPTH + 1, problem.at.span)
            raise Unreadable(problem) from error

    def _value(self, node: Any, depth: int) -> Value:
        if id(node) not in self.converted:
            span = _yaml_span(self.source, node)
            check_depth(depth, span)
            data = self._content(node, span, depth + 1)
            check_bits(data.bit_length() if isinstance(data, int) else 0, span)
            self.converted[id(node)] = Value(data, span)
        return self.converted[id(node)]

    def _content(self, node: Any, span: Span, depth: int) -> Any:
        if node.tag.endswith(":python/tuple") and node.id == "sequence":
            return tuple(self._value(item, depth) for item in node.value)
        if ":python/" in node.tag or node.tag.endswith((":set", ":omap", ":pairs")):
            return Unknown("the YAML tag builds a Python object")
        if node.tag not in self.loader.yaml_constructors:
            self.loader.construct_undefined(node)
        if node.id == "sequence":
            return Items(self._value(item, depth) for item in node.value)
        if node.id == "scalar":
            # Numbers in base 60 take quadratic time.
            check_bits(node.value.count(":") if node.tag.endswith((":int", ":float")) else 0, span)
            return self.loader.construct_object(node)
        table = Table()
        for key, entry in sorted(node.value, key=lambda pair: not pair[0].tag.endswith(":merge")):
            value = self._value(entry, depth)
            if key.tag.endswith(":merge"):
                for merged in reversed(value.data if isinstance(value.data, list) else [value]):
                    self.budget.spend(len(merged.data), value.span)
                    table.update(merged.data)
            else:
                name = self._value(key, depth)
                table[deep_copy(name, self.budget).plain] = value.stored(name.span)
        return table


def _yaml_span(source: SourceText, part: Any) -> Span:
    return source.span(part.start_mark.line + 1, part.start_mark.column, part.end_mark.line + 1, part.end_mark.column)


def _yaml_problem(source: SourceText, error: Exception) -> Finding:
    mark, opening = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    lines = source.text.rstrip().split("\n")
    # What is never closed is noticed only at the end of the file; the mistake is where it was opened.
    if mark and opening and (mark.line, mark.column) >= (len(lines) - 1, len(lines[-1])):
        mark = opening
    line, column = (min(mark.line, len(lines) - 1), mark.column) if mark else (0, 0)
    if not mark and (control := _CONTROL_CHARACTER.search(source.text)):
        before = source.text[: control.start()].split("\n")
        line, column = len(before) - 1, len(before[-1])
    reason = getattr(error, "problem", None) or getattr(error, "reason", error)
    nearby = "\n".join(lines[max(line - 1, 0) : line + 1])
    if re.search(r"^ *\t", nearby, re.MULTILINE):
        help = "indent with spaces, not tabs"
    else:
        help = source.pasting_cure(line + 1) or "check the indentation, quotes and brackets here or just above"
    return LoadProblem.SYNTAX.at(source.span(line + 1, column, line + 1, column + 1), f"invalid YAML: {reason}", help)
