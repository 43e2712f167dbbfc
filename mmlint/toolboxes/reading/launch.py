"""How many processes a run has, and what that does to its BatchNorm layers."""

from __future__ import annotations

from mmlint.config import Node
from mmlint.experiment.context import Launch, SyncBn
from mmlint.findings import COMMAND_LINE
from mmlint.project.script import converts_sync_bn
from mmlint.toolboxes.behaviour.shapes import one_of, optional
from mmlint.toolboxes.reading.installation import version_is
from mmlint.toolboxes.reading.notes import Notes
from mmlint.toolboxes.reading.own_builders import TRAINERS


def read_launch(notes: Notes, *, own_loop: bool) -> Launch:
    gpus, launcher = notes.invocation.gpus, notes.invocation.launcher
    configured = _configured_launcher(notes)
    if configured and (launcher is None or configured.span.path == COMMAND_LINE):
        launcher = configured.text
    if launcher == "none" or (launcher is None and (gpus or 0) < 2):
        spread = notes.toolbox.spreads_over_gpus and not own_loop
        return Launch(False, _sync_bn(notes, own_loop), 1, max((gpus or 0) - 1, 0), spread)
    converted = notes.config["sync_bn"]
    if notes.toolbox.generation == 2 and not own_loop:
        notes.expects(optional(one_of("torch", "mmcv")), converted)
    processes = None if gpus is None else max(gpus, 1)
    return Launch(True, SyncBn.CONVERTED, processes, syncs_all=notes.toolbox.generation == 2 and not converted.unset)


def _configured_launcher(notes: Notes) -> Node | None:
    """Stock scripts overwrite it from their flag before they apply the overrides, so that of a dump says nothing."""
    node, script = notes.config["launcher"], notes.invocation.script
    if notes.toolbox.generation == 1 or node.text is None:
        return None
    kept = script is not None and all(assignment.key != ("launcher",) for assignment in script.assignments)
    return node if kept or notes.invocation.edited or node.span.path == COMMAND_LINE else None


def _sync_bn(notes: Notes, own_loop: bool) -> SyncBn | None:
    if version_is("torch", ">=", "2.0", notes):  # its SyncBatchNorm acts as BN where there is no process group
        return SyncBn.CONVERTED
    script, trainer = notes.invocation.script, notes.catalog.changed_function(*TRAINERS)
    if trainer and any(map(converts_sync_bn, trainer.words)):
        return SyncBn.CONVERTED
    if script and script.converts_sync_bn is False and own_loop:
        return None
    # A running script that shows no conversion is taken to leave the model to the toolbox.
    undecided = script is not None and script.path is None and script.converts_sync_bn is None
    if script is None or undecided or notes.toolbox.sync_bn is SyncBn.CONVERTED:
        return notes.toolbox.sync_bn
    return {True: SyncBn.CONVERTED, False: SyncBn.CRASHES, None: None}[script.converts_sync_bn]
