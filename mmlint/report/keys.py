"""From a key as a user types it to its place in the merged config."""

from __future__ import annotations

import re

from mmlint.config import Node
from mmlint.engine import UsageError
from mmlint.wording import brief, did_you_mean, listing, near_matches, plural

_PART = re.compile(r"""\[\s*(?:'([^']*)'|"([^"]*)"|([^\[\]]+?))\s*\]|([^.\[\]]+)|\.""")


def find_key(root: Node, key: str) -> Node:
    """`a[0].b`, `a.0.b` and `a[0]['b']` are the same key. A key below an unknown value is unknown too."""
    node, parts = root, _split(key)
    while parts:
        child, used = _step(node, parts)
        if child.absent:
            raise UsageError(f"the config has no `{key}`; {_advice(root, node, parts)}")
        node, parts = child, parts[used:]
    return node


def _split(key: str) -> list[str]:
    if _PART.sub("", key):
        raise UsageError(f"`{key}` is not a key; write it as `model.head`, `a[0].b` or `a.0.b`")
    return [match[match.lastindex] for match in _PART.finditer(key) if match.lastindex]


def _step(node: Node, parts: list[str]) -> tuple[Node, int]:
    """The child, and how many parts name it: the keys of `custom_keys` hold dots of their own."""
    children = {str(child.key[-1]): child for child in node.children()}
    if node.is_list:
        children.update({str(index - len(children)): child for index, child in enumerate(children.values())})
    for used in range(len(parts), 0, -1):
        if (name := ".".join(parts[:used])) in children:
            return children[name], used
    return node[parts[0]], 1


def _advice(root: Node, parent: Node, parts: list[str]) -> str:
    siblings = {str(child.key[-1]): child for child in parent.children() if parent.is_dict}
    meant = [".".join([siblings[name].path, *parts[1:]]) for name in near_matches(parts[0], siblings)]
    deeper = [] if parts[1:] else _namesakes(parent, parts[0])
    return did_you_mean(deeper or meant or _namesakes(root, parts[-1])) or _contents(parent)


def _namesakes(top: Node, name: str) -> list[str]:
    return [node.path for node in top.walk() if node.key[-1:] == (name,)]


def _contents(node: Node) -> str:
    subject = f"`{node.path}`" if node.key else "it"
    if node.is_list:
        return f"{subject} has {plural(len(node.data), 'entry')}, numbered from 0"
    if node.is_dict and node.data:
        return f"{subject} has {listing((f'`{name}`' for name in node.data), 12)}"
    return f"{subject} is {brief(node.plain)}"
