"""Loops, hooks, optimizers and metrics."""

from __future__ import annotations

from mmlint.catalog import UNKNOWN
from mmlint.experiment.components import Component
from mmlint.experiment.expectations import Expectation, Keys, Shape
from mmlint.toolboxes.behaviour.arguments.record import Arguments, Expectations, each
from mmlint.toolboxes.behaviour.metrics import SEGMENTATION_MEASURES
from mmlint.toolboxes.behaviour.shapes import (
    DICT,
    INTERVAL,
    NUMBER,
    OFF,
    list_of_length,
    never,
    one_of,
    optional,
)

_BY_NORM = Keys(("max_norm",), ("norm_type", "error_if_nonfinite", "foreach"))


def _measures(part: Component) -> Expectations:
    names = part.node["iou_metrics"]
    return (Expectation(name, one_of(*SEGMENTATION_MEASURES)) for name in ([names] if names.unset else names.each()))


def _one_floor(hook: Component) -> Expectations:
    lowest, ratio = hook.node["min_lr"], hook.node["min_lr_ratio"]
    outcome, help = "AssertionError, in the hook's constructor", "set `min_lr` or `min_lr_ratio`, but not both"
    if lowest.given:
        yield Expectation(ratio, Shape("None beside `min_lr`", lambda node: node.unset, (), outcome, help))
    elif lowest.unset and ratio.unset:
        yield Expectation(hook.node, never("one with a lowest rate", outcome=outcome, help=help))


def _clipping(owner: Component) -> Expectations:
    settings = owner.node["clip_grad" if owner.accepts("clip_grad") else "grad_clip"]
    yield Expectation(settings, optional(DICT))
    if settings["type"].absent:
        yield Expectation(settings, _BY_NORM)


def _rate(optimizer: Component) -> Expectations:
    """Until torch 2.2 its default is a marker for none."""
    yield Expectation(optimizer.node["lr"], Shape("a number", lambda node: not node.unset))
    certain = optimizer.catalog.generation == 1 or (optimizer.info and optimizer.info.span)
    if certain and optimizer.default("lr") is UNKNOWN:
        yield Expectation(optimizer.node, Keys(("lr",)))


def _lasts(runner: Component, length: str) -> Expectations:
    yield Expectation(runner.node, Keys((length,)))
    yield Expectation(runner.node[length], NUMBER)


def _backends(visualizer: Component) -> Expectations:
    listed = visualizer.node["vis_backends"]
    names = [backend["name"].text or backend["type"].text for backend in listed.each()]
    outcome = "RuntimeError: vis_backend name already exists"
    yield Expectation(listed, Shape("without repeats", lambda node: len(set(names)) == len(names), outcome=outcome))


RECORDS = (
    Arguments(
        """mmcv.CosineAnnealingLrUpdaterHook mmcv.FlatCosineAnnealingLrUpdaterHook mmcv.CosineRestartLrUpdaterHook
        mmcv.LinearAnnealingLrUpdaterHook""",
        expect=_one_floor,
    ),
    Arguments("IoUMetric", expect=_measures),
    Arguments("VOCMetric", expect=each(eval_mode=one_of("area", "11points"))),
    Arguments("EpochBasedTrainLoop IterBasedTrainLoop", expect=each(val_interval=INTERVAL)),
    Arguments("OptimWrapper AmpOptimWrapper OptimizerHook", relate=_clipping),
    Arguments("IterBasedRunner", relate=lambda runner: _lasts(runner, "max_iters")),
    Arguments("EpochBasedRunner", relate=lambda runner: _lasts(runner, "max_epochs")),
    Arguments("SGD", relate=_rate),
    Arguments("ReduceOnPlateauLR ReduceOnPlateauMomentum", expect=each(convert_to_iter_based=OFF)),
    Arguments("Adam AdamW", expect=each(betas=list_of_length(2, "one for each moment"))),
    Arguments("Visualizer", family=True, relate=_backends),
)
