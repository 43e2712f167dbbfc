"""The dry run's estimate of GPU memory."""

from __future__ import annotations

from mmlint.experiment.memory import MemoryUse, shown_size
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, Severity, Skipped, Span
from mmlint.rules.registry import Verdicts, rule


@rule(Severity.WARNING)
def gpu_memory_exceeded(run: Experiment) -> Verdicts:
    """Training needs more memory than the GPU has.

    ## Why it matters

    The run ends with `CUDA out of memory`, often hours in, when the augmentations first draw their largest size.
    `--dry-run --gpu-memory 24G` counts the tensors of a step at that size. The figure is an estimate, so the finding is
    a warning. It allows 8% of the GPU for the CUDA context and the allocator's gaps.

    A smaller batch changes the training: scale the learning rate with it, or accumulate gradients. Mixed precision,
    `with_cp=True` in the backbone and frozen stages save memory at the same batch size.
    """
    gpu = run.dry_run and run.dry_run.gpu_memory
    if not run.dry_run or not gpu:
        return
    use = run.dry_run.memory
    if use is None:
        yield Skipped("GPU memory", "the dry run measured no training step")
        return
    if use.fits(gpu):
        return
    largest = use.largest_batch(gpu)
    cure = f"the largest batch size that fits is {largest}" if largest else "no batch size fits"
    size = run.train and run.train.loader.batch_size
    nearly = ", part of which CUDA keeps for itself" if use.peak <= gpu else ""
    yield Finding(
        f"a batch of {use.batch_size} needs about {shown_size(use.peak)}, but the GPU has {shown_size(gpu)}{nearly}; "
        + cure,
        at=size.place("the batch size of each GPU") if size else Place("", Span(run.config.path)),
        outcome="CUDA out of memory"
        + ("" if use.low > gpu else f", unless the true need is nearer {shown_size(use.low)}"),
        help=_advice(use, largest, gpu),
    )


def _advice(use: MemoryUse, largest: int, gpu: int) -> str:
    if not use._replace(training=0, validation=0).fits(gpu):
        return "the weights, gradients and optimizer state alone are too large: freeze stages, or use a smaller model"
    if not use.with_batch(0).fits(gpu):
        return "validation needs too much: lower its batch size or its image size, or use a sliding window"
    savings = "set `with_cp=True` in the backbone" + ("" if use.mixed_precision else ", turn on mixed precision")
    if not largest:
        return f"{savings}, or train on smaller images"
    needs = shown_size(use.with_batch(largest).peak)
    lone = "; batch normalisation may need at least 2" if largest == 1 else ""
    return f"a batch of {largest} needs about {needs}{lone}. To keep the batch, {savings}, or accumulate gradients"
