"""A launch that does not give the run the GPUs that it was meant to have."""

from __future__ import annotations

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity, Span
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error


@rule(
    Severity.ERROR,
    crash=own_error(r"MMDataParallel only supports single GPU training", "one process was given several GPUs"),
)
def gpus_without_launcher(run: Experiment) -> Verdicts:
    """Several GPUs are given to a run that has no launcher.

    ## Why it matters

    Without a launcher there is one process. mmcls and mmseg before 0.21, and mmdet before 2.20, then stop at the first
    step: an error. Later releases train on one of the GPUs, with a smaller batch than was meant: a note.
    """
    launch = run.launch
    if launch.further_gpus and run.train:
        gpus, batch = launch.further_gpus + 1, run.train.loader.batch_size
        yield Finding(
            f"the run has {gpus} GPUs but no launcher, so it is one process",
            batch.place("for each GPU") if batch.written else Place("", Span(run.config.path)),
            outcome="AssertionError: MMDataParallel only supports single GPU training"
            if launch.uses_further_gpus
            else "it trains on one GPU",
            help=f"start it with `tools/dist_train.sh CONFIG {gpus}`",
            severity=Severity.ERROR if launch.uses_further_gpus else Severity.NOTE,
        )
