"""Hooks, wrappers and phases that reach into other parts of the config."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import plural

_NO_BATCH = Symptom(r"\AStopIteration\b", "a loader has no batch to give", within=r"iter_based_runner")


@rule(
    Severity.ERROR,
    crash=own_error(
        r"has no attribute '(?:update_skip_type_keys|evaluate|bbox_head)'|must implement `get_cat_ids`"
        r"|'ConfigDict' object has no attribute '(?:dataset|pipeline)'",
        "one part of the run reaches for something that another does not have",
    ),
)
def incompatible_parts(run: Experiment) -> Verdicts:
    """A hook, a wrapper or a phase of the workflow needs something that the dataset or the model does not have.

    ## Why it matters

    - `YOLOXModeSwitchHook` needs `MultiImageMixDataset` outermost and a one-stage detector, and finds out near the end.
    - `PipelineSwitchHook` has no effect through a wrapper, which is a warning.
    - `ClassBalancedDataset` needs the classes of each image, which mmseg's datasets do not give.
    - On mmcv 1.x the dataset scores itself, which a repeating or mixing wrapper cannot.
    - A 'val' phase in `workflow` copies `data.train.pipeline`, which a wrapper lacks. The last releases of mmdet 2 read
      `data.train.dataset` instead, which a plain dataset lacks; if the script is not in sight, that is a warning.
    """
    for user, who, part, lacks, outcome, help, fails in run.stages.reliances:
        severity = Severity.ERROR if fails else Severity.WARNING
        yield Finding(f"{who} needs {lacks}", user.place(), (part.place(),), outcome, help, severity=severity)


@rule(Severity.ERROR, crash=Signs({_NO_BATCH: 1}))
def empty_val_phase(run: Experiment) -> Verdicts:
    """The 'val' phase of the workflow has fewer samples than one batch.

    ## Why it matters

    That phase uses the training loader's settings. mmseg 0.x drops the last batch, so a small validation set leaves
    nothing, and a run that counts iterations fails.
    """
    phase = run.stages.loss_phase
    size, loader = (phase.split.size(), phase.split.loader) if phase else (None, None)
    if phase and loader and size and loader.drop_last.on and size < (loader.batch_size.integer or 0):
        yield Finding(
            f"the 'val' phase has {plural(size, 'sample')} but needs a batch of {loader.batch_size.data}",
            phase.setting.place(),
            (loader.batch_size.place("the last batch is dropped"),),
            "StopIteration, at the first 'val' phase" if phase.needs_a_batch else "the phase computes no loss",
            "remove the phase, or lower the batch size",
            severity=Severity.ERROR if phase.needs_a_batch and not run.launch.distributed else Severity.WARNING,
        )


@rule(Severity.NOTE)
def switch_never_happens(run: Experiment) -> Verdicts:
    """A hook that changes the last epochs of training is set for a time outside the run.

    ## Why it matters

    RTMDet and YOLOX recipes end with epochs of milder augmentation. When the run is cut short and the hook is not
    moved, they never come.
    """
    for hook, setting, at in run.schedule.switches if run.schedule and not run.schedule.start else ():
        if run.schedule and at is None:
            yield Finding(
                f"`{hook.name}` never switches in a run of {plural(run.schedule.total, run.schedule.unit)}",
                setting.place(),
                (run.schedule.length.place(),),
                "training finishes with its first augmentations",
                f"scale `{setting.name}` with the run, or remove the hook",
            )


@rule(
    Severity.ERROR,
    crash=own_error(r"base_wd should not be None", "there is no weight decay to multiply"),
    at_start=True,
)
def decay_factor_without_decay(run: Experiment) -> Verdicts:
    """`paramwise_cfg` multiplies a weight decay that the optimizer does not state.

    ## Why it matters

    The factors apply to the `weight_decay` written in the config. An optimizer's own default, such as AdamW's 0.01,
    does not count.
    """
    found = run.stages.decay_factors
    if found and found.factors and found.decay.unset:
        yield Finding(
            f"`{found.factors[0].name}` needs a `weight_decay`, which `{found.optimizer.name}` is not given",
            found.factors[0].key_place(),
            (found.optimizer.place("no `weight_decay`"),),
            "ValueError: base_wd should not be None, at the start",
            "set `weight_decay` on the optimizer",
        )


@rule(
    Severity.ERROR, crash=own_error(r"error: unrecognized arguments: ", "the script has no such option"), at_start=True
)
def invalid_flag(run: Experiment) -> Verdicts:
    """The stock script refuses an option of the command line.

    ## Why it matters

    The toolboxes' scripts differ: only mmpretrain has `--no-validate` on mmengine, mmseg's `--resume` takes no path,
    and the scripts on mmcv 1.x call it `--resume-from`. The options of a script of your own are not checked.
    """
    for flag, why in run.launch.refused_flags:
        yield Finding(f"`{flag}` is refused: {why}", run.config.root.place(), outcome="the script stops at once")
