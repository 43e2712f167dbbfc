"""BatchNorm that cannot work in this run."""

from __future__ import annotations

from mmlint.experiment.context import SyncBn
from mmlint.experiment.run import Experiment
from mmlint.experiment.splits import Split
from mmlint.findings import Finding, Place, SetValue, Severity, Skipped
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import plural

_CRASH = "Default process group has not been initialized"


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(r"SyncBatchNorm expected input tensor to be on", "SyncBN cannot run on a CPU"): 1,
            symptoms.NO_PROCESS_GROUP: 1,
        },
        clue=r"batchnorm",
    ),
)
def sync_bn_single_gpu(run: Experiment) -> Verdicts:
    """SyncBN is used in a run with one process.

    ## Why it matters

    SyncBN needs a process group. mmcls 0.x, mmdet 2.x and mmseg before 0.18 crash without one: an error. In later
    mmseg 0.x only the stock `tools/train.py` converts it to BN, so with no script in sight it is a warning. It is a
    note where the script, mmengine or torch 2 makes it act as BN, and under a launcher with one GPU. With `--gpus`
    above 1 there is no finding.

    ## Fix safety

    Unsafe. It changes SyncBN to BN where the run would crash, which is another model if you do train on several GPUs.
    Weights are the same in both, so checkpoints stay valid.
    """
    nodes = run.network.sync_norms
    if run.launch.processes != 1 or not nodes:
        return
    severity, outcome = {
        SyncBn.CRASHES: (Severity.ERROR, f"RuntimeError: {_CRASH}"),
        SyncBn.CONVERTED_BY_SCRIPT: (
            Severity.WARNING,
            f'the stock tools/train.py turns it into BN; any other script fails with "{_CRASH}"',
        ),
        SyncBn.CONVERTED: (Severity.NOTE, "it acts as plain BN, which sees only one process's batch"),
        None: (Severity.WARNING, f'unless the script turns it into BN, it fails with "{_CRASH}"'),
    }[run.launch.sync_bn]
    first, *others = (node for index, node in enumerate(nodes) if all(node.span != seen.span for seen in nodes[:index]))
    yield Finding(
        "SyncBN needs several processes, and this run has one",
        first.place(f"used by {plural(len(nodes), 'module')}"),
        tuple(node.place("and here") for node in others),
        outcome,
        help="write `type='BN'`, or tell mmlint of your launch with `--gpus N`",
        fix=tuple(SetValue(node.key, "BN") for node in nodes) if severity is Severity.ERROR else (),
        severity=severity,
    )


@rule(
    Severity.ERROR,
    crash=own_error(
        r"Expected more than 1 value per channel",
        "BatchNorm got a single value for each channel",
        clue=r"batchnorm|batch_norm",
    ),
)
def batch_of_one(run: Experiment) -> Verdicts:
    """A training batch of one sample reaches BatchNorm on a 1x1 feature map.

    ## Why it matters

    BatchNorm needs more than one value for each channel. PSP, UPer and ASPP heads pool to 1x1, and some necks normalise
    a flat vector. Besides a batch size of 1, the last batch of an epoch can hold a single sample, so the run fails only
    at the end of its first epoch.

    ## Fix safety

    Unsafe. It sets `drop_last=True` where only the last batch is at fault, which leaves a sample out of each epoch.
    """
    launch = run.launch
    alone = [norm for norm in run.network.pooled_norms if not (norm.synchronised or launch.syncs_all)]
    norms = run.network.pooled_norms if launch.processes == 1 else alone
    if run.train is None:
        return
    loader = run.train.loader
    batch = loader.batch_size.integer
    if not norms:
        if run.network.pooled_norms and batch == 1 and launch.processes is None:
            yield Skipped("the batch of one", "it fails if the launcher starts one process; --gpus gives their number")
        return
    owner, norm, why, _ = norms[0]
    evidence = (norm.place(f"`{owner.name}` {why}"),)
    outcome = "ValueError: Expected more than 1 value per channel when training"
    if batch == 1:
        help = "use a batch size of 2 or more, or `norm_cfg=dict(type='GN', num_groups=...)`"
        yield Finding(
            "BatchNorm on a 1x1 map gets a batch of one",
            loader.batch_size.place("batch size 1"),
            evidence,
            outcome,
            help,
        )
    elif batch and loader.drop_last.off and loader.finite:
        yield from _last_batch(run.train, batch, launch.processes, evidence, outcome)


def _last_batch(train: Split, batch: int, processes: int | None, evidence: tuple[Place], outcome: str) -> Verdicts:
    loader, size = train.loader, train.size()
    if size is None or processes is None:
        unknown = "training samples is unknown" if size is None else "processes is unknown; --gpus gives it"
        yield Skipped("the size of the last batch", f"the number of {unknown}")
        return
    shares = {-(-size // processes), *([] if loader.pads_ranks else [size // processes])}
    if any(share % batch == 1 and (loader.by_epoch or (loader.steps or 0) > share // batch) for share in shares):
        spread, settable = f" on {processes} GPUs" * (processes > 1), loader.drop_last.name not in loader.fixed
        yield Finding(
            f"{plural(size, 'sample')} in batches of {batch}{spread} leave a last batch of one, "
            "which BatchNorm on a 1x1 map rejects",
            loader.batch_size.place(f"batch size {batch}"),
            evidence,
            outcome + ", at the end of the first epoch",
            help=f"set `{loader.drop_last.path}=True`"
            if settable
            else "choose another batch size, as this release cannot drop the last batch",
            fix=(SetValue(loader.drop_last.key, True),) if settable else (),
        )
