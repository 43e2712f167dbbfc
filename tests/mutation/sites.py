"""Values in a config, and the three ways to change one: in place, in a child config, on the command line."""

from __future__ import annotations

import ast
import random
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any, Callable, Iterator, Tuple, Union

from tests.mutation.project import Change, NotApplicable, Project, Seed, pick_evenly

KeyPath = Tuple[Union[str, int], ...]
CHILD_CONFIG = "experiment.py"


@dataclass(frozen=True)
class Code:
    """An expression that is not a literal, kept as it was written."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Site:
    path: KeyPath
    value: Any
    place: str
    write: Callable[[Any], Project]

    @property
    def key(self) -> str:
        return key_of(self.path)

    def set(self, value: Any, how: str | None = None) -> Change:
        if repr(value) == repr(self.value):
            raise NotApplicable
        how = how or f"{self.value!r:.60} -> {value!r:.60}"
        return Change(f"{dotted(self.path)} ({self.place}): {how}", self.write(value))


def pick_site(seed: Seed, rng: random.Random, suits: Callable[[Site], bool]) -> Site:
    route = rng.choices((_sites_in_place, _sites_in_child, _sites_on_command_line), weights=(12, 5, 3))[0]
    return pick_evenly(rng, filter(suits, route(seed)), lambda site: site.key)


def key_of(path: KeyPath) -> str:
    """The innermost name: the items of a list go by the list's key."""
    return next(step for step in reversed(path) if isinstance(step, str))


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))


def walk(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    if path:
        yield path, value
    if isinstance(value, (dict, list, tuple)):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(item, (*path, step))


def config_files(project: Project) -> Iterator[tuple[str, ast.Module]]:
    """The project's Python files, less the user's own modules."""
    for name in sorted(project.files):
        if name.endswith(".py"):
            tree = ast.parse(project.files[name])
            if not any(isinstance(statement, (ast.ClassDef, ast.FunctionDef)) for statement in tree.body):
                yield name, tree


def render(value: Any, indent: int = 0) -> str:
    """Python source in the style of a config."""
    if isinstance(value, dict) and all(str(key).isidentifier() or str(key).startswith("**") for key in value):
        opening, closing = "dict(", ")"
        items = [key if key.startswith("**") else f"{key}={render(item, indent + 4)}" for key, item in value.items()]
    elif isinstance(value, (list, tuple)):
        opening, closing = "[]" if isinstance(value, list) else ("(", ", )" if len(value) == 1 else ")")
        items = [render(item, indent + 4) for item in value]
    else:
        return repr(value)
    if indent + len(", ".join(items)) < 90:
        return opening + ", ".join(items) + closing
    return opening + ",".join(f"\n{' ' * (indent + 4)}{item}" for item in items) + closing


class _Source:
    def __init__(self, project: Project, name: str) -> None:
        self._project, self._name, self._content = project, name, project.files[name]
        self._line_starts = [0, *accumulate(map(len, self._content.splitlines(keepends=True)))]

    def sites(self, node: ast.expr, path: KeyPath) -> Iterator[Site]:
        yield Site(path, self._value(node), f"{self._name}:{node.lineno}", partial(self._overwrite, node))
        if isinstance(node, ast.BinOp):
            yield from self.sites(node.left, path)
            yield from self.sites(node.right, path)
        for step, part in self._parts(node) or ():
            yield from self.sites(part, (*path, step))

    def text(self, node: ast.AST) -> str:
        return self._content[self._span(node)].decode()

    def _parts(self, node: ast.expr) -> list[tuple[str | int, ast.expr]] | None:
        if isinstance(node, (ast.List, ast.Tuple)):
            return list(enumerate(node.elts))
        if isinstance(node, ast.Call) and self.text(node.func) == "dict" and not node.args:
            return [(keyword.arg or f"**{self.text(keyword.value)}", keyword.value) for keyword in node.keywords]
        return None

    def _value(self, node: ast.expr) -> Any:
        parts = self._parts(node)
        if parts is None:
            try:
                return ast.literal_eval(node)
            except ValueError:
                return Code(self.text(node))
        items = {step: self._value(part) for step, part in parts}
        if isinstance(node, ast.Call):
            return items
        return list(items.values()) if isinstance(node, ast.List) else tuple(items.values())

    def _span(self, node: ast.AST) -> slice:
        start, end = self._line_starts[node.lineno - 1], self._line_starts[node.end_lineno - 1]
        return slice(start + node.col_offset, end + node.end_col_offset)

    def _overwrite(self, node: ast.expr, value: Any) -> Project:
        span, line = self._span(node), self._content[self._line_starts[node.lineno - 1] :]
        text = render(value, indent=len(line) - len(line.lstrip(b" "))).encode()
        return self._project.with_files({self._name: self._content[: span.start] + text + self._content[span.stop :]})


def _sites_in_place(seed: Seed) -> Iterator[Site]:
    for name, tree in config_files(seed.project):
        source = _Source(seed.project, name)
        for statement in tree.body:
            if isinstance(statement, ast.Assign):
                yield from source.sites(statement.value, tuple(source.text(statement.targets[0]).split(".")))


def with_child(seed: Seed, merged: dict[str, Any], name: str = CHILD_CONFIG) -> Project:
    """The project with a child of its config that merges to these values."""
    if b"read_base" in seed.project.files[seed.project.config]:
        raise NotApplicable
    overrides = _difference(seed.merged, merged)
    lines = [f"_base_ = './{seed.project.config}'", "", *(f"{k} = {render(v)}" for k, v in overrides.items()), ""]
    return replace(seed.project.with_files({name: "\n".join(lines).encode()}), config=name)


def _sites_in_child(seed: Seed) -> Iterator[Site]:
    def write(path: KeyPath, value: Any) -> Project:
        return with_child(seed, _with_value(seed.merged, path, value))

    # A pure-Python config cannot be the `_base_` of another.
    if b"read_base" not in seed.project.files[seed.project.config]:
        for path, value in walk(seed.merged):
            yield Site(path, value, "child config", partial(write, path))


def _sites_on_command_line(seed: Seed) -> Iterator[Site]:
    def write(path: KeyPath, old: Any, value: Any) -> Project:
        options = [
            f"{dotted(leaf)}={_option_text(item)}"
            for leaf, item in walk(_difference(old, value), path)
            if not isinstance(item, dict) and isinstance(leaf[-1], str)
        ]
        if len(options) != 1 or "_delete_" in options[0]:
            raise NotApplicable
        return replace(seed.project, options=(*seed.project.options, *options))

    for path, value in walk(seed.merged):
        if isinstance(path[-1], str) or isinstance(value, dict):
            yield Site(path, value, "--cfg-options", partial(write, path, value))


def _option_text(value: Any) -> str:
    if isinstance(value, dict):
        raise NotApplicable
    if isinstance(value, (list, tuple)):
        items = ",".join(map(_option_text, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return str(value)


def _with_value(container: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    step, changed = path[0], _with_value(container[path[0]], path[1:], value)
    if isinstance(container, dict):
        return {**container, step: changed}
    return type(container)([*container[:step], changed, *container[step + 1 :]])


def _difference(old: Any, new: Any) -> Any:
    """What a child has to write to turn `old` into `new`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    if old.keys() - new.keys():
        return {"_delete_": True, **new}
    # Compared as text, since 1, 1.0 and True are equal.
    return {k: _difference(old.get(k), v) for k, v in new.items() if k not in old or repr(old[k]) != repr(v)}
