"""The sizes of images, against strides, windows and batches."""

from __future__ import annotations

import os
from typing import Iterator

from mmlint.datasets.facts import Size
from mmlint.experiment.inputs import Margin, SideLimits
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role, Source
from mmlint.experiment.splits import Split
from mmlint.findings import Finding, Place, SetValue, Severity, Skipped, Span
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import BARE_ASSERTION, Signs, Symptom, own_error

_IN_WINDOW = Symptom(r"\AAssertionError\Z", BARE_ASSERTION.meaning, within=r"slide_inference")


def _shown(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def _fed(source: Source, margin: Margin | None) -> list[Size] | None:
    """The sizes that reach the model."""
    pipeline = source.pipeline
    after = pipeline.sizes_after(None) or pipeline.sizes_after(source.images.sizes if source.images else None)
    return sorted(map(margin.added_to, after.sizes)) if after and after.sizes and margin else None


def _used(run: Experiment) -> list[Split]:
    return [split for split in run.splits if split.role is Role.TRAIN or run.is_scored]


@rule(
    Severity.ERROR,
    crash=own_error(
        r"should be divisible by the whole downsample rate|is smaller than the window size",
        "an image has a size that the backbone cannot take",
    ),
)
def input_size_mismatch(run: Experiment) -> Verdicts:
    """Images reach the backbone at a size that it refuses.

    ## Why it matters

    `UNet` needs sides that its whole downsampling rate divides. Training crops usually fit; a validation that keeps the
    aspect ratio, or slides a window, often does not. The Swin Transformer of mmcls and mmpretrain needs its last
    feature map to be as large as its window.
    """
    limits, window = run.inputs.limits, run.inputs.window
    for split in _used(run) if limits else ():
        scored = split.role is not Role.TRAIN
        for source in split.sources:
            sizes = _fed(source, run.inputs.scored_margin if scored else run.inputs.train_margin)
            if sizes and scored and window:
                sizes = [(min(width, window.size[0]), min(height, window.size[1])) for width, height in sizes]
            if limits and sizes is None:
                yield Skipped(f"the {split.role.value} sizes against `{limits.backbone.name}`", "they are not known")
            elif limits and (found := _unfit(run, source, limits, sizes or [])):
                yield found
                return


def _unfit(run: Experiment, source: Source, limits: SideLimits, sizes: list[Size]) -> Finding | None:
    size = next((size for size in sizes if any(side % limits.divisor or side < limits.least for side in size)), None)
    if size is None:
        return None
    window = run.inputs.window if source.role is not Role.TRAIN else None
    by_window = window and any(side == piece and side % limits.divisor for side, piece in zip(size, window.size))
    need = f"sides that are multiples of {limits.divisor}" if limits.divisor > 1 else f"sides of {limits.least} or more"
    return Finding(
        f"`{limits.backbone.name}` needs {need} but gets {source.role.value} images of {_shown(size)}",
        window.size_setting.place()
        if window and by_window
        else source.pipeline.node.key_place(f"gives {_shown(size)}"),
        (limits.setting.place(f"needs {need}"),),
        f"{limits.crash}, {run.first_use(source)}",
        limits.cure or f"resize or pad to a multiple of {limits.divisor}",
    )


@rule(Severity.ERROR, crash=Signs({_IN_WINDOW: 1}))
def window_leaves_gaps(run: Experiment) -> Verdicts:
    """The sliding window moves further than it is wide.

    ## Why it matters

    `mode='slide'` asserts that every pixel gets a prediction. A stride above the window fails on the first image that
    needs a second step of that length. If the sizes of the images are not known, this is a warning.

    ## Fix safety

    Unsafe: it lowers the stride to the window, and the window may be what is wrong.
    """
    window = run.inputs.window
    if window is None or run.val is None or not run.is_scored:
        return
    wide = [(axis, piece) for axis, (piece, step) in enumerate(zip(window.size, window.stride)) if step > piece]
    fed = [_fed(source, run.inputs.scored_margin) for source in run.val.sources] if wide else []
    # The last window is moved back to the edge, so two always cover twice their size.
    gapped = any(size[axis] > 2 * piece for sizes in fed for size in sizes or () for axis, piece in wide)
    if gapped or None in fed:
        yield Finding(
            f"the stride of {_shown(window.stride)} is above the window of {_shown(window.size)}",
            window.stride_setting.place(),
            (window.size_setting.place("the window"),),
            f"AssertionError, {run.first_scoring}" + ("" if gapped else ", if an image is over twice the window"),
            "make the stride at most the window; two thirds of it is usual",
            (SetValue(window.stride_setting.key, tuple(map(min, window.size, window.stride))[::-1]),),
            severity=Severity.ERROR if gapped else Severity.WARNING,
        )


def _mixed_batch(run: Experiment, source: Source, batch: int) -> Iterator[list[tuple[str, Size]]]:
    images, files = source.images, source.image_files()
    if images is None or files is None:
        return
    after: dict[Size, Size] = {}
    for size in images.sizes:
        known = source.pipeline.sizes_after([size])
        if run.inputs.equal_on_disk or (known and len(known.sizes) == 1):
            after[size] = size if run.inputs.equal_on_disk or not known else min(known.sizes)
    if len(set(after.values())) < 2:
        return
    size_of = images.size_by_name()
    batches: dict[int, dict[Size, str]] = {}
    for index, name in enumerate(files[1]):
        if (size_after := after.get(size_of.get(name, (0, 0)))) is not None:
            batches.setdefault(index // batch, {}).setdefault(size_after, name)
    yield from ([(name, size) for size, name in found.items()] for found in batches.values() if len(found) > 1)


@rule(
    Severity.ERROR,
    crash=own_error(r"The image size in a batch should be the same", "a segmentor cannot stack its images"),
)
def mixed_sizes_in_scored_batch(run: Experiment) -> Verdicts:
    """Images of different sizes meet in one validation or test batch of a segmentor.

    ## Why it matters

    A segmentor pads its training batches, but not those that it scores. A resize that keeps the aspect ratio leaves
    wide and tall images unequal. mmseg 0.x even needs the original images of a batch to have one size.

    ## Fix safety

    Safe. It sets the batch size to 1, which changes no score.
    """
    split, crash = run.val, run.inputs.equal_in_batch
    batch = split.loader.batch_size if split else None
    if not (split and batch and crash and run.is_scored) or (batch.integer or 0) < 2:
        return
    for source in split.sources[:1]:
        if source.images and (mixed := next(_mixed_batch(run, source, batch.data), None)):
            yield Finding(
                f"a {split.role.value} batch of {batch.data} holds images of "
                + " and ".join(_shown(size) for _, size in mixed[:2]),
                batch.place(),
                tuple(Place(_shown(size), Span(os.path.join(source.images.folder, name))) for name, size in mixed[:2]),
                f"{crash}, {run.first_scoring}",
                "set the batch size to 1",
                (SetValue(batch.key, 1),),
                fix_is_safe=True,
            )
