"""Whether a run that is asked to resume really does."""

from __future__ import annotations

from typing import Iterator

from mmlint.datasets.checkpoints.facts import SavedWeights
from mmlint.experiment.run import Experiment
from mmlint.experiment.weights import Purpose, Resuming
from mmlint.findings import Finding, Place, Severity
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.rules.weights.saved import below, other_heads, other_landmarks, read_saved
from mmlint.wording import listing, plural

_NO_PROGRESS = Symptom(
    r"KeyError: '(?:epoch|iter|meta|message_hub)'", "a checkpoint has no progress to resume", within=r"resume"
)
_OTHER_OPTIMIZER = Symptom(
    r"loaded state dict (?:has a different number of parameter groups|contains a parameter group)"
    r"|KeyError: '(?:betas|dampening|momentum|centered)'",
    "a checkpoint was saved by another optimizer",
)
_OTHER_STATE = Symptom(r"KeyError: 'step'", _OTHER_OPTIMIZER.meaning, within=r"optim/")
_FRESH_START = "load it as weights only: name it in `load_from`, and do not resume"


@rule(
    Severity.ERROR,
    crash=Signs(
        {_NO_PROGRESS: 1, _OTHER_OPTIMIZER: 1, _OTHER_STATE: 1, symptoms.TENSOR_SIZES: 4}, clue=r"optim/|resume"
    ),
)
def unresumable_checkpoint(run: Experiment) -> Verdicts:
    """The run cannot go on from the checkpoint that it resumes.

    ## Why it matters

    Resuming restores the epoch and the optimizer too. Published weights have neither. A head of another size is
    skipped, but its saved momentum is not, and fails the first step; so does the state of another backbone, of another
    kind of optimizer, or of one that grouped its weights in another way.
    To fine-tune, load the file without resuming.
    """
    resuming = run.weights.resuming
    for checkpoint, saved in read_saved(run, Purpose.RESUME):
        if resuming and (obstacle := next(_obstacles(run, resuming, saved), None)):
            message, places, outcome = obstacle
            related = (resuming.switch.place("resumes"), *places, checkpoint.file.place())
            yield Finding(message, checkpoint.file.node.place(), related, outcome, _FRESH_START)


def _obstacles(run: Experiment, resuming: Resuming, saved: SavedWeights) -> Iterator[tuple[str, list[Place], str]]:
    if lacking := [name for name in resuming.needs if name not in saved.keys]:
        key = "meta" if "meta" not in saved.keys else lacking[0].rpartition(".")[2]
        yield (
            f"the checkpoint has no {listing((f'`{name}`' for name in lacking), 3, 'or')} to resume",
            [],
            f"KeyError: '{key}'",
        )
    state = saved.optimizer
    if state is None or resuming.optimizer is None:
        return
    if resuming.groups and resuming.groups.on != (state.groups > 1):
        groups = "one for each weight" if resuming.groups.on else "one"
        message = (
            f"the checkpoint's optimizer has {plural(state.groups, 'group')} of weights, and this one has {groups}"
        )
        yield (
            message,
            [resuming.groups.place()],
            "ValueError: loaded state dict has a different number of parameter groups",
        )
    steps = not run.is_idle
    at_once = resuming.inspects_state and bool(state.shapes)
    if (steps or at_once) and resuming.optimizer_reads and resuming.optimizer_reads not in state.settings:
        message = f"the checkpoint was saved by another optimizer than `{resuming.optimizer.name}`"
        yield message, [resuming.optimizer.place()], f"KeyError, at the {'start' if at_once else 'first step'}"
    for mark, saved_shape in other_landmarks(run.weights.layout, below(saved.layers, "backbone")):
        # An optimizer of the user's making may leave layers out.
        if resuming.groups and (saved_shape is None or (steps and saved_shape in state.shapes)):
            message = f"the checkpoint's optimizer is for another backbone than that with `{mark.written}`"
            yield message, [mark.setting.place()], "ValueError or RuntimeError: the saved state does not fit"
    for layer in run.weights.layout.class_layers if steps else ():
        shape, width = saved.layers.get(layer.name, ()), layer.width
        if width and width.integer and len(shape) > 1 and shape[1] != width.integer and shape in state.shapes:
            message = f"`{layer.name}` has {plural(width.integer, 'input')}, but its saved state has {shape[1]:,}"
            yield message, [width.place()], "RuntimeError: The size of tensor a must match, at the first step"
    for layer, shape in other_heads(run, saved):
        if steps and shape in state.shapes:
            message = (
                f"`{layer.name}` has {plural(layer.rows, 'output')}, but its saved optimizer state has {shape[0]:,}"
            )
            yield message, [layer.head.place()], "RuntimeError: The size of tensor a must match, at the first step"


@rule(Severity.WARNING)
def resumes_finished_run(run: Experiment) -> Verdicts:
    """The resumed checkpoint is at or past the end of the run.

    ## Why it matters

    The run ends at once and with status 0, without one training step. It happens when fine-tuning resumes the run that
    it starts from. Faults that only a step would meet are warnings in such a run.
    """
    schedule, resuming = run.schedule, run.weights.resuming
    for checkpoint, _ in read_saved(run, Purpose.RESUME):
        if schedule and resuming and run.is_idle:
            yield Finding(
                f"the checkpoint is from {schedule.unit} {schedule.start:,}, and the run has {schedule.total:,}",
                checkpoint.file.node.place(),
                (resuming.switch.place("resumes"), schedule.length.place()),
                "the run finishes without a training step",
                f"raise `{schedule.length.name}`, or {_FRESH_START}",
            )


@rule(Severity.WARNING)
def does_not_resume(run: Experiment) -> Verdicts:
    """A run that is meant to resume starts from the beginning.

    ## Why it matters

    The tools/train.py of mmseg 1.x replaces the config's `resume` with its own flag, and those on mmcv 1.x do the same
    with `auto_resume`. In mmdet 3 and mmpretrain a bare `--resume` clears `load_from` and looks in the work folder; if
    there is no checkpoint yet, the run starts without those weights. An empty work folder alone is a note.
    """
    resuming = run.weights.resuming
    if run.weights.overwritten:
        setting, flag = run.weights.overwritten
        yield Finding(
            f"the script replaces `{setting.name}` with its own flag",
            setting.place("has no effect"),
            outcome="training starts from the beginning",
            help=f"pass `{flag}` to the script",
        )
    elif resuming and resuming.searched:
        yield Finding(
            f"there is no checkpoint to resume in `{run.show(resuming.searched)}`",
            resuming.dropped.place("set aside by resuming") if resuming.dropped else resuming.switch.place(),
            outcome="training starts from the beginning" + (", and without these weights" if resuming.dropped else ""),
            help="name the checkpoint or its `--work-dir`, or do not resume",
            severity=Severity.WARNING if resuming.dropped else Severity.NOTE,
        )
