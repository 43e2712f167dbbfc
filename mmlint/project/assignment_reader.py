"""Finding the assignments to the config in a script's source."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any, Iterator, Sequence

from mmlint.catalog.syntax import changed_names, last_name, simple_assignment, statements_in, subscript_of, text_of
from mmlint.findings import Span
from mmlint.project.assignments import Assignment, Key, Mark

_LIST_METHODS = ("append", "insert", "extend", "remove", "clear")


class AssignmentReader:
    def __init__(self, tree: ast.Module, path: str, variables: Sequence[str] = ("cfg",)) -> None:
        self._path = path
        self._keys: dict[str, Key] = dict.fromkeys(variables, ())
        self._constants = _constants(tree)
        self._defaults = _option_defaults(tree)
        self.handed_to: list[str] = []
        """The functions that get the whole config."""

    def read(self, block: Sequence[ast.stmt], certain: bool) -> Iterator[Assignment]:
        for statement in block:
            if isinstance(statement, ast.If):
                holds = self._value(statement.test)
                for branch, taken in ((statement.body, True), (statement.orelse, False)):
                    if holds is Mark.UNSURE or bool(holds) is taken:
                        yield from self.read(branch, certain and holds is not Mark.UNSURE)
            elif isinstance(statement, (ast.FunctionDef, ast.With)):
                yield from self.read(statement.body, certain)
            elif hasattr(statement, "body"):
                if isinstance(statement, ast.For) and isinstance(statement.target, ast.Name):
                    self._bind(statement.target.id, self._key(statement.iter), Mark.EVERY)
                yield from self.read(
                    [inner for inner in ast.iter_child_nodes(statement) if isinstance(inner, ast.stmt)], False
                )
            else:
                for key, value, node in self._effects(statement):
                    if key and key[0] is not Mark.EVERY:
                        yield Assignment(key, value if certain else Mark.UNSURE, self._span(node))

    def _effects(self, statement: ast.stmt) -> Iterator[tuple[Key | None, Any, ast.expr]]:
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            if call.args and self._key(call.args[0]) == ():
                self.handed_to.append(last_name(call))
            if isinstance(call.func, ast.Attribute) and (owner := self._key(call.func.value)) is not None:
                yield from ((key, value, call) for key, value in self._method(owner, call))
        if isinstance(statement, ast.Assign):
            for target in statement.targets:
                if not isinstance(target, ast.Name):
                    yield self._key(target), self._value(statement.value), statement.value
                elif last_name(statement.value) == "fromfile":
                    self._keys[target.id] = ()
                elif self._keys.get(target.id) != ():
                    self._bind(target.id, self._key(statement.value))
        elif isinstance(statement, ast.AugAssign) and not isinstance(statement.target, ast.Name):
            yield self._key(statement.target), Mark.UNSURE, statement.value
        elif isinstance(statement, ast.Delete):
            yield from (
                (self._key(target), Mark.REMOVED, target)
                for target in statement.targets
                if not isinstance(target, ast.Name)
            )

    def _method(self, owner: Key, call: ast.Call) -> Iterator[tuple[Key, Any]]:
        method, first = last_name(call), next(iter(call.args), None)
        if method in ("pop", "setdefault") and (name := text_of(first)):
            yield (*owner, name), Mark.REMOVED if method == "pop" else Mark.UNSURE
        elif method in ("pop", *_LIST_METHODS):
            yield owner, Mark.UNSURE
        elif method in ("update", "merge_from_dict"):
            entries = self._entries(first)
            if entries is None:
                yield owner, Mark.UNSURE
            for name, node in {
                **(entries or {}),
                **{word.arg: word.value for word in call.keywords if word.arg},
            }.items():
                parts = (int(part) if part.isdecimal() else part for part in name.split("."))
                value = self._value(node)
                yield (*owner, *parts), Mark.UNSURE if isinstance(value, dict) else value  # dicts are merged

    @staticmethod
    def _entries(node: ast.expr | None) -> dict[str, ast.expr] | None:
        if isinstance(node, ast.Dict) and all(map(text_of, node.keys)):
            return {text_of(key) or "": value for key, value in zip(node.keys, node.values)}
        if isinstance(node, ast.Call) and last_name(node) == "dict" and not node.args:
            return {word.arg: word.value for word in node.keywords if word.arg}
        return {} if node is None else None

    def _bind(self, name: str, key: Key | None, *below: Mark) -> None:
        if key is None:
            self._keys.pop(name, None)
        else:
            self._keys[name] = (*key, *below)

    def _key(self, node: ast.AST) -> Key | None:
        if isinstance(node, ast.Name):
            return self._keys.get(node.id)
        if not isinstance(node, (ast.Attribute, ast.Subscript)) or (owner := self._key(node.value)) is None:
            return None
        part = node.attr if isinstance(node, ast.Attribute) else self._value(subscript_of(node))
        return (*owner, part if isinstance(part, (str, int)) else Mark.EVERY)

    def _value(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id == "__name__":
            return "__main__"
        if isinstance(node, ast.Name) and node.id in self._constants:
            return self._constants[node.id]
        if (
            isinstance(node, ast.Attribute)
            and self._key(node) is None
            and last_name(node.value) in ("args", "opt", "opts")
        ):
            # An option that is off unless given. Any other default may as well be changed.
            default = self._defaults.get(node.attr, Mark.UNSURE)
            return default if default in (None, False) else Mark.UNSURE
        if isinstance(node, ast.Call) and last_name(node) == "len" and len(node.args) == 1:
            counted = self._value(node.args[0])
            return len(counted) if isinstance(counted, (list, tuple)) else Mark.UNSURE
        if isinstance(node, ast.Call) and (entries := self._entries(node)) is not None:
            values = {name: self._value(entry) for name, entry in entries.items()}
            return Mark.UNSURE if Mark.UNSURE in values.values() or len(values) < len(node.keywords) else values
        return (
            self._condition(node)
            if isinstance(node, (ast.UnaryOp, ast.Compare, ast.BoolOp)) and not _is_number(node)
            else _literal(node)
        )

    def _condition(self, node: ast.UnaryOp | ast.Compare | ast.BoolOp) -> Any:
        operands = [self._value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        if isinstance(node, ast.BoolOp):
            ends = isinstance(node.op, ast.Or)
            return next((value for value in operands if value is Mark.UNSURE or bool(value) is ends), operands[-1])
        if Mark.UNSURE in operands:
            return Mark.UNSURE
        if isinstance(node, ast.UnaryOp):
            return not operands[0] if isinstance(node.op, ast.Not) else Mark.UNSURE
        if len(operands) == 2 and isinstance(node.ops[0], (ast.Is, ast.Eq, ast.IsNot, ast.NotEq)):
            return (operands[0] == operands[1]) is isinstance(node.ops[0], (ast.Is, ast.Eq))
        return Mark.UNSURE

    def _span(self, node: ast.expr) -> Span:
        return Span(self._path, node.lineno, node.col_offset + 1, node.end_lineno, (node.end_col_offset or 0) + 1)


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def _literal(node: Any) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return Mark.UNSURE


def _constants(tree: ast.Module) -> dict[str, Any]:
    """The names that are bound once in the whole file, to a literal, and never changed."""
    bound = Counter(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg))
    bound.update(
        name for statement in statements_in(tree) if not hasattr(statement, "body") for name in changed_names(statement)
    )
    assigned = (simple_assignment(node) for node in statements_in(tree) if isinstance(node, ast.stmt))
    return {name: _literal(pair[1]) for pair in assigned if pair for name in pair[0] if bound[name] == 1}


def _option_defaults(tree: ast.Module) -> dict[str, Any]:
    defaults = {}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and last_name(node) == "add_argument"):
        settings = {word.arg: _literal(word.value) for word in call.keywords}
        flag = next((text for text in map(text_of, call.args) if text and text.startswith("--")), None)
        if flag and not settings.get("required"):
            implied = {"store_true": False, "store_false": True}.get(str(settings.get("action")))
            defaults[str(settings.get("dest") or flag[2:].replace("-", "_"))] = settings.get("default", implied)
    return defaults
