"""Turns the text of one module into its members, named `function`, `Class` and `Class.member`."""

from __future__ import annotations

import ast
from typing import Any, Iterator, Sequence

from mmlint.catalog.history.canonical import canonical, flattened, mark_of
from mmlint.catalog.history.essence import BLOCKS, essence
from mmlint.catalog.history.members import MARK_LENGTH, RETURNS, AttributeChange, Member, digest
from mmlint.catalog.history.overrides import assignments, pass_through
from mmlint.catalog.syntax import changed_names, parse

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def read_members(source: bytes) -> dict[str, Member]:
    """Empty if the source is not valid Python for this interpreter."""
    try:
        top_level = _by_name(parse(source).body)
        members: dict[str, Member] = {}
        for name, nodes in top_level.items():
            if classes := [node for node in nodes if isinstance(node, ast.ClassDef)]:
                members.update(_class_members(classes, top_level))
            elif any(isinstance(node, _FUNCTIONS) for node in nodes):
                members[name] = _member(nodes)
        return members
    except (SyntaxError, ValueError, RecursionError):
        return {}


def _by_name(block: Sequence[Any]) -> dict[str, list[Any]]:
    """The statements that bind or change each name; a property has several, and so has a conditional definition."""
    found: dict[str, list[Any]] = {}
    for statement in _unnested(block):
        for name in [statement.name] if isinstance(statement, _FUNCTIONS) else changed_names(statement):
            found.setdefault(name, []).append(statement)
    return found


def _unnested(block: Sequence[Any]) -> Iterator[ast.AST]:
    for statement in block:
        if isinstance(statement, (ast.If, ast.Try, ast.ExceptHandler, ast.With)):
            yield from _unnested([inner for field in BLOCKS for inner in getattr(statement, field, ())])
        else:
            yield statement


def _class_members(classes: list[ast.ClassDef], top_level: dict[str, list[Any]]) -> dict[str, Member]:
    name, members = classes[0].name, {}
    parts = _by_name([statement for node in classes for statement in node.body])
    for changed, statements in top_level.items():
        if changed.startswith(f"{name}."):
            parts.setdefault(changed.split(".")[1], []).extend(statements)
    for part, nodes in parts.items():
        # A class list is often a constant of the module.
        is_value = not isinstance(nodes[0], (*_FUNCTIONS, ast.ClassDef))
        used = sorted({node.id for node in ast.walk(nodes[0]) if isinstance(node, ast.Name)}) if is_value else []
        constants = [node for other in used for node in top_level.get(other, ()) if not hasattr(node, "body")]
        members[f"{name}.{part}"] = _member([*nodes, *constants], name)
    bases = [canonical(base)[0] for node in classes for base in node.bases]
    whole = digest(repr([bases, sorted((key, member.fingerprint) for key, member in members.items())]))
    return {name: Member(classes[0].lineno, whole, [], None, []), **members}


def _member(nodes: list[Any], class_name: str | None = None) -> Member:
    pieces: list[tuple[str, ast.AST]] = []
    assigned: list[AttributeChange] = []
    passing, returns = None, False
    for node in nodes:
        if not isinstance(node, _FUNCTIONS):
            pieces += flattened([node])
            continue
        statements, parameters = essence(node), list(_parameters(node.args))
        pieces += [*(("@", decorator) for decorator in node.decorator_list), *parameters, *flattened(statements)]
        returns = any(isinstance(piece, ast.Return) and piece.value for _, piece in pieces)
        if class_name and isinstance(node, ast.FunctionDef):
            defaults = [mark_of(piece) for _, piece in parameters if isinstance(piece, ast.keyword)]
            passing = pass_through(node, statements, defaults) if len(nodes) == 1 else None
            assigned += assignments(node, statements, class_name)
    texts = [canonical(piece) for _, piece in pieces]
    fingerprint = digest(repr([(place, text) for (place, _), (text, _) in zip(pieces, texts)]))
    marked = [(digest(text, MARK_LENGTH), words) for text, words in texts if text != "arg(arg='self')"]
    return Member(nodes[0].lineno, fingerprint, marked + [(RETURNS, [])] * returns, passing, assigned)


def _parameters(arguments: ast.arguments) -> Iterator[tuple[str, ast.AST]]:
    positional = [*arguments.posonlyargs, *arguments.args]
    padded = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    groups = {"(": zip(positional, padded), "*,": zip(arguments.kwonlyargs, arguments.kw_defaults)}
    for place, pairs in groups.items():
        for parameter, default in pairs:
            yield place, ast.keyword(parameter.arg, default) if default else parameter
    yield from ((place, rest) for place, rest in (("*", arguments.vararg), ("**", arguments.kwarg)) if rest)
