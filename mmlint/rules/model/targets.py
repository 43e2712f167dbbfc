"""Losses and heads against the labels that they get."""

from __future__ import annotations

from mmlint.experiment.labels import Head, Loss
from mmlint.experiment.pipeline import Does
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules import symptoms
from mmlint.rules.classes.certainty import count_is_certain
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom


@rule(Severity.ERROR, crash=Signs({symptoms.TARGET_SHAPE: 3, symptoms.TENSOR_SIZES: 4}))
def loss_label_mismatch(run: Experiment) -> Verdicts:
    """A loss or an accuracy expects labels in another form than it gets.

    ## Why it matters

    On a single-label classifier, `use_sigmoid` and `use_soft` need one-hot labels, which only batch augments or
    `to_onehot` make. `cal_acc=True` needs the opposite. In mmseg, a sigmoid loss spreads `class_weight` along the
    image's width, so only a single weight works. A softmax over one output is constant and learns nothing, which is a
    warning.

    ## Fix safety

    Safe. It switches `cal_acc` off, which changes only the log. The other faults have no fix.
    """
    for head in run.heads:
        for loss in head.losses:
            yield from _wrong_label_form(run, head, loss)
        if run.batches.mixing and head.accuracy and head.accuracy.on:
            yield Finding(
                f"`{head.accuracy.name}` needs class indices but batch augments make one-hot labels",
                head.accuracy.place(),
                (run.batches.mixing.node.key_place("mixes the labels"),),
                outcome="AssertionError or RuntimeError, when the accuracy of a mixed batch is computed",
                help=f"set `{head.accuracy.name}=False`",
                fix=(SetValue(head.accuracy.key, False),),
                fix_is_safe=True,
            )


def _wrong_label_form(run: Experiment, head: Head, loss: Loss) -> Verdicts:
    flag, weights = loss.needs_one_hot, loss.component.node["class_weight"]
    if flag and head.one_label_each and run.batches.indexed_labels:
        batch = run.train.loader.batch_size.integer if run.train else None
        lucky = loss.broadcasts and batch in (head.count, 1, None)
        yield Finding(
            f"`{flag.name}` needs one-hot labels but the head gets class indices",
            flag.place(),
            outcome="the labels are broadcast into nonsense"
            if lucky
            else "RuntimeError or AssertionError: the shapes of scores and labels differ",
            help=f"remove `{flag.name}`, or use a multi-label head",
            severity=Severity.WARNING if lucky else Severity.ERROR,
        )
    if flag and head.outputs and (weights.length or 0) > 1:
        yield Finding(
            f"with `{flag.name}`, `class_weight` takes one value, not {weights.length}",
            weights.place(),
            (flag.place(),),
            outcome="RuntimeError: the size of the weights must match the image's width",
            help="give only the weight of the foreground",
        )
    constant = loss.softmax and not flag and head.count == 1 == run.spaces[0].settled
    if constant and (head.one_label_each or head.ignore_index):
        yield Finding(
            "a softmax over one class is constant",
            head.place(),
            outcome="training finishes with a loss of 0, and learns nothing",
            help="a softmax needs two classes or more; add the background, or the negative class",
            severity=Severity.WARNING,
        )


@rule(
    Severity.ERROR,
    causes=("head-num-classes", "mask-value-out-of-range"),
    crash=Signs(
        {
            Symptom(r"out_channels should be equal to num_classes", "the head contradicts itself"): 1,
            symptoms.TARGET_SHAPE: 4,
            symptoms.TENSOR_SIZES: 5,
        }
    ),
)
def out_channels_mismatch(run: Experiment) -> Verdicts:
    """A segmentation head's `out_channels` does not fit its classes or its loss.

    ## Why it matters

    `out_channels` must be `num_classes`, or 1 for two classes with `use_sigmoid=True` on the loss. A value that a base
    has fixed does not follow an overridden `num_classes`.

    ## Fix safety

    Safe where the dataset confirms `num_classes`, and unsafe otherwise. It sets `out_channels` to that count, unless it
    is 1.
    """
    for head in run.heads:
        outputs = head.outputs
        if outputs is None or outputs.integer in (None, head.count):
            continue
        if outputs.integer != 1:
            yield Finding(
                f"`out_channels` is {outputs.integer} but `num_classes` is {head.count}",
                outputs.place(),
                (head.place(),),
                outcome="ValueError: out_channels should be equal to num_classes",
                help=f"remove it, or set `out_channels={head.count}`",
                fix=(SetValue(outputs.key, head.count),) if head.count == run.spaces[0].settled else (),
                fix_is_safe=count_is_certain(run, run.spaces[0]),
                explains=(head.node.key,),
            )
        elif any(loss.softmax for loss in head.losses) or (
            head.count > 2 and run.spaces[0].settled == head.count and head.spare_labels is not None
        ):
            yield Finding(
                "one output channel needs two classes and a sigmoid loss",
                outputs.place(),
                (head.place(), head.losses[0].component.place("the loss")),
                outcome="IndexError or AssertionError, on the first label that one channel cannot give",
                help="set `use_sigmoid=True` on the loss" if head.count == 2 else "remove `out_channels`",
            )


@rule(Severity.ERROR, crash=Signs({symptoms.NO_INSTANCE_MASKS: 1}))
def masks_not_loaded(run: Experiment) -> Verdicts:
    """A model or a metric needs instance masks that the run does not have.

    ## Why it matters

    `LoadAnnotations` loads masks only with `with_mask=True`, and a mask head fails without them. The metric `segm`
    fails on a model that predicts none.

    ## Fix safety

    Unsafe. It sets `with_mask=True`, but you may have meant to train without the mask head.
    """
    head, boxes_only = run.network.mask_head, run.network.boxes_only
    for source in (*(run.train.sources[:1] if run.train else ()), *run.stages.later_sources):
        loader = source.pipeline.find(Does.LOAD_LABELS)
        if head and loader and loader["with_mask"].off and not source.pipeline.doubt:
            yield Finding(
                "the model has a mask head but the pipeline loads no masks",
                loader["with_mask"].place()
                if loader["with_mask"].written
                else loader.node.place("no `with_mask=True`"),
                (head.key_place("needs masks"),),
                outcome=f"AttributeError or KeyError: 'masks', {run.first_use(source)}",
                help="set `with_mask=True`",
                fix=(SetValue(loader["with_mask"].key, True),),
            )
    for metric in run.scoring.metrics:
        if boxes_only and metric.text == "segm":
            outcome = f"KeyError: 'segm is not in results', {run.first_scoring}"
            yield Finding(
                "the metric `segm` needs a model with a mask head",
                metric.place(),
                (boxes_only.place("predicts boxes only"),),
                outcome,
                "evaluate `bbox` only",
            )
