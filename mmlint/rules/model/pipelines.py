"""The steps of a pipeline: that they are there, in an order that works, with keys that exist."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.experiment.components import Component
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import brief, did_you_mean, listing, near_matches

_PACKERS = ("Collect", "PackInputs", "PackClsInputs", "PackSegInputs", "PackDetInputs", "PackMultiTaskInputs")
_TO_TENSOR = ("DefaultFormatBundle", "ImageToTensor")
_READ_PIXELS = (
    *("Normalize", "RandomCrop", "CenterCrop", "RandomResizedCrop", "ResizeEdge", "PhotoMetricDistortion"),
    *("MultiScaleFlipAug", "ImageToTensor"),
)
_RESHAPE = ("Resize", "RandomResize", "RandomChoiceResize", "RandomFlip", "Pad")
_AFTER_COLLECT = (*_TO_TENSOR, "ToTensor", "ToDataContainer", "WrapFieldsToLists")
_SAMPLE_KEYS = frozenset(
    """img gt_label gt_semantic_seg gt_bboxes gt_labels gt_masks gt_bboxes_ignore proposals img_metas""".split()
)


def _plain_pipelines(run: Experiment) -> Iterator[tuple[Source, Sequence[Component]]]:
    """Those of datasets that hand over file names, made of the framework's own steps alone."""
    for source in run.sources(Source):
        steps = source.pipeline.unrolled
        if (
            not source.unread
            and (source.pipeline.node.is_list or source.pipeline.node.absent)
            and all(step.stock for step in steps)
        ):
            yield source, steps


@rule(Severity.ERROR)
def missing_transform(run: Experiment) -> Verdicts:
    """A pipeline lacks a step that the model or a later step depends on.

    ## Why it matters

    Without it the first sample fails with a bare KeyError. The best known: `Collect` in mmdet 2.x and mmseg 0.x reads
    `flip`, which only `RandomFlip` sets, and a detector's validation reads `scale_factor`, which only a resize sets.
    """
    for source, steps in _plain_pipelines(run):
        names = source.pipeline.all_names
        for needed, why, unless in run.needed_steps.get(source.role, ()):
            excused = unless and any(step.name == unless[0] and not step.node[unless[1]].absent for step in steps)
            if not excused and not any(part in names for part in needed):
                yield Finding(
                    f"the {source.role.value} pipeline has no `{needed[0]}`",
                    source.pipeline.node.key_place(),
                    outcome="KeyError or RuntimeError, at the first sample",
                    help=f"add it: {why}",
                )
                break


@rule(Severity.ERROR, causes=("missing-transform",))
def misplaced_transform(run: Experiment) -> Verdicts:
    """A step of a pipeline runs when the image is not loaded yet, or no longer an array.

    ## Why it matters

    Loading comes first and packing last. Between them the image is an array until `DefaultFormatBundle` or
    `ImageToTensor` makes it a tensor. A step in the wrong place fails, or with luck does nothing, which is a warning.
    """
    for source, steps in _plain_pipelines(run):
        if found := _misplaced(steps):
            step, other, order, certain = found
            yield Finding(
                f"`{step.name}` runs {order} `{other.name}`",
                step.node.place(),
                (other.node.place(),),
                outcome="KeyError or TypeError, at the first sample" if certain else "the step fails or has no effect",
                help="remove one"
                if step.name == other.name
                else f"move it {'below' if order == 'before' else 'above'}",
                explains=(source.pipeline.node.key,),
                severity=Severity.ERROR if certain else Severity.WARNING,
            )


def _misplaced(steps: Sequence[Component]) -> tuple[Component, Component, str, bool] | None:
    def first(*names: str) -> int | None:
        return next((index for index, step in enumerate(steps) if step.name in names), None)

    loader, tensor, packer = first("LoadImageFromFile"), first(*_TO_TENSOR), first(*_PACKERS)
    for index, step in enumerate(steps):
        always = step.name in (*_READ_PIXELS, *_PACKERS) and step.name != "Collect"
        flips = step.name == "RandomFlip" and any(step.node[name].on for name in ("prob", "flip_prob", "flip_ratio"))
        if loader is not None and index < loader and (always or step.name in (*_RESHAPE, *_TO_TENSOR)):
            return step, steps[loader], "before", always or flips or step.accepts("img_scale") or step.accepts("size")
        if packer is not None and index > packer:
            # `Collect` leaves the image and the labels under their names, and they can still be made tensors.
            if steps[packer].name == "Collect" and step.name in _AFTER_COLLECT:
                continue
            fails = (
                always
                or flips
                or step.name in ("RandomResize", "RandomErasing", "ColorJitter")
                or step.name == "LoadImageFromFile"
            )
            return step, steps[packer], "after", fails
        # mmcls 0.x flips to a view, of which torch makes no tensor.
        if flips and tensor == index + 1 and step.accepts("flip_prob"):
            return step, steps[index + 1], "directly before", True
        if tensor is not None and index > tensor and step.name in (*_READ_PIXELS, *_RESHAPE, "LoadImageFromFile"):
            return (
                step,
                steps[tensor],
                "after",
                flips or (step.name not in ("RandomFlip", "ImageToTensor") and "Crop" not in step.name),
            )
    return None


@rule(Severity.ERROR)
def wrong_sample_key(run: Experiment) -> Verdicts:
    """A step names a key that samples do not have, or leaves out one that the model needs.

    ## Why it matters

    `Collect`, `ImageToTensor` and `PackDetInputs` pass on only what their `keys` or `meta_keys` name.

    ## Fix safety

    `--fix` corrects a key that has a single near match.
    """
    for source, steps in _plain_pipelines(run):
        for step in steps:
            keys = step.node["meta_keys" if step.name == "PackDetInputs" else "keys"]
            needed = run.needed_keys.get((source.role, step.name), ())
            written = [keys.text] if keys.text else keys.list_of(str)
            if written is None or step.name not in ("Collect", "ImageToTensor", "ToTensor", "PackDetInputs"):
                continue
            known = needed if step.name == "PackDetInputs" else _SAMPLE_KEYS
            typos = [(key, near_matches(key.data, known)) for key in keys.children() if key.data not in known]
            typos = [(key, matches) for key, matches in typos if matches and matches[0] not in written]
            lacking = [name for name in needed if name not in written]
            if typos and (lacking or step.name != "PackDetInputs"):
                key, matches = typos[0]
                fix = (SetValue(key.key, matches[0]),) if len(matches) == 1 else ()
                message = f"samples have no key {brief(key.text)}"
                yield Finding(message, key.place(), (), "KeyError, at the first sample", did_you_mean(matches), fix)
            elif lacking:
                yield Finding(
                    f"`{step.name}` leaves out {listing(map(repr, lacking))}",
                    keys.place(),
                    outcome=f"KeyError or TypeError, at the first {source.role.value} batch",
                    help=f"list {listing(map(repr, needed), 9)}",
                )
