"""The losses of the dry run's steps."""

from __future__ import annotations

import math

from mmlint.config import Node
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity, Skipped
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import listing, plural

_HEADS = {"decode": "decode_head", "aux": "auxiliary_head"}


@rule(Severity.WARNING)
def non_finite_loss(run: Experiment) -> Verdicts:
    """A loss is NaN or infinite in the dry run.

    ## Why it matters

    Training goes on, but one such step ruins every weight. In the first step the inputs or the loss are at fault: a
    `std` of 0, an empty box, a batch whose pixels are all ignored. In a later step it is usually the learning rate.
    """
    if run.dry_run is None:
        return
    for step, losses in enumerate(run.dry_run.losses, 1):
        bad = [name for name, value in losses.items() if not math.isfinite(value)]
        if not bad:
            continue
        if run.dry_run.lacked_weights and step > 1:
            yield Skipped("the losses", "training diverged without its pretrained weights")
            return
        terms = [name for name in bad if name != "loss"] or bad
        mixed = run.dry_run.mixed_precision
        advice = "check the normalisation, the labels and the loss's settings"
        advice = advice if step == 1 else "lower the learning rate, warm it up, or clip the gradients"
        yield Finding(
            f"{listing(f'`{name}`' for name in terms)} became {losses[terms[0]]} in step {step} of the dry run",
            at=_source_of(run, terms[0]).place(),
            related=(mixed.place("mixed precision overflows sooner still"),) if mixed else (),
            outcome="training goes on and learns nothing",
            help=f"{advice}; turn mixed precision off until the loss is finite" if mixed else advice,
        )
        return


@rule(Severity.WARNING)
def zero_loss(run: Experiment) -> Verdicts:
    """The total loss is exactly zero in every step of the dry run.

    ## Why it matters

    An untrained model is never exactly right, so nothing is being learnt. The usual causes are a softmax over one
    class, labels that are all ignored, and a `loss_weight` of 0. One term that is zero is normal, and is not reported.
    """
    totals = [losses.get("loss") for losses in run.dry_run.losses] if run.dry_run else []
    if not run.dry_run or not totals or any(total != 0 for total in totals):
        return
    mixed = run.dry_run.mixed_precision
    term = next((name for name in run.dry_run.losses[0] if name != "loss"), "loss")
    yield Finding(
        f"the loss is exactly 0 throughout the dry run's {plural(len(totals), 'step')}",
        at=_source_of(run, term).place(),
        related=(mixed.place("mixed precision is not the cause: the dry run was without it"),) if mixed else (),
        outcome="training finishes and learns nothing",
        help="check for a softmax over one class, labels that are all ignored, or a `loss_weight` of 0",
    )


def _source_of(run: Experiment, term: str) -> Node:
    """The loss's own dict where the term's name tells it, such as `loss_bbox` or `aux.loss_ce`."""
    model = run.config.root["model"]
    prefix, _, name = term.rpartition(".")
    if prefix in _HEADS and model[_HEADS[prefix]].given:
        return model[_HEADS[prefix]]
    named = [node for node in model.dicts() if node.name == name]
    return named[0] if len(named) == 1 else model
