"""A function's statements without those that only print, log or warn, and without what only feeds those."""

from __future__ import annotations

import ast
import copy
import re
from typing import Any, Callable, Sequence

from mmlint.catalog.syntax import MUTATORS, last_name, parameter_names

BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
CLOCKS = frozenset(("time", "perf_counter", "monotonic", "process_time", "now", "Timer", "since_start"))

_PRINTERS = ("print", "pprint", "print_log", "warn", "synchronize")
_LEVELS = ("debug", "info", "warning", "error", "exception", "critical", "log")
_TIMERS = ("Timer", "record_function")
_NEW_CONTAINERS = ("dict", "list", "set", "Counter", "defaultdict")
_ONLY_COMPUTE = frozenset(
    """len sum min max abs round sorted tuple zip enumerate range str repr int float bool type isinstance getattr
    hasattr format join get keys values items count most_common item tolist size mean unique bincount get_rank
    get_dist_info is_main_process getLogger get_logger get_root_logger get_current_instance""".split()
).union(CLOCKS, _NEW_CONTAINERS)
_NEW_VALUES = (ast.Constant, ast.JoinedStr, ast.BinOp, ast.List, ast.Dict, ast.Set)


def essence(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    nodes = list(ast.walk(function))
    stored = [node for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]
    declared = {name for node in nodes if isinstance(node, (ast.Global, ast.Nonlocal)) for name in node.names}
    unused = {node.id for node in stored} - declared - parameter_names(function)
    # What a local holds may be changed in place only if it is no other name for something that matters.
    renewing = (node for node in nodes if isinstance(node, ast.AugAssign) or _makes_new_value(node))
    renewed = {id(target) for node in renewing for target in _targets(node)}
    shared = {node.id for node in stored if id(node) not in renewed}
    while True:
        kept = _Pruner(unused, unused - shared).block(function.body)
        used = {node.id for statement in kept for node in ast.walk(statement) if isinstance(node, ast.Name)}
        if unused.isdisjoint(used):
            return kept
        unused -= used


def only_computes(node: ast.AST) -> bool:
    return _calls_only(node, lambda name: name in _ONLY_COMPUTE)


def _calls_only(node: ast.AST, is_harmless: Callable[[str], bool]) -> bool:
    for part in ast.walk(node):
        if isinstance(part, (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)):
            return False
        if isinstance(part, ast.Call) and not is_harmless(last_name(part)):
            return False
    return True


def _targets(node: Any) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign) else [node.target]


def _makes_new_value(node: ast.AST) -> bool:
    value = node.value if isinstance(node, (ast.Assign, ast.AnnAssign)) else None
    return isinstance(value, _NEW_VALUES) or (isinstance(value, ast.Call) and last_name(value) in _NEW_CONTAINERS)


def _is_logging(call: ast.Call) -> bool:
    owner = last_name(call.func.value) if isinstance(call.func, ast.Attribute) else ""
    is_logger = re.search(r"(?i)(^|_)log(ger|ging)?$|getLogger|get_current_instance", owner) is not None
    if last_name(call) not in _PRINTERS and not (is_logger and last_name(call) in _LEVELS):
        return False
    # torch's methods that work in place end in an underscore.
    return _calls_only(call, lambda name: name not in (*MUTATORS, "next") and not re.search("[^_]_$", name))


class _Pruner:
    def __init__(self, unused: set[str], unshared: set[str]) -> None:
        self._unused, self._unshared = unused, unshared

    def block(self, statements: Sequence[Any]) -> list[Any]:
        return [kept for statement in statements for kept in self._statement(statement)]

    def _statement(self, node: Any) -> list[Any]:
        if not hasattr(node, "body") and not hasattr(node, "cases"):
            return [] if self._is_idle(node) else [node]
        inner = _Pruner(set(), set()) if isinstance(node, ast.ClassDef) else self
        node = copy.copy(node)
        for field in filter(node._fields.__contains__, BLOCKS):
            setattr(node, field, inner.block(getattr(node, field)))
        if isinstance(node, ast.Try) and not (node.handlers or node.finalbody):
            return node.body
        if isinstance(node, ast.With) and all(last_name(item.context_expr) in _TIMERS for item in node.items):
            return node.body
        if isinstance(node, (ast.If, ast.For)) and not (node.body or node.orelse):
            is_idle = isinstance(node, ast.If) or self._is_unused(node.target)
            return [] if is_idle and only_computes(node.test if isinstance(node, ast.If) else node.iter) else [node]
        return [node]

    def _is_idle(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            call = node.value
            fills = isinstance(call.func, ast.Attribute) and self._is_unshared(call.func.value)
            return _is_logging(call) or (fills and all(map(only_computes, (*call.args, *call.keywords))))
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            return self._is_unshared(node.target) and only_computes(node)
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign)):
            return node.value is None or (all(map(self._is_unused, _targets(node))) and only_computes(node))
        return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))

    def _is_unused(self, target: ast.expr) -> bool:
        if isinstance(target, (ast.Tuple, ast.List)):
            return all(map(self._is_unused, target.elts))
        if isinstance(target, ast.Subscript):
            return self._is_unshared(target.value)
        return isinstance(target, ast.Name) and target.id in self._unused

    def _is_unshared(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self._unshared
