"""Making the bundle of bytecode: `python -m mmlint.cli.bundling [FILE]`."""

from __future__ import annotations
import __future__

import ast
import importlib
import marshal
import sys
import zlib
from importlib.util import MAGIC_NUMBER
from types import CodeType

from mmlint import records
from mmlint.cli import bundle

_ENTRIES = (
    *("cli.everyday", "cli.pasted", "cli.running"),
    *("toolboxes.reading.claims", "toolboxes.reading.late.timing", "datasets.images.reader"),
)
"""With the rules, they import what nearly every check needs, whatever its toolbox."""


def write(target: str) -> None:
    names = _imported_by_a_check()
    read = {name: _source_of(name) for name in (*names, records.__name__, bundle.__name__)}
    modules = {name: _compiled(*read[name]) for name in names}
    sources = [(file, len(source), zlib.crc32(source)) for file, source in read.values()]
    templates = {length: records.template(length) for length in range(max(records.TEMPLATES) + 1)}
    with open(target, "wb") as file:
        file.write(marshal.dumps((sources, modules, templates)) + MAGIC_NUMBER)


def _imported_by_a_check() -> list[str]:
    """Python lists modules in the order in which they finish, so each comes after those that it imports."""
    before = set(sys.modules)
    for name in _ENTRIES:
        importlib.import_module(f"mmlint.{name}")
    sys.modules["mmlint.rules"].all_rules()
    own = (name for name in sys.modules if name.startswith("mmlint.") and name not in before)
    return [name for name in own if str(sys.modules[name].__file__).endswith(".py")]


def _source_of(name: str) -> tuple[str, bytes]:
    path = str(sys.modules[name].__file__)
    with open(path, "rb") as file:
        return path[len(bundle.TOP) :], file.read()


def _compiled(file: str, source: bytes) -> CodeType:
    tree = ast.parse(source)
    flags = __future__.annotations.compiler_flag if b"from __future__ import annotations" in source else 0
    if flags and not file.endswith("__init__.py"):
        _drop_annotations(tree)
    code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True, optimize=0)  # rules need their docstrings
    return code


def _drop_annotations(tree: ast.Module) -> None:
    """Those of functions, and the imports that only annotations use. mypy holds every re-export to `import a as a`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.dump(node.annotation):
            node.annotation = ast.copy_location(ast.Constant(None), node)  # a record needs only the name
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom):
            statement.names = [alias for alias in statement.names if alias.asname or alias.name in used]
    tree.body = [statement for statement in tree.body if getattr(statement, "names", True)]


if __name__ == "__main__":
    write(sys.argv[1] if sys.argv[1:] else bundle.FILE)
