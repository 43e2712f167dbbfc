"""Finds everything that a file registers: decorators, calls, and loops over literal lists."""

from __future__ import annotations

import ast
from typing import Mapping

from mmlint.catalog.outline import Registration
from mmlint.catalog.syntax import argument, dotted, last_name, texts_of
from mmlint.records import NamedTuple

_METHODS = ("register_module", "_register_module")
# mmpretrain 1.x registers a `from_pretrained` wrapper under the class's name, by default in MODELS.
_HUGGING_FACE = {
    "register_hf_model": "mmpretrain.registry:MODELS",
    "register_hf_tokenizer": "mmpretrain.registry:TOKENIZER",
}


class _Surroundings(NamedTuple):
    function: str
    variables: Mapping[str, ast.expr | None]
    """Loop variables with their current item, and other local names with None."""
    local_classes: frozenset[str]


def find_registrations(tree: ast.Module, source: bytes, module: str, aliases: Mapping[str, str]) -> list[Registration]:
    lines = [
        number for number, line in enumerate(source.splitlines(), 1) if b"register_" in line or b"module_dict" in line
    ]
    finder = _Finder(module, aliases, lines)
    finder.visit(tree, _Surroundings("", {}, frozenset()))
    return list(dict.fromkeys(finder.found))


def reference(name: str, module: str, aliases: Mapping[str, str]) -> str:
    """A dotted name in `module` as a reference that skips the module's own import of it."""
    head, _, rest = name.partition(".")
    if head not in aliases:
        return f"{module}:{name}"
    origin = aliases[head]
    return origin + rest if origin.endswith(":") or not rest else f"{origin}.{rest}"


def never_runs_on_import(node: ast.If) -> bool:
    test = node.test
    if isinstance(test, ast.Compare):
        return dotted(test.left) == "__name__" and isinstance(test.ops[0], ast.Eq)
    # On Cambricon hardware alone, mmcv forces look-alike operators over the usual ones.
    return last_name(test) in ("TYPE_CHECKING", "IS_MLU_AVAILABLE")


class _Finder:
    def __init__(self, module: str, aliases: Mapping[str, str], lines: list[int]) -> None:
        self._lines = lines
        self._module = module
        self._aliases = aliases
        self.found: list[Registration] = []

    def visit(self, node: ast.AST, scope: _Surroundings) -> None:
        if isinstance(node, ast.stmt) and not self._mentions_registering(node):
            return
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and never_runs_on_import(node):
            children = list(node.orelse)
        elif isinstance(node, (ast.ClassDef, ast.FunctionDef)):
            for decorator in node.decorator_list:
                self._register(decorator, ast.Name(node.name, ast.Load()), scope)
            children = list(node.body)
            scope = _inside(node, scope) if isinstance(node, ast.FunctionDef) else scope
        elif isinstance(node, (ast.For, ast.ListComp, ast.GeneratorExp)):
            loop = node if isinstance(node, ast.For) else node.generators[0]
            for variables in _iterations(loop.target, loop.iter):
                for child in children:
                    self.visit(child, scope._replace(variables={**scope.variables, **variables}))
            return
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Call) and node.args and self._register(node.func, node.args[0], scope):
                return
            if self._register(node, None, scope):
                return
        elif isinstance(node, ast.Attribute) and node.attr in _METHODS:
            self._add(self._reference(node.value, scope), None, None, False, scope)
        elif (owner := _module_dict_owner(node)) and dotted(owner) != "self":
            self._add(self._reference(owner, scope), None, None, False, scope)
        for child in children:
            self.visit(child, scope)

    def _mentions_registering(self, statement: ast.stmt) -> bool:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        return any(first <= line <= (statement.end_lineno or first) for line in self._lines)

    def _register(self, call: ast.expr, target: ast.expr | None, scope: _Surroundings) -> bool:
        """Record `call` if it registers something. `target` is what it decorates, if anything."""
        method = last_name(call)
        if not isinstance(call, ast.Call):
            # mmcv 1.x still takes the decorator without brackets.
            return method in _METHODS and self._register(ast.Call(call, [], []), target, scope)
        if method in _HUGGING_FACE:
            chosen = argument(call, 1, "registry")
            registry = self._reference(chosen, scope) if chosen else _HUGGING_FACE[method]
            self._add(registry, self._own_name(target or argument(call, 0, "cls"), scope), None, False, scope)
            return True
        if method not in _METHODS or not isinstance(call.func, ast.Attribute):
            return False
        if dotted(call.func.value) == "self":
            return True
        if method == "_register_module":
            named, force = argument(call, 1, "module_name"), argument(call, 2, "force")
            target = argument(call, 0, "module") or argument(call, 0, "module_class")
        else:
            named, force = argument(call, 0, "name"), argument(call, 1, "force")
            target = target or argument(call, 2, "module")
        if isinstance(named, ast.Name):
            named = scope.variables.get(named.id) or named
        unnamed = named is None or (isinstance(named, ast.Constant) and named.value is None)
        names = self._own_name(target, scope) if unnamed else texts_of(named)
        if any(keyword.arg is None for keyword in call.keywords):
            names = None
        forced = isinstance(force, ast.Constant) and force.value is True
        self._add(self._reference(call.func.value, scope), names, self._reference(target, scope), forced, scope)
        return True

    def _add(
        self, registry: str | None, names: list[str] | None, target: str | None, force: bool, scope: _Surroundings
    ) -> None:
        if names is None or registry is None:
            site = f"{self._module}.{scope.function}".rstrip(".")
            self.found.append(Registration(registry, None, None, force, site))
        else:
            self.found.extend(Registration(registry, name, target, force, "") for name in names)

    def _own_name(self, target: ast.expr | None, scope: _Surroundings) -> list[str] | None:
        """The `__name__` of what is registered, which an import under another name does not change."""
        if isinstance(target, ast.Name) and target.id in scope.local_classes:
            return [target.id]
        found = self._reference(target, scope)
        return [found.replace(":", ".").rpartition(".")[2]] if found else None

    def _reference(self, node: ast.expr | None, scope: _Surroundings) -> str | None:
        name = dotted(node)
        if name and name.partition(".")[0] in scope.variables:
            name = dotted(scope.variables.get(name))
        return reference(name, self._module, self._aliases) if name else None


def _inside(function: ast.FunctionDef, scope: _Surroundings) -> _Surroundings:
    nodes = list(ast.walk(function))
    defined = {node.name for node in nodes[1:] if isinstance(node, (ast.ClassDef, ast.FunctionDef))}
    names = defined | {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    variables = {**scope.variables, **dict.fromkeys(names)}
    return _Surroundings(scope.function or function.name, variables, scope.local_classes | defined)


def _iterations(target: ast.expr, items: ast.expr) -> list[dict[str, ast.expr | None]]:
    if isinstance(target, ast.Name) and isinstance(items, (ast.List, ast.Tuple)):
        return [{target.id: item} for item in items.elts]
    return [{node.id: None for node in ast.walk(target) if isinstance(node, ast.Name)}]


def _module_dict_owner(node: ast.AST) -> ast.expr | None:
    """The registry of `registry.module_dict[...] = ...` or `registry.module_dict.update`."""
    assigns = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    updates = isinstance(node, ast.Attribute) and node.attr in ("update", "setdefault")
    table = next(ast.iter_child_nodes(node)) if assigns or updates else None
    return table.value if isinstance(table, ast.Attribute) and table.attr in ("module_dict", "_module_dict") else None
