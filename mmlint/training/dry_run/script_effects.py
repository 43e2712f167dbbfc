"""What the child has to take over from the project's script."""

from __future__ import annotations

from typing import NamedTuple, cast

from mmlint.catalog.side_effects import read_side_effects
from mmlint.experiment.run import Experiment
from mmlint.findings import KeyPath
from mmlint.project import Project
from mmlint.project.assignments import Mark
from mmlint.training.dry_run.process import Event


class ScriptEffects(NamedTuple):
    for_child: Event
    unsure: str | None = None
    """A key that the script sets to a value which only running it would tell."""
    imports_more: bool = False
    """It imports by computed names or from computed folders."""


def script_effects(run: Experiment, project: Project) -> ScriptEffects:
    script, unsure = project.script, []
    edits: list[Event] = []
    for key, value, span in script.assignments if script else ():
        plain = cast(KeyPath, key[: key.index(Mark.EVERY)] if Mark.EVERY in key else key)
        node = run.config.root.follow(plain)
        if value is Mark.REMOVED and plain == key:
            edits.append({"key": key})
        elif isinstance(value, Mark) or plain != key:
            unsure += [inner.path for inner in node.walk() if inner.unknown and inner.span == span]
        elif node.span == span:  # else the value is one that the dry run sets in its own way
            edits.append({"key": key, "value": repr(value)})
    for_child = {
        "script": script and script.path,
        "validates": script is None or script.validates,
        "edits": edits,
        "stacked": [split.loader.node.path for split in run.splits if split.loader.stacks_images],
        "folders": project.environment.own_folders,
    }
    complete = not (script and script.path) or read_side_effects(script.path, project.root).complete
    return ScriptEffects(for_child, next(iter(unsure), None), not complete)
