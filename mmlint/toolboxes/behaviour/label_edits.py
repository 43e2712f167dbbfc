"""Which labels get past an edit to the transform that loads masks."""

from __future__ import annotations

import ast
import operator

from mmlint.catalog import Change
from mmlint.catalog.syntax import parse_file, subscript_of

_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def untouched_labels(change: Change) -> frozenset[int]:
    """Known only for an edit made of lines such as `mask[mask > 6] = 255`."""
    tree = parse_file(change.span.path) if change.span and change.owner and change.owner.stock else None
    owners = [
        node for node in (tree.body if tree else ()) if change.owner and getattr(node, "name", "") == change.owner.name
    ]
    methods = [node for owner in owners for node in ast.walk(owner) if getattr(node, "name", "") == change.name]
    labels, arrays = set(range(256)), set()
    for node in (node for method in methods for node in ast.walk(method) if isinstance(node, ast.Assign)):
        target = node.targets[0]
        test = subscript_of(target) if isinstance(target, ast.Subscript) else None
        if not (
            isinstance(test, ast.Compare) and isinstance(test.left, ast.Name) and type(test.ops[0]) in _COMPARISONS
        ):
            continue
        bound = test.comparators[0]
        if isinstance(bound, ast.Constant) and isinstance(bound.value, int):
            labels -= {label for label in labels if _COMPARISONS[type(test.ops[0])](label, bound.value)}
            arrays.add(test.left.id)
    return frozenset(labels if arrays and change.words <= {*arrays, change.name} else ())
