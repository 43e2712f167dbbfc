"""The steps of a pipeline: that they are there, in an order that works, with keys that exist."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.experiment.pipeline import Does, Harm, Step
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role, Source
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error
from mmlint.wording import brief, did_you_mean, listing, near_matches, same_letters


def _plain_pipelines(run: Experiment) -> Iterator[tuple[Source, Sequence[Step]]]:
    """Those of datasets that hand over file names, made of the framework's own steps alone."""
    for source in (*run.sources(Source), *run.stages.later_sources):
        node, steps = source.pipeline.node, source.pipeline.unrolled
        used = source.role is Role.TRAIN or run.is_scored
        if used and not source.unread and (node.is_list or node.absent) and not any(step.doubt for step in steps):
            yield source, steps


@rule(
    Severity.ERROR,
    crash=own_error(
        r"KeyError: '(?:labels|gt_sem_seg|gt_semantic_seg|flip|scale_factor)'"
        r"|object has no attribute '(?:bboxes|gt_sem_seg)'",
        "a sample lacks something that a step of the pipeline would have put in",
    ),
)
def missing_transform(run: Experiment) -> Verdicts:
    """A pipeline lacks a step that the model or a later step depends on.

    ## Why it matters

    Without it the first sample fails with a bare KeyError. The best known: `Collect` in mmdet 2.x and mmseg 0.x reads
    `flip`, which only `RandomFlip` sets, and a detector's validation reads `scale_factor`, which only a resize sets.
    """
    for source, steps in _plain_pipelines(run):
        names = _names_until_packed(source.pipeline.steps)
        for needed, why, unless in run.demands.pipelines.steps.get(source.role, ()):
            excused = unless and any(s.name == unless[0] and not s.component.node[unless[1]].absent for s in steps)
            if not excused and not any(part in names for part in needed):
                yield Finding(
                    f"the {'later' if source.pipeline.starts else source.role.value} pipeline has no `{needed[0]}`",
                    source.pipeline.node.key_place(),
                    outcome=f"KeyError or RuntimeError, {run.first_use(source)}",
                    help=f"add it: {why}",
                )
                break


def _names_until_packed(steps: Sequence[Step]) -> str:
    """With those of nested steps, in one text to search."""
    end = next((index for index, step in enumerate(steps) if step.does is Does.PACK), len(steps))
    nested = (node["type"].text for step in steps[: end + 1] for node in step.component.node["transforms"].dicts())
    return " ".join(filter(None, (*(step.name for step in steps[: end + 1]), *nested)))


@rule(Severity.ERROR, causes=("missing-transform",))
def misplaced_transform(run: Experiment) -> Verdicts:
    """A step of a pipeline runs when the image is not loaded yet, or no longer an array.

    ## Why it matters

    Loading comes first and packing last. Between them the image is an array until `DefaultFormatBundle` or
    `ImageToTensor` makes it a tensor. A step in the wrong place fails, or with luck does nothing, which is a warning.
    """
    for source, steps in _plain_pipelines(run):
        if found := _misplaced(steps):
            step, other, order, certain = found[0].component, found[1].component, found[2], found[3] is Harm.FAILS
            yield Finding(
                f"`{step.name}` runs {order} `{other.name}`",
                step.node.place(),
                (other.node.place(),),
                outcome=f"KeyError or TypeError, {run.first_use(source)}"
                if certain
                else "the step fails or has no effect",
                help="remove one"
                if step.name == other.name
                else f"move it {'below' if order == 'before' else 'above'}",
                explains=(source.pipeline.node.key,),
                severity=Severity.ERROR if certain else Severity.WARNING,
            )


def _misplaced(steps: Sequence[Step]) -> tuple[Step, Step, str, Harm] | None:
    def first(*kinds: Does) -> int | None:
        return next((index for index, step in enumerate(steps) if step.does in kinds), None)

    loader, tensor, packer = first(Does.LOAD_IMAGE), first(Does.MAKE_TENSOR), first(Does.COLLECT, Does.PACK)
    for index, step in enumerate(steps):
        order = step.order
        if loader is not None and index < loader and order.unloaded is not Harm.NONE:
            return step, steps[loader], "before", order.unloaded
        if packer is not None and index > packer:
            if steps[packer].does is Does.COLLECT and order.may_follow_collecting:
                continue
            return step, steps[packer], "after", order.packed
        if order.leaves_view and tensor == index + 1:
            return step, steps[index + 1], "directly before", Harm.FAILS
        if tensor is not None and index > tensor and order.on_tensor is not Harm.NONE:
            return step, steps[tensor], "after", order.on_tensor
    return None


@rule(Severity.ERROR)
def wrong_sample_key(run: Experiment) -> Verdicts:
    """A step names a key that samples do not have, or leaves out one that the model needs.

    ## Why it matters

    `Collect`, `ImageToTensor` and `PackDetInputs` pass on only what their `keys` or `meta_keys` name.

    ## Fix safety

    Safe where a key differs from the right one only in case or underscores. Taking any other near match is unsafe.
    """
    for source, steps in _plain_pipelines(run):
        for step in steps:
            keys, needed = step.keys, run.demands.pipelines.keys.get((source.role, step.name), ())
            if keys is None or (written := [keys.text] if keys.text else keys.list_of(str)) is None:
                continue
            known = needed if step.tolerant else run.context.vocabulary.sample_keys
            typos = [(key, near_matches(key.data, known)) for key in keys.children() if key.data not in known]
            typos = [(key, matches) for key, matches in typos if matches and matches[0] not in written]
            lacking = [name for name in needed if name not in written]
            if typos and (lacking or not step.tolerant):
                key, matches = typos[0]
                fix = (SetValue(key.key, matches[0]),) if len(matches) == 1 else ()
                message = f"samples have no key {brief(key.text)}"
                yield Finding(
                    message,
                    key.place(),
                    (),
                    f"KeyError, {run.first_use(source)}",
                    did_you_mean(matches),
                    fix,
                    fix_is_safe=same_letters(key.data, matches),
                )
            elif lacking:
                yield Finding(
                    f"`{step.name}` leaves out {listing(map(repr, lacking))}",
                    keys.place(),
                    outcome=f"KeyError or TypeError, {run.first_use(source)}",
                    help=f"list {listing(map(repr, needed), 9)}",
                )
