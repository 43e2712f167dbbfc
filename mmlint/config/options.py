"""`--cfg-options`, parsed as `DictAction` does and merged as `Config.merge_from_dict` does."""

from __future__ import annotations

import contextlib
from typing import Any, Iterator, Sequence

from mmlint.config.limits import MOST_DEPTH
from mmlint.config.problems import LoadProblem
from mmlint.config.values import DELETE, Items, Table, Unknown, Value, kind_of, lift
from mmlint.findings import COMMAND_LINE, Finding, KeyPath, Span, format_key


def apply_options(root: Table, options: Sequence[str], problems: list[Finding]) -> Table:
    # Every option is parsed, but a repeated key keeps its first position and its last value.
    latest: dict[str, tuple[int, Value]] = {}
    for line, option in enumerate(options, 1):
        with _reporting(option, line, problems):
            latest[option.partition("=")[0]] = line, _parse(option, line)
    nested = Table()
    for key, (line, value) in latest.items():
        with _reporting(options[line - 1], line, problems):
            _insert(nested, key, value)
    merged: Table = _merge(nested, Value(root, Span(COMMAND_LINE)), problems, ())
    return merged


@contextlib.contextmanager
def _reporting(option: str, line: int, problems: list[Finding]) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        span = Span(COMMAND_LINE, line, 1, line, len(option) + 1)
        problems.append(LoadProblem.OPTION.at(span, f"`{option}` {error}", "write each override as `a.b.c=value`"))


def parse_option_value(text: str, depth: int = 0) -> Any:
    text = text.strip("'\"").replace(" ", "")
    is_tuple = text.startswith("(") and text.endswith(")")
    if is_tuple or (text.startswith("[") and text.endswith("]")):
        text = text[1:-1]
    elif "," not in text:
        return _scalar(text)
    items = []
    while text:
        if text.count("(") != text.count(")") or text.count("[") != text.count("]") or depth > MOST_DEPTH:
            raise ValueError("has unbalanced or too deeply nested brackets")
        end = _outer_comma(text)
        items.append(parse_option_value(text[:end], depth + 1))
        text = text[end + 1 :]
    return tuple(items) if is_tuple else items


def _outer_comma(text: str) -> int:
    round_depth = square_depth = 0
    for index, character in enumerate(text):
        if character == "," and round_depth == square_depth == 0:
            return index
        round_depth += (character == "(") - (character == ")")
        square_depth += (character == "[") - (character == "]")
    return len(text)


def _scalar(text: str) -> Any:
    for number in (int, float):
        with contextlib.suppress(ValueError):
            return number(text)
    return None if text == "None" else {"true": True, "false": False}.get(text.lower(), text)


def _parse(option: str, line: int) -> Value:
    key, equals, text = option.partition("=")
    if not equals:
        raise ValueError("has no `=`")
    value = lift(parse_option_value(text), Span(COMMAND_LINE, line, len(key) + 2, line, len(option) + 1))
    return value.stored(Span(COMMAND_LINE, line, 1, line, len(key) + 1))


def _insert(table: Table, key: str, value: Value) -> None:
    key_span = value.key_span or value.span
    *parents, last = key.split(".")
    if len(parents) > MOST_DEPTH:
        raise ValueError("is nested too deeply")
    for part in parents:
        table = table.setdefault(part, Value(Table(), key_span, key_span)).data
        if not isinstance(table, Table):
            raise ValueError(f"goes through `{part}`, which another override sets to a {kind_of(table)}")
    table[last] = value


def _merge(options: Table, target: Value, problems: list[Finding], path: KeyPath) -> Any:
    data = target.data
    if isinstance(data, Unknown):
        return data
    merged: Any = data.like(data) if isinstance(data, Table) else Items(data) if isinstance(data, Items) else None
    for name, option in options.items():
        key = int(name) if isinstance(data, Items) and name.isdecimal() else name
        if why := _obstacle(option, data, key):
            message = f"`{format_key((*path, key))}` cannot be set: `{format_key(path)}` {why}"
            help = "override the whole value, or make the change in the config file"
            problems.append(LoadProblem.OPTION.at(option.key_span or option.span, message, help, key=(*path, key)))
            return Unknown(message, computed=False)
        old = data[key] if isinstance(data, Items) else data.get(key)
        if old is None and data.open and isinstance(option.data, Table):
            merged[key] = option.holding(data.open)
        elif old is None or not isinstance(option.data, Table) or (isinstance(data, Table) and _deletes(option.data)):
            merged[key] = option.stored(option.key_span, old)
        else:
            merged[key] = old.holding(_merge(option.data, old, problems, (*path, key)))
    if merged is None:
        message = f"`{format_key(path)}` is a {kind_of(data)}, which has no keys"
        problems.append(LoadProblem.OPTION.at(Span(COMMAND_LINE, 1, 1), message, key=path))
        return Unknown(message, computed=False)
    return merged


def _deletes(options: Table) -> bool:
    return DELETE in options and bool(options.pop(DELETE).data)


def _obstacle(option: Value, container: object, key: str | int) -> str | None:
    if isinstance(container, Table):
        return None
    if not isinstance(container, Items):
        return "is None" if container is None else f"is a {kind_of(container)}, which has no keys"
    if isinstance(key, str):
        return "is a list, which takes only indices from 0"
    if key >= len(container):
        return f"has only {len(container)} entries"
    return None if isinstance(option.data, Table) else "is a list, and only keys inside its dicts can be overridden"
