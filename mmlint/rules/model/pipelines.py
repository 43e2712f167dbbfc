"""The steps of a pipeline: that they are there, in an order that works, with keys that exist."""

from __future__ import annotations

from typing import Iterator, Sequence

from mmlint.config.node import shared
from mmlint.experiment.expectations import NeededStep
from mmlint.experiment.pipeline import Does, Harm, Pipeline, Step
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role, Source
from mmlint.findings import Finding, SetValue, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error
from mmlint.wording import brief, did_you_mean, listing, near_matches, same_letters

_NEGLIGIBLE = 0.01


def _known_steps(run: Experiment) -> Iterator[tuple[Source, Sequence[Step]]]:
    """For datasets that hand over file names: the steps up to the first that is not the framework's own."""
    for source in (*run.sources(Source), *run.stages.later_sources):
        node = source.pipeline.node
        if (source.role is Role.TRAIN or run.is_scored) and not source.unread and (node.is_list or node.unset):
            yield source, source.pipeline.known


def _plain_pipelines(run: Experiment) -> Iterator[tuple[Source, Sequence[Step]]]:
    return ((source, steps) for source, steps in _known_steps(run) if len(steps) == len(source.pipeline.unrolled))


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
    for source, _ in _plain_pipelines(run):
        if needed := _first_lacking(source.pipeline, tuple(run.demands.pipelines.steps.get(source.role, ()))):
            yield Finding(
                f"the {'later' if source.pipeline.starts else source.role.value} pipeline has no `{needed.names[0]}`",
                source.pipeline.node.key_place(),
                outcome=f"KeyError or RuntimeError, {run.first_use(source)}",
                help=f"add it: {needed.why}",
            )


@shared
def _first_lacking(pipeline: Pipeline, needs: Sequence[NeededStep]) -> NeededStep | None:
    outer = pipeline.steps
    loaded = max((index for index, step in enumerate(outer) if step.does is Does.LOAD_IMAGE), default=0)
    for needed in needs:
        names, _, unless, on_image, before = needed
        considered = outer[loaded:] if on_image else outer
        considered = considered[: next((n + 1 for n, step in enumerate(considered) if step.does is before), None)]
        if any(step.name == names[0] for step in considered):
            continue
        excusing = (step for step in pipeline.known if unless and step.name == unless[0])
        excused = unless and any(not step.component.node[unless[1]].absent for step in excusing)
        seen = _names(considered)
        if not excused and not any(name in seen for name in names):
            return needed
    return None


def _names(steps: Sequence[Step]) -> str:
    """With those of nested steps, in one text to search."""
    nested = (node["type"].text for step in steps for node in step.component.node["transforms"].dicts())
    return " ".join(filter(None, (*(step.name for step in steps), *nested)))


@rule(Severity.ERROR, causes=("missing-transform",))
def misplaced_transform(run: Experiment) -> Verdicts:
    """A step of a pipeline runs when the image is not loaded yet, or no longer as the step needs it.

    ## Why it matters

    Loading comes first and packing last. Between them the image is an array until `DefaultFormatBundle` or
    `ImageToTensor` makes it a tensor. A step in the wrong place fails, or with luck does nothing, which is a warning.
    mmdet 2.x refuses a second `Resize`, unless that has `override=True`. mmseg's `RandomCrop` with `cat_max_ratio`
    needs the masks, and a resize by Pillow takes no normalised image.
    """
    for source, _ in _known_steps(run):
        if found := _most_misplaced(source.pipeline):
            step, other, order = found[0].component, found[1].component, found[2]
            certain = found[3] is Harm.FAILS and not _may_never_act(run, source, found[0])
            yield Finding(
                f"`{step.name}` runs {order} `{other.name}`",
                step.node.place(),
                (other.node.place(),),
                outcome=f"KeyError, TypeError or AssertionError, {run.first_use(source)}"
                if certain
                else "the step fails or has no effect",
                help="remove one"
                if step.name == other.name
                else f"move it {'below' if order == 'before' else 'above'}",
                explains=(source.pipeline.node.key,),
                severity=Severity.ERROR if certain else Severity.WARNING,
            )


