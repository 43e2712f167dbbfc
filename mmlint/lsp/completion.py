"""Completion of type names and of their arguments."""

from __future__ import annotations

from typing import Iterator

from lsprotocol import types

from mmlint.catalog import Parameter
from mmlint.config import Config, Node
from mmlint.config.problems import LoadProblem
from mmlint.engine import Linter
from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment
from mmlint.fixes import load_text
from mmlint.fixes.text import Text
from mmlint.lsp.cursor import Cursor, locate
from mmlint.lsp.positions import Positions
from mmlint.report.text import printable
from mmlint.wording import brief

# For a dict that nothing builds yet, by how the name of its key ends.
_LIKELY_REGISTRIES = {
    ("pipeline", "transforms"): "transform",
    ("dataset", "datasets"): "dataset",
    ("hooks",): "hook",
    ("optimizer",): "optimizer",
    ("evaluator",): "metric",
    ("scheduler",): "param_scheduler",
    ("model", "backbone", "neck", "head", "loss"): "model",
}


def complete(
    path: str, content: str, position: types.Position, linter: Linter, positions: Positions
) -> Iterator[types.CompletionItem]:
    text = Text(content)
    cursor = locate(content, positions.offset(text, position))
    config = _repaired(path, cursor, linter) if cursor else None
    if cursor is None or config is None:
        return
    line, column = text.position(cursor.dict_start)
    start = (path, line + 1, column + 1)
    nodes = [node for node in config.root.dicts() if node.value and node.value.span[:3] == start]
    if not nodes:
        return
    component = _component(nodes, linter.describe(config))
    word = positions.between(text, *cursor.word)
    if cursor.in_type:
        for name in component.catalog.names(component.registry, component.scope):
            yield types.CompletionItem(name, kind=types.CompletionItemKind.Class, text_edit=types.TextEdit(word, name))
        return
    sign = "" if cursor.in_braces or content[cursor.word[1] :].lstrip(" ").startswith("=") else "="
    for rank, (name, detail) in enumerate(_arguments(component, path)):
        yield types.CompletionItem(
            name,
            kind=types.CompletionItemKind.Property,
            detail=printable(detail),
            sort_text=f"{rank:04}",
            text_edit=types.TextEdit(word, name + sign),
        )


def _repaired(path: str, cursor: Cursor, linter: Linter) -> Config | None:
    for content in cursor.repairs:
        config = load_text(linter, path, content)
        if not any(problem.rule == LoadProblem.SYNTAX and problem.at.span.path == path for problem in config.problems):
            return config
    return None


def _component(nodes: list[Node], run: Experiment) -> Component:
    """A dict in a variable is known best by the place where training builds it."""
    keys = {node.key for node in nodes}
    built = (entry.component for entry in run.demands.built if entry.component.node.key in keys)
    likely = (registry for ends, registry in _LIKELY_REGISTRIES.items() if nodes[-1].name.endswith(ends))
    return next(built, None) or Component(nodes[-1], next(likely, "any"), run.context.catalog)


def _arguments(component: Component, path: str) -> Iterator[tuple[str, str]]:
    """Those that this file does not set yet, each with what it is now."""
    if component.node["type"].absent:
        yield "type", "the class to build"
    for name, parameter in component.info.signature.parameters.items() if component.info else ():
        node = component.node[name]
        if not node.written:
            yield name, _default(parameter)
        elif node.key_place().span.path != path:
            yield name, f"inherited: {brief(node.plain)}"


def _default(parameter: Parameter) -> str:
    if parameter.required:
        return "required"
    return f"default: {brief(parameter.default.value)}" if parameter.default and parameter.default.known else "optional"
