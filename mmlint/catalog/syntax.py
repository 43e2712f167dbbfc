"""Questions about the syntax tree of a toolbox's or a project's source."""

from __future__ import annotations

import ast
import functools
import warnings
from typing import Iterator

from mmlint.catalog.interpreter import read_source
from mmlint.records import NamedTuple

MUTATORS = ("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse", "update", "setdefault")


class OwnCall(NamedTuple):
    """A method's call of another method of the same object: through `self`, `super()` or a class's name."""

    base: str | None
    """The class named in `Base.method(self)` or `super(Base, self)`."""
    through_super: bool
    positional: list[ast.expr]


def parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def dotted(node: ast.AST | None) -> str | None:
    """`a.b.c` as text, or None for any other kind of expression."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return None


def last_name(node: ast.AST) -> str:
    """The `c` of `a.b.c` or of `a.b.c(...)`."""
    named = node.func if isinstance(node, ast.Call) else node
    if isinstance(named, ast.Attribute):
        return named.attr
    return named.id if isinstance(named, ast.Name) else ""


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def texts_of(node: ast.AST | None) -> list[str] | None:
    """The strings of a literal list, or one string as a list."""
    items = node.elts if isinstance(node, (ast.List, ast.Tuple)) else [node]
    texts = [text for text in map(text_of, items) if text is not None]
    return texts if len(texts) == len(items) else None


def subscript_of(node: ast.Subscript) -> ast.AST:
    # Python 3.8 wraps the key in an Index node.
    return next(ast.iter_child_nodes(node.slice)) if type(node.slice).__name__ == "Index" else node.slice


def parameter_names(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def own_call(call: ast.Call) -> OwnCall | None:
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    if isinstance(owner, ast.Call) and dotted(owner.func) == "super":
        return OwnCall(dotted(owner.args[0]) or "?" if owner.args else None, True, call.args)
    if dotted(owner) == "self":
        return OwnCall(None, False, call.args)
    if dotted(owner) and call.args and dotted(call.args[0]) == "self":
        return OwnCall(dotted(owner), False, call.args[1:])
    return None


def own_attribute(node: ast.AST, *class_names: str) -> str | None:
    """The `name` of `self.name`, of `type(self).name` and its kin, and of `Class.name` for the given classes."""
    if not isinstance(node, ast.Attribute):
        return None
    owner = node.value
    is_own_type = isinstance(owner, ast.Call) and [dotted(part) for part in (owner.func, *owner.args)] == [
        "type",
        "self",
    ]
    return node.attr if is_own_type or dotted(owner) in ("self", "cls", "self.__class__", *class_names) else None


def as_dict(call: ast.Call) -> ast.Call:
    """`dict(...)` with the arguments of an `update`."""
    return ast.copy_location(ast.Call(ast.Name("dict", ast.Load()), call.args, call.keywords), call)


def argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    if position < len(call.args):
        return call.args[position]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def statements_in(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but several times faster for leaving expressions out."""
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for statement in getattr(node, block, ()):
            yield statement
            yield from statements_in(statement)


def simple_assignment(statement: ast.stmt) -> tuple[list[str], ast.expr] | None:
    """The names and the value of `a = b = value` or `a: T = value`."""
    if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or statement.value is None:
        return None
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    return (names, statement.value) if len(names) == len(targets) else None


def changed_names(statement: ast.AST) -> Iterator[str]:
    """The dotted names that a statement binds or changes in place."""
    return filter(None, map(dotted, changed_targets(statement)))


def changed_targets(node: ast.AST, nested: bool = False) -> Iterator[ast.expr]:
    """`nested` looks into definitions too."""
    if isinstance(node, ast.AnnAssign) and node.value is None:
        return
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        yield ast.Name(node.name, ast.Store())
        if not nested:
            return
    changed: ast.AST | None = None
    if isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
        changed = node
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        changed = node.func.value if node.func.attr in MUTATORS else None
    while isinstance(changed, ast.Subscript):
        changed = changed.value
    if isinstance(changed, (ast.Name, ast.Attribute)):
        yield changed
    elif nested or not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from changed_targets(child, nested)


IMPORTERS = ("import_module", "__import__", "import_modules_from_strings", "exec_module", "load_module")


def parse_file(path: str) -> ast.Module | None:
    """The tree is shared, and must not be changed."""
    return _parsed(read_source(path) or b"")


@functools.lru_cache(maxsize=4)  # several readers, and each catalog, look at the script
def _parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None
