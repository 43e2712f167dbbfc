"""What the validation or test pipeline hands to the metrics."""

from __future__ import annotations

import itertools

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.config.values import same_data
from mmlint.experiment.components import Component
from mmlint.experiment.pipeline import Does
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.detection import CocoSource
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import brief

_TOLERANCE = 0.05
"""Of a standard deviation: recipes round their figures differently."""


@rule(Severity.WARNING)
def boxes_resized_before_scoring(run: Experiment) -> Verdicts:
    """The true boxes are resized with their images, while the metric compares them at the original size.

    ## Why it matters

    `VOCMetric` takes the true boxes from the pipeline, and predictions are scaled back to the original image. With
    `LoadAnnotations` before `Resize` the two no longer overlap, and a good model scores an mAP near 0.
    """
    metric = run.scoring.takes_true_boxes
    for source in run.val.sources if run.val and metric else ():
        pipeline = source.pipeline
        later = list(itertools.dropwhile(lambda step: step.does is not Does.LOAD_LABELS, pipeline.steps))
        resize = next((step for step in later if step.does is Does.RESIZE), None)
        before = pipeline.sizes_after(source.images.sizes, resize.component) if resize and source.images else None
        unchanged = (
            resize and before and all(resize.resize(frozenset([size])) == frozenset([size]) for size in before.sizes)
        )
        if metric and resize and not pipeline.doubt and not unchanged:
            loader = later[0].component
            yield Finding(
                f"the true boxes are resized with their images, and `{metric.name}` does not scale them back",
                loader.node.place("boxes are loaded here"),
                (resize.component.node.place("and resized here"), metric.place()),
                "the run finishes with a far too low mAP" + ("" if before else ", if an image changes size"),
                f"move `{loader.name}` after `{resize.name}`",
            )


def _figures(node: Node) -> list[float] | None:
    figures = [entry.number for entry in node.each()]
    return None if None in figures else [figure for figure in figures if figure is not None]


@shared
def _differing(train: Component, scored: Component, *, order_too: bool) -> str | None:
    spreads = _figures(train["std"]) or []
    for name in (name for name in ("mean", "std") if not same_data(train[name].value, scored[name].value)):
        ours, theirs = _figures(train[name]) or [], _figures(scored[name]) or []
        if any(abs(one - other) > _TOLERANCE * abs(spread) for one, other, spread in zip(ours, theirs, spreads)):
            return name
    first, second = train["to_rgb"], scored["to_rgb"]
    reversed_order = (first.on and second.off) or (first.off and second.on)
    return "to_rgb" if order_too and len(spreads) > 1 and reversed_order else None


@rule(Severity.WARNING)
def normalisation_mismatch(run: Experiment) -> Verdicts:
    """Images are normalised in another way for scoring than for training.

    ## Why it matters

    On mmcv 1.x each pipeline has its own `Normalize`, and nothing compares them. With another mean, spread or channel
    order the model sees images unlike any that it learnt from, and its scores say nothing. The same goes for a
    `Normalize` that is left in only one pipeline beside a data preprocessor.

    ## Fix safety

    Unsafe: it copies the training's value, which may be the wrong one of the two.
    """
    if run.scoring.normalisers is None or run.val is None:
        return
    (train, scored, order_too), role = run.scoring.normalisers, run.val.role.value
    outcome = "the run finishes with meaningless scores"
    if train and scored and (name := _differing(train, scored, order_too=order_too)):
        yield Finding(
            f"`{name}` is {brief(scored[name].plain)} for the {role} images but {brief(train[name].plain)} in training",
            scored[name].place(role),
            (train[name].place("train"),),
            outcome,
            "use the same settings in both pipelines",
            (SetValue(scored[name].key, train[name].plain),),
        )
    elif (
        (only := train or scored)
        and not (train and scored)
        and (after := run.batches.normalisation)
        and after.broadcasts
    ):
        yield Finding(
            f"of the train and {role} pipelines, only the {'first' if train else 'second'} has `{only.name}`",
            only.node.place(),
            outcome=outcome,
            help="remove it, and leave normalising to the data preprocessor",
        )


@rule(Severity.WARNING)
def nothing_to_score(run: Experiment) -> Verdicts:
    """The COCO file that is scored against has no annotations.

    ## Why it matters

    Files of test images often list only the images. The evaluation goes through all of them and reports -1 for every
    score. Ask for the predictions alone: `format_only=True` with `outfile_prefix`, or `--format-only` on mmcv 1.x.
    """
    for source in run.val.sources if run.val and run.scoring.scores else ():
        if isinstance(source, CocoSource) and source.evaluated and source.coco and not source.coco.annotations:
            yield Finding(
                f"`{run.show(source.file.path)}` has no annotations to score against",
                source.file.node.place(),
                tuple({score.scorer.place("scores it"): None for score in run.scoring.scores or ()}),
                "the run finishes with scores of -1",
                "name a file with annotations, or only write the predictions",
            )
