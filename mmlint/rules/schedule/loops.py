"""The loop, against its sampler, its validations and its checkpoints."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.experiment.schedule import unit_name
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.wording import brief, plural

_BAD_TEMPLATE = Symptom(
    r"KeyError: '\w+'|Replacement index \d+ out of range|Unknown format code|Single '[{}]' encountered",
    "a checkpoint's file name cannot be made",
    within=r"_save_checkpoint|save_checkpoint|_save_best_checkpoint",
    general=True,
)


@rule(Severity.ERROR)
def endless_epoch(run: Experiment) -> Verdicts:
    """A run that counts epochs has a sampler that never ends.

    ## Why it matters

    mmseg's bases use `InfiniteSampler`, which suits a run that counts iterations. Under `EpochBasedTrainLoop` the first
    epoch goes on for ever: no validation, no checkpoint and no error.
    """
    schedule = run.schedule
    if schedule and schedule.by_epoch and schedule.endless_sampler:
        yield Finding(
            f"`{schedule.endless_sampler.name}` never ends, but the run counts epochs",
            schedule.endless_sampler.place(),
            (schedule.length.place(plural(schedule.total, "epoch")),),
            "the first epoch never ends, and nothing is validated or saved",
            "use the default sampler, or count iterations",
        )


@rule(Severity.WARNING)
def never_validated(run: Experiment) -> Verdicts:
    """Something waits for the results of a validation that never runs.

    ## Why it matters

    An interval or a first epoch beyond the end of the run leaves no validation; mmengine validates at the end only from
    0.10.4. `save_best`, early stopping and plateau schedulers then never act.
    """
    schedule, watchers = run.schedule, run.scoring.watchers
    if schedule and schedule.never_validates and watchers and schedule.start < schedule.total:
        late = [node for node in schedule.validation_settings if (node.number or 0) > schedule.total]
        if late:
            yield Finding(
                f"the run ends after {plural(schedule.total, schedule.unit)}, before its first validation",
                late[0].place(),
                (schedule.length.place(), watchers[0].key.place("waits for its results")),
                f"the run never {watchers[0].does}",
                f"lower `{late[0].name}`",
            )


@rule(Severity.WARNING)
def checkpoints_not_saved(run: Experiment) -> Verdicts:
    """The run saves no checkpoint, or none before its end although it has an interval.

    ## Why it matters

    The checkpoint hook counts epochs unless it has `by_epoch=False`. In a run that counts iterations, mmengine then
    saves once at the very end and mmcv 1.x never, so a crash loses everything. With `save_last=False`, an interval
    beyond the run saves nothing either.

    ## Fix safety

    Unsafe: it sets `by_epoch=False`, and the interval may be meant in epochs.
    """
    schedule = run.schedule
    saving = schedule and schedule.saving
    if not schedule or not saving:
        return
    length = schedule.length.place(plural(schedule.total, schedule.unit))
    never = not any(saving.times) and not saving.keeps_best
    if saving.by_epoch and not schedule.by_epoch and (never or 1 < saving.interval.data < schedule.total):
        yield Finding(
            "the checkpoint hook counts epochs, but the run counts iterations",
            saving.unit.place() if saving.unit.written else saving.interval.place("in epochs, by default"),
            (length,),
            "training finishes with no checkpoint" + (" before the last" if any(saving.times) else ""),
            "set `by_epoch=False`",
            (SetValue(saving.unit.key, False),),
        )
    elif never and saving.interval.data > 0:
        yield Finding(
            f"the first checkpoint is due after {plural(saving.interval.data, unit_name(saving.by_epoch))}",
            saving.interval.place(),
            (length,),
            "training finishes with no checkpoint",
            "lower the interval, or set `save_last=True`",
        )


def _takes_a_number(template: str) -> bool:
    import string

    try:
        fields = [(name, form) for _, name, form, _ in string.Formatter().parse(template) if name is not None]
        plain = [name for name, _ in fields] == [""] or all(name == "0" for name, _ in fields)
        # A width of many digits would be honoured.
        return plain and all(len(form or "") > 5 or format(1, form or "") for _, form in fields)
    except ValueError:
        return False


@rule(Severity.ERROR, crash=Signs({_BAD_TEMPLATE: 1}))
def invalid_checkpoint_name(run: Experiment) -> Verdicts:
    """`filename_tmpl` has a gap that the checkpoint hook cannot fill.

    ## Why it matters

    The hook calls `filename_tmpl.format(number)`, so the template may have one unnamed gap such as `{}` or `{:03d}`.
    `{epoch}` fails when the first checkpoint is due, and the training up to there is lost.
    """
    saving = run.schedule and run.schedule.saving
    first = min((times[0] for times in saving.times if times), default=None) if saving else None
    if saving and first and saving.file_name.text and not _takes_a_number(saving.file_name.text):
        yield Finding(
            f"{brief(saving.file_name.text)} cannot be filled in with one number",
            saving.file_name.place(),
            outcome=f"KeyError or IndexError, at the first checkpoint, after {unit_name(saving.by_epoch)} {first:,}",
            help="write one `{}` for the number, as in 'epoch_{}.pth'",
        )
