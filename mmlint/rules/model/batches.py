"""How samples are loaded, mixed and stacked into batches."""

from __future__ import annotations

import os

from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Place, SetValue, Severity, Span
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, own_error
from mmlint.wording import plural


@rule(Severity.ERROR, crash=own_error(r"sum of augmentation probabilities", "the augments cannot be drawn"))
def augment_probabilities(run: Experiment) -> Verdicts:
    """The probabilities of batch augments do not add up.

    ## Why it matters

    One augment is drawn for each batch, so the probabilities may sum to 1 at most. In mmcls 0.x `prob` defaults to 1.0
    for each. In mmpretrain `probs` must be a list as long as `augments`.
    """
    if run.batches.mixing is None:
        return
    node, augments, probabilities, separate, exhaustive = run.batches.mixing
    numbers = [entry.number for entry in probabilities if entry.number is not None]
    at = separate.place() if separate and separate.given else node.key_place()
    if not augments:
        yield Finding(
            "the list of augments is empty",
            at,
            (),
            "AssertionError or ValueError",
            "remove it, or set the model's `train_cfg=None`",
        )
    elif separate and isinstance(separate.data, tuple):
        yield Finding(
            "`probs` is a tuple",
            at,
            (),
            "AttributeError: 'tuple' object has no attribute 'append'",
            "write a list",
            (SetValue(separate.key, list(separate.plain)),),
        )
    elif separate and separate.is_list and node.is_list and len(probabilities) != len(augments):
        message = f"`probs` has {plural(len(probabilities), 'entry')} for {plural(len(augments), 'augment')}"
        yield Finding(message, at, (node.key_place(),), "AssertionError", "give one probability for each augment")
    elif len(numbers) == len(probabilities) and (sum(numbers) > 1 or (sum(numbers) != 1 and exhaustive)):
        yield Finding(
            f"the probabilities of the augments sum to {sum(numbers):g}",
            at,
            tuple(
                entry.place(f"{entry.number}" + ("" if entry.written else ", by default"))
                for entry in probabilities
                if not separate
            ),
            outcome="AssertionError: The sum of augmentation probabilities should be at most 1",
            help="lower them so that they sum to 1",
        )


@rule(Severity.ERROR, crash=own_error(r"only one of size and size_divisor", "the preprocessor cannot tell how to pad"))
def preprocessor_size(run: Experiment) -> Verdicts:
    """`SegDataPreProcessor` needs exactly one of `size` and `size_divisor`.

    ## Why it matters

    The official base models set neither and leave it to their children. A child that adds `size_divisor` still
    inherits `size`. Either way the first training batch fails.
    """
    padding = run.batches.padding
    if run.train and padding and padding.divisor:
        size, divisor = padding.size, padding.divisor
        if not size.unknown and not divisor.unknown and size.given == divisor.given:
            yield Finding(
                f"the data preprocessor has {'both `size` and' if size.given else 'neither `size` nor'} `size_divisor`",
                divisor.place() if size.given else run.config.root.owner(size).place(),
                (size.place("also set"),) if size.given else (),
                outcome="AssertionError: only one of size and size_divisor should be valid",
                help="set one of them to None" if size.given else f"set `{size.path}` to the crop size",
            )


@rule(
    Severity.ERROR,
    crash=Signs({symptoms.BARE_ASSERTION: 1}, clue=r"transforms\.py:(_mixup|_mosaic|transform|__call__)"),
)
def mixing_without_wrapper(run: Experiment) -> Verdicts:
    """Mosaic, MixUp or CopyPaste is not in the pipeline of a `MultiImageMixDataset`.

    ## Why it matters

    These transforms need further samples, which only that wrapper's own pipeline provides. In a plain dataset, or in
    the wrapper's inner one, they fail with a bare AssertionError. `CachedMosaic` and `CachedMixUp` need no wrapper.
    """
    for source in (*(run.train.sources if run.train else ()), *run.stages.later_sources):
        steps = (step for outermost in source.pipeline.own_steps for step in outermost.with_inner())
        if step := next((step for step in steps if step.needs_wrapper), None):
            yield Finding(
                f"`{step.component.name}` needs the pipeline of a `{step.needs_wrapper}`",
                step.component.node.place("in a plain dataset's pipeline"),
                outcome=f"AssertionError: 'mix_results' is missing, {run.first_use(source)}",
                help="move it to the wrapper's own `pipeline`"
                if source.pipeline.outer_steps
                else "wrap the dataset, and move this and the later steps to the wrapper",
            )


@rule(
    Severity.ERROR,
    crash=own_error(r"persistent_workers option needs num_workers", "the loader has no workers"),
    at_start=True,
)
def persistent_workers_without_workers(run: Experiment) -> Verdicts:
    """A loader has no workers but asks for persistent ones.

    ## Why it matters

    torch refuses the combination. mmcls, mmseg 0.x and mmpretrain turn `persistent_workers` on by default, so setting
    the workers to 0 for debugging is enough.

    ## Fix safety

    Safe. It sets `persistent_workers=False`, or one worker where the release ignores that setting.
    """
    loaders = [
        split.loader for split in run.splits if split.loader.workers.integer == 0 and split.loader.persistent_workers.on
    ]
    if loaders:
        flags = list({loader.persistent_workers.key: loader.persistent_workers for loader in loaders}.values())
        settable = flags[0].name not in loaders[0].fixed
        yield Finding(
            "`persistent_workers` is on but there are no workers",
            loaders[0].workers.place("no workers"),
            tuple(flag.place("persistent workers" + ("" if flag.written else ", by default")) for flag in flags),
            outcome="ValueError: persistent_workers option needs num_workers > 0",
            help=f"set `{flags[0].path}=False`"
            if settable
            else f"set `{loaders[0].workers.path}` to 1 or more, as this release cannot switch it off",
            fix=tuple(SetValue(flag.key, False) if settable else SetValue(loaders[0].workers.key, 1) for flag in flags),
            fix_is_safe=True,
        )


@rule(
    Severity.ERROR,
    crash=own_error(r"stack expects each tensor to be equal size", "samples cannot be batched", clue=r"collate"),
)
def image_sizes_differ(run: Experiment) -> Verdicts:
    """Images of different sizes reach one batch of a classifier.

    ## Why it matters

    A classifier's loader stacks its images as they are. Without a resize or a crop to one size, the first mixed batch
    fails.
    """
    for split in run.splits:
        if not split.loader.stacks_images or (split.loader.batch_size.integer or 0) < 2:
            continue
        for source in split.sources:
            sizes = source.images.sizes if source.images else {}
            after = source.pipeline.sizes_after(sizes) if len(sizes) > 1 else None
            if after and len(after.sizes) > 1 and source.images:
                common, *_, rare = sizes
                yield Finding(
                    f"the {split.role.value} images have {len(after.sizes):,} different sizes after the pipeline",
                    source.pipeline.node.key_place("leaves them unequal"),
                    tuple(
                        Place("{}x{}".format(*size), Span(os.path.join(source.images.folder, sizes[size][0])))
                        for size in (common, rare)
                    ),
                    outcome="RuntimeError: stack expects each tensor to be equal size"
                    + ("" if split is run.train else f", {run.first_scoring}"),
                    help="add a resize or a crop to one size",
                )
