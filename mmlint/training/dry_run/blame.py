"""From the frames of a failure to the part of the config that they were building or running."""

from __future__ import annotations

from typing import Sequence

from mmlint.config import Node
from mmlint.training.dry_run.process import Event


def blamed_node(root: Node, keys: Sequence[str], parts: Sequence[Event]) -> Node | None:
    """`keys` are the settings of the stage that failed. `parts` lead from the outermost frame inwards."""
    settings = [node for key in keys if (node := root.follow(tuple(key.split(".")))).given]
    blamed = None
    for part in parts:
        if "module" in part:
            blamed = _module(root["model"], part["module"])
        else:
            blamed = _component([blamed] if blamed else settings, part) or _component(settings, part) or blamed
    # A stage that works from many settings, as a training step does, points at none of them.
    return blamed or (settings[0] if settings and len(keys) <= 2 else None)


def _module(model: Node, name: str) -> Node:
    """Modules mostly keep their parts under the names of their arguments."""
    node = model
    for attribute in filter(None, name.split(".")):
        inner = node[int(attribute) if attribute.isdecimal() else attribute]
        inner = node["loss"] if attribute in ("loss_module", "compute_loss") else inner
        if not (inner.is_dict or inner.is_list):
            break
        node = inner
    return node


def _component(scopes: Sequence[Node], part: Event) -> Node | None:
    """Of the dicts with that type, the one that agrees best with the arguments, which builders add to."""
    name = part["type"].rpartition(".")[2]
    named = [node for scope in scopes for node in scope.dicts() if _type_name(node) == name]
    return max(
        named, key=lambda node: sum(node[key].data == value for key, value in part["arguments"].items()), default=None
    )


def _type_name(node: Node) -> str:
    return (node["type"].text or "").rpartition(".")[2]
