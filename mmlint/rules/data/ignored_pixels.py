"""Pixels that a loss should skip, and does not."""

from __future__ import annotations

from mmlint.experiment.batches import Padding
from mmlint.experiment.pipeline import size_of
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.findings import Finding, Place, Severity
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import plural


def _pads(run: Experiment, padding: Padding) -> bool | None:
    """Whether some training sample is smaller than the padded size."""
    size = size_of(padding.size, height_first=True)
    verdicts: list[bool | None] = []
    for source in run.train.sources if run.train and size else ():
        known = source.pipeline.sizes_after(source.images.sizes if source.images else None, padding.before)
        verdicts.append(known and size and any(width < size[0] or height < size[1] for width, height in known.sizes))
    return True if any(verdicts) else None if None in verdicts or not verdicts else False


@rule(Severity.ERROR, crash=Signs({symptoms.LOSS_TARGET: 8}, packages=symptoms.WITH_MASKS))
def padding_is_not_ignored(run: Experiment) -> Verdicts:
    """Masks are padded with a value that a head does not ignore.

    ## Why it matters

    Padding writes `seg_pad_val`, 255 by default, whatever the heads' `ignore_index` is. The run fails on the first
    sample that is smaller than the crop. If mmlint cannot tell whether there is one, this is a warning.
    """
    if padding := run.batches.padding:
        value = padding.value.integer
        heads = [head for head in run.heads if value is not None and not head.ignores(value) and value >= head.classes]
        pads = _pads(run, padding) if heads else False
        if value is not None and pads is not False and (ignored := heads[0].ignore_index):
            certain = bool(pads) and heads[0].crashes_on(value)
            yield Finding(
                f"masks are padded with {value} but `{heads[0].component.name}` ignores {ignored.data}",
                padding.value.place(f"pads with {value}"),
                tuple(
                    head.ignore_index.place(f"ignores {head.ignore_index.data}") for head in heads if head.ignore_index
                ),
                outcome=heads[0].crash.format(label=value) + ("" if certain else ", once a sample is padded"),
                help="give `seg_pad_val` and every head's `ignore_index` the same value",
                severity=Severity.ERROR if certain else Severity.WARNING,
            )


@rule(Severity.ERROR, crash=Signs({symptoms.IGNORED_INDEX: 1, symptoms.TENSOR_INDEX: 4}, clue=r"cross_entropy_loss"))
def class_weight_with_ignored_pixels(run: Experiment) -> Verdicts:
    """mmseg 1.2 cannot combine `class_weight` with ignored pixels.

    ## Why it matters

    Its softmax `CrossEntropyLoss` looks up a weight for every pixel, the ignored ones too. Any 255 fails, whether it
    comes from a mask, from `reduce_zero_label`, from a subset of classes or from padding. Where mmlint cannot tell
    whether there is one, this is a warning.
    """
    for space in run.spaces:
        weighted = [
            (head, weights) for head in space.heads for weights in head.sized_settings if weights.indexed_by_label
        ]
        for head, weights in weighted[:1]:
            ignored = head.ignore_index.integer if head.ignore_index else None
            if ignored is None or ignored < weights.size or weights.count != head.count:
                continue
            seen = (space.labels or {}).get(ignored)
            padding = run.batches.padding
            pads = _pads(run, padding) if padding and padding.value.integer == ignored else False
            cause = (
                seen.first._replace(message="has ignored pixels")
                if seen
                else _filler(run, ignored, padding if pads else None)
            )
            if cause or space.labels is None or pads is None:
                yield Finding(
                    f"`class_weight` is looked up for every pixel, also for the ignored value {ignored}",
                    weights.node.place(plural(weights.size, "weight")),
                    (*([cause] if cause else []), *(other.node.place("and here") for _, other in weighted[1:])),
                    outcome=f"IndexError: index {ignored} is out of bounds"
                    + ("" if cause else ", if a mask or its padding has an ignored pixel"),
                    help="remove `class_weight`, or keep ignored pixels out of the masks and their padding",
                    severity=Severity.ERROR if cause else Severity.WARNING,
                )


def _filler(run: Experiment, ignored: int, padding: Padding | None) -> Place | None:
    """What writes ignored pixels into masks that have none."""
    for step in (step for source in run.sources(Source) for step in source.pipeline.with_nested):
        if step.fills and step.fills.integer == ignored:
            return step.component.node.place("fills the corners with it")
    return padding.size.place("pads smaller samples") if padding else None
