"""Reading what a training script does."""

from __future__ import annotations

import ast
from typing import Callable, Iterable, Iterator

from mmlint.catalog import ClassInfo
from mmlint.catalog.syntax import last_name, parse_file
from mmlint.project.assignment_reader import AssignmentReader
from mmlint.project.assignments import Assignment
from mmlint.project.script import MMCV_TRAINER, Script, converts_sync_bn

_MMCV_BUILDERS = ("build_classifier", "build_segmentor", "build_detector", "build_model")
_VALIDATE_POSITION = 4


def read_script_file(path: str, definition_of: Callable[[str], ClassInfo]) -> Script:
    tree = parse_file(path) or ast.Module([], [])
    script, reader = read_script(path, [tree]), AssignmentReader(tree, path)
    assignments = list(reader.read(tree.body, certain=True))
    for name in dict.fromkeys(reader.handed_to):
        if not MMCV_TRAINER.match(name) and name in script.origins:
            assignments += _assignments_in(definition_of(f"{script.origins[name]}:{name}"), name)
    return script._replace(assignments=assignments)


def _assignments_in(function: ClassInfo, name: str) -> Iterator[Assignment]:
    """Of a function of the project's own that is given the config."""
    if function.stock or function.span is None or (tree := parse_file(function.span.path)) is None:
        return
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == name and node.args.args:
            reader = AssignmentReader(tree, function.span.path, [node.args.args[0].arg])
            yield from reader.read(node.body, certain=False)


def read_script(path: str | None, trees: Iterable[ast.Module]) -> Script:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {getattr(node, "attr", None) or getattr(node, "id", "") for node in nodes}
    origins: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = getattr(node, "module", None)
            origins.update({alias.asname or alias.name: module or alias.name for alias in node.names})
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    trainings = [call for call in calls if MMCV_TRAINER.match(last_name(call))]
    converts = any(converts_sync_bn(last_name(call)) for call in calls)
    in_sight = trainings and any(last_name(call) in _MMCV_BUILDERS for call in calls)
    validates = not trainings or any(map(_may_validate, trainings))
    return Script(path, frozenset(names), origins, converts or (False if in_sight else None), validates)


def _may_validate(call: ast.Call) -> bool:
    given = [keyword.value for keyword in call.keywords if keyword.arg in ("validate", None)]
    given += call.args[_VALIDATE_POSITION : _VALIDATE_POSITION + 1]
    given += (argument for argument in call.args if isinstance(argument, ast.Starred))
    return any(not isinstance(value, ast.Constant) or value.value for value in given)