def _may_never_act(run: Experiment, source: Source, step: Step) -> bool:
    """A handful of samples can all escape a random step."""
    draws = next((split.size() for split in run.splits if source in split.sources), None)
    if run.train and source in run.train.sources and run.schedule:
        steps, batch = run.schedule.total - run.schedule.start, run.train.loader.batch_size.integer or 1
        draws = (draws and draws * steps) if run.schedule.by_epoch else steps * batch
    return draws is not None and 0 < step.order.chance < 1 and (1 - step.order.chance) ** draws > _NEGLIGIBLE


@shared
def _most_misplaced(pipeline: Pipeline) -> tuple[Step, Step, str, Harm] | None:
    return max(_misplaced(pipeline.known, pipeline.steps), key=lambda found: found[3] is Harm.FAILS, default=None)


def _misplaced(steps: Sequence[Step], whole: Sequence[Step]) -> Iterator[tuple[Step, Step, str, Harm]]:
    earlier: dict[Does | None, Step] = {}
    loader = next((step for step in steps if step.does is Does.LOAD_IMAGE), None)
    labeller = next((step for step in whole if step.does is Does.LOAD_LABELS), None)
    for previous, step in zip((None, *steps), steps):
        order, tensor = step.order, earlier.get(Does.MAKE_TENSOR)
        packer = earlier.get(Does.COLLECT) or earlier.get(Does.PACK)
        if loader and Does.LOAD_IMAGE not in earlier and step is not loader and order.unloaded is not Harm.NONE:
            yield step, loader, "before", order.unloaded
        if labeller and Does.LOAD_LABELS not in earlier and order.unlabelled is not Harm.NONE:
            yield step, labeller, "before", order.unlabelled
        if Does.NORMALISE in earlier and order.normalised is not Harm.NONE:
            yield step, earlier[Does.NORMALISE], "after", order.normalised
        if packer and _misses_keys(step, packer):
            yield step, packer, "after", Harm.FAILS
        elif packer and packer.does is Does.COLLECT and step.does is Does.PACK:
            yield step, packer, "after", Harm.DOUBTFUL
        elif packer and not (packer.does is Does.COLLECT and order.may_follow_collecting):
            yield step, packer, "after", order.packed
        if previous and previous.order.leaves_view and step.does is Does.MAKE_TENSOR and not tensor:
            yield previous, step, "directly before", Harm.FAILS
        if tensor and order.on_tensor is not Harm.NONE:
            yield step, tensor, "after", Harm.FAILS if tensor.order.wraps else order.on_tensor
        if step.does in earlier and order.repeated is not Harm.NONE:
            yield step, earlier[step.does], "after", order.repeated
        earlier.setdefault(step.does, step)


def _misses_keys(step: Step, packer: Step) -> bool:
    wanted = step.keys.list_of(str) if step.keys and not step.tolerant else None
    kept = packer.keys.list_of(str) if packer.keys and packer.does is Does.COLLECT else []
    return kept is not None and not set(wanted or ()) <= {*kept, "img_metas", "inputs", "data_samples"}


@rule(Severity.ERROR)
def wrong_sample_key(run: Experiment) -> Verdicts:
    """A step names a key that samples do not have, or leaves out one that the model needs.

    ## Why it matters

    `Collect`, `ImageToTensor` and `PackDetInputs` pass on only what their `keys` or `meta_keys` name.

    ## Fix safety

    Safe where a key differs from the right one only in case or underscores. Taking any other near match is unsafe.
    """
    for source, steps in _plain_pipelines(run):
        for step, keys in [(step, step.keys) for step in steps if step.keys]:
            if (written := [keys.text] if keys.text else keys.list_of(str)) is None:
                continue
            needed = run.demands.pipelines.keys.get((source.role, step.name), ())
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
