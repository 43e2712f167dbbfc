"""What the stock scripts do to a config between loading it and building from it."""

from __future__ import annotations

import os
import re
from typing import Callable, Iterator, Sequence

from mmlint.config import Config, Node, Unknown
from mmlint.config.revision import Revision
from mmlint.config.values import Value
from mmlint.findings import COMMAND_LINE, KeyPath
from mmlint.flags import Flags
from mmlint.project import Script
from mmlint.project.assignments import Assignment, Key, Mark
from mmlint.records import NamedTuple
from mmlint.toolboxes.script_flags import StockScripts, apply_flags

# Every script sets these, and no check rests on them.
_BOOKKEEPING = {*((name,) for name in "work_dir gpu_ids seed device launcher".split()), ("checkpoint_config", "meta")}
_REFERENCE = r"(?a)\$\{([\w.]*)\}"


class Invocation(NamedTuple):
    """The script that trains a config, and how it is started."""

    gpus: int | None = None
    launcher: str | None = None
    flags: Flags = Flags()
    script: Script | None = None
    """None for the toolbox's stock script."""
    imports: tuple[str, ...] = ()
    """Modules that a running script turned out to have imported."""
    edited: bool = False
    """The config has the script's edits already."""
    testing: bool = False
    """The script is tools/test.py."""
    checkpoint: str | None = None

    def calls(self, function: str | None) -> bool:
        return function is None or self.script is None or function in self.script.names


class Edit(NamedTuple):
    apply: Callable[[Revision, Invocation], None]
    made_by: str | None = None
    """The function that does it. A script that does not call it does not make the edit."""


def as_built(config: Config, edits: Sequence[Edit], scripts: StockScripts, invocation: Invocation) -> Config:
    revision = Revision(config)
    for edit in () if invocation.edited else edits:
        if invocation.calls(edit.made_by):
            edit.apply(revision, invocation)
    if invocation.script and not invocation.edited:
        for assignment in invocation.script.assignments:
            _assign(revision, assignment)
        for node in revision.references():
            revision.set(node.key, Unknown("the script may fill it in", computed=False), node.span)
    apply_flags(revision, scripts, invocation)
    if config.generation == 1 and not invocation.testing:
        _leave_out_unused(revision, invocation)
    return revision.config


def _assign(revision: Revision, assignment: Assignment) -> None:
    key, value, span = assignment
    if key in _BOOKKEEPING:
        return
    unsure = Unknown(f"`{os.path.basename(span.path)}` may set it, in line {span.line}", computed=False)
    for target in _targets(revision.root, key):
        if value is Mark.REMOVED and Mark.EVERY not in key:
            revision.remove(target)
        else:
            revision.set(target, unsure if isinstance(value, Mark) or Mark.EVERY in key else value, span)


def _targets(node: Node, key: Key) -> Iterator[KeyPath]:
    if not key:
        yield node.key
        return
    part = key[0]
    if isinstance(part, int) and part < 0:
        part = max(part + (node.length or 0), 0)
    for child in node.children() if isinstance(part, Mark) else [node[part]]:
        yield from _targets(child, key[1:])


def _leave_out_unused(revision: Revision, invocation: Invocation) -> None:
    """mmcv 1.x scripts leave validation in the config even where they will not use it."""
    root, validates = revision.root, invocation.script is None or invocation.script.validates
    if (not validates or invocation.flags.has("--no-validate")) and root["data"].is_dict:
        in_workflow = Unknown("`workflow` builds it in its own way", computed=False)
        revision.set(("data", "val"), in_workflow if root["workflow"].length == 2 else None)
        revision.remove(("evaluation",))


def _fill_in_references(revision: Revision, invocation: Invocation) -> None:
    root = revision.root
    for node in revision.references():
        if node.span.path != COMMAND_LINE and node.value:  # the overrides come later
            revision.put(node.key, _filled_in(node.value, root))
    if (wrapper := revision.root["model_wrapper"]).given and wrapper.value:
        revision.put(("model",), wrapper.value)
        revision.remove(wrapper.key)


def _filled_in(text: Value, root: Node) -> Value:
    filled = text.data
    for reference in re.finditer(_REFERENCE, text.data):
        value = root.follow(tuple(reference[1].split("."))).value
        while value and value.span.path == COMMAND_LINE:
            value = value.replaced
        whole = reference[0] == text.data
        if value is None or (not whole and isinstance(value.data, (dict, list, tuple, Unknown))):
            return text.holding(Unknown(f"mmlint cannot fill in `{reference[0]}`", computed=False))
        if whole:
            return value.stored(text.key_span)
        filled = filled.replace(reference[0], str(value.data))
    return text.holding(filled)


def _move_data(revision: Revision, invocation: Invocation) -> None:
    old, new = revision.root["data_root"].text, os.environ.get("MMDET_DATASETS")
    if old is None or new is None:
        return
    for node in (*revision.root["data"].walk(), revision.root["data_root"]):
        # The function walks dicts, but not lists.
        if node.value and node.text and old in node.text and all(type(part) is str for part in node.key):
            revision.put(node.key, node.value.holding(node.data.replace(old, new)))


FILL_IN_REFERENCES = Edit(_fill_in_references, "replace_cfg_vals")
IGNORE_RUNNER = Edit(lambda revision, invocation: revision.remove(("runner",)))
MOVE_DATA = Edit(_move_data, "update_data_root")
