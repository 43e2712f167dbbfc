"""Settings that decide how masks are found and read."""

from __future__ import annotations

import itertools
import os
from typing import Sequence

from mmlint.datasets.classification.facts import ClassFolders
from mmlint.experiment.pipeline import Does
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role
from mmlint.experiment.sources.classification import FolderSource
from mmlint.experiment.sources.segmentation import IGNORED, MaskFiles, MaskSource
from mmlint.findings import Finding, Place, Severity, Skipped, Span
from mmlint.rules import symptoms
from mmlint.rules.data.folders import scanned_folders
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.wording import brief, plural, quoted

_BACKGROUND = frozenset("background bg _background_ __background__ 背景".split())


@rule(
    Severity.WARNING,
    causes=("mask-value-out-of-range", "reduce-zero-label-drops-class"),
    crash=Signs(
        {
            Symptom(r"Initialize dataset with `reduce_zero_label`", "labels are shifted in one place"): 1,
            symptoms.LOSS_TARGET: 7,
        },
        packages=symptoms.WITH_MASKS,
    ),
)
def reduce_zero_label_mismatch(run: Experiment) -> Verdicts:
    """`reduce_zero_label` is on in one place and off in another.

    ## Why it matters

    mmseg 1.x asserts that `LoadAnnotations`, if it has the flag, agrees with its dataset. In 0.x the transform's flag
    acts on training alone and the dataset's on evaluation alone, so one of the two sees labels that are off by one.
    """
    sources = list(run.sources(MaskSource))
    for source in sources:
        loader = source.loads_masks
        if (
            loader is not None
            and (own := loader.node["reduce_zero_label"]).given
            and own.key != source.reduces_zero.key
            and not source.reduces_zero.unknown
            and own.on != source.reduces_zero.on
        ):
            yield Finding(
                f"`reduce_zero_label` is {own.on} on `{loader.name}` but {source.reduces_zero.on} on its dataset",
                own.place(str(own.on)),
                (source.reduces_zero.place(str(source.reduces_zero.on)),),
                outcome="AssertionError: Initialize dataset with `reduce_zero_label`, at the first sample",
                help="set it on the dataset, and remove it from the transform",
                explains=tuple(other.mask_folder.node.key for other in sources),
                severity=Severity.ERROR,
            )
            return
    flags = {source.role: source.reduces_zero for source in reversed(sources) if not source.reduces_zero.unknown}
    if len(flags) == 2 and flags[Role.TRAIN].on != flags[Role.VAL].on:
        (on_role, on), (off_role, off) = sorted(flags.items(), key=lambda item: item[1].off)
        yield Finding(
            f"`reduce_zero_label` is on for the {on_role.value} labels but off for the {off_role.value} labels",
            off.place("off here"),
            (on.place("on here"),),
            outcome="training finishes, and is scored against labels that are off by one",
            help=f"give `{off.path}` and `{on.path}` the same value",
            explains=tuple(source.mask_folder.node.key for source in sources),
        )


@rule(Severity.WARNING, causes=("head-num-classes", "class-list-length-mismatch", "class-weight-with-ignored-pixels"))
def reduce_zero_label_drops_class(run: Experiment) -> Verdicts:
    """`reduce_zero_label` is on although 0 is one of the named classes.

    ## Why it matters

    The flag ignores the value 0 and moves all others down by one. It is for masks whose 0 means "unlabelled". If 0 is a
    class, every name shifts and the last class is never seen.
    """
    for source in run.train.sources if run.train else ():
        names = source.class_names
        if not isinstance(source, MaskSource) or not source.reduces_zero.on or not names or source.relabelled:
            continue
        values = set(source.masks.pixels()) - {IGNORED} if source.masks else None
        fits_unreduced = bool(values) and values == set(range(len(names)))
        if fits_unreduced or (names[0].lower() in _BACKGROUND and values and 0 in values and len(names) not in values):
            yield Finding(
                f"`reduce_zero_label` ignores the value 0, which is the class {brief(names[0])}",
                source.reduces_zero.place("on"),
                (
                    source.mask_folder.place(f"values 0 to {max(values or [0])}"),
                    *(source.names.places(plural(len(names), "class")) if source.names else ()),
                ),
                outcome=f"training finishes with every name shifted, and {brief(names[-1])} is never seen",
                help="set `reduce_zero_label=False`, or remove the first name and lower the count",
                explains=(source.mask_folder.node.key,),
            )
            return


@rule(Severity.WARNING, crash=Signs({symptoms.NO_SAMPLES: 6}))
def images_left_out(run: Experiment) -> Verdicts:
    """Some images are never used, because of their suffix or their place.

    ## Why it matters

    Datasets list only the suffixes that they are told, and mmseg minds the case. The others are dropped without a word.
    So are images that lie beside the class folders.
    """
    for source in run.sources(MaskSource):
        others = (
            {suffix: group for suffix, group in source.pairs.other_images.items() if group.with_mask}
            if source.pairs
            else {}
        )
        if others and source.pairs and source.pairs.images:
            files = [os.path.join(source.image_folder.path, name) for group in others.values() for name in group.names]
            count = sum(group.with_mask for group in others.values())
            yield Finding(
                f"{plural(count, f'{source.role.value} image')} with masks end in {quoted(others)}, "
                f"and only {brief(source.image_suffix.text)} is read",
                source.image_suffix.place(f"matches {plural(len(source.pairs.images), 'image')}"),
                tuple(Place("left out", Span(path)) for path in files[:3]),
                outcome="training finishes without them",
                help="give all images the same suffix",
                files=tuple(files),
            )
    for folders, scan in scanned_folders(run):
        yield from _left_out_of_folders(folders, scan)
    if any(source.bare for source in run.sources(MaskFiles)):
        yield from _without_masks(run)


def _without_masks(run: Experiment) -> Verdicts:
    from mmlint.experiment.sources.bare import BarePairs

    for pairs in run.sources(BarePairs):
        if pairs.mask_of is None:
            yield Skipped("images against their masks", "their names do not tell which belong together")
        elif lone := [os.path.join(pairs.image_folder.path, name) for name, mask in pairs.mask_of.items() if not mask]:
            yield Finding(
                f"there is no mask for {len(lone):,} of the {plural(len(pairs.mask_of), 'image')}",
                Place("has no mask", Span(lone[0])),
                (*(Place("nor this", Span(path)) for path in lone[1:3]), pairs.mask_folder.place("the masks")),
                outcome="FileNotFoundError in a loader that lists the images; one that lists the masks leaves them out",
                help="add the masks, or move the images away",
                files=tuple(lone),
            )


def _left_out_of_folders(source: FolderSource, scan: ClassFolders) -> Verdicts:
    def left_out(count: int, why: str, at: Place, help: str, files: Sequence[str] = ()) -> Finding:
        return Finding(
            f"{plural(count, source.its('image'))} {why}",
            at,
            (source.folder.node.place("read from here"),),
            outcome="training finishes without them",
            help=help,
            files=files,
            severity=Severity.WARNING if source.bare or count > 0.1 * len(scan.images) else Severity.NOTE,
        )

    if partly := [folder for folder in scan.classes if folder.skipped and folder.images]:
        suffixes = sorted({suffix for folder in partly for suffix in folder.skipped})
        count = sum(sum(folder.skipped.values()) for folder in partly)
        help = "convert them" if source.bare else "convert them, or add the suffix to the dataset's `extensions`"
        why = f"{'ends' if count == 1 else 'end'} in {quoted(suffixes)}, which the dataset skips"
        yield left_out(count, why, source.place_of(partly[0]), help)
    if paths := tuple(os.path.join(scan.root, name) for name in scan.loose_images):
        why = f"{'lies' if len(paths) == 1 else 'lie'} beside the class folders, where the dataset does not look"
        yield left_out(len(paths), why, Place("", Span(paths[0])), "move each into its class's folder", paths)


@rule(Severity.WARNING, crash=Signs({symptoms.MASK_SHAPE: 2}))
def mask_size_mismatch(run: Experiment) -> Verdicts:
    """An image and its mask differ in size.

    ## Why it matters

    In training this is harmless if a resize comes first; otherwise the two are cropped out of line. Validation
    compares the prediction, at the image's size, with the mask as it is on disk, and fails.
    """
    for source in run.sources(MaskFiles):
        mismatches = () if source.relabelled else source.size_mismatches
        if not mismatches or (source.role is Role.TRAIN and source.pipeline.resizes_first):
            continue
        first, in_val = mismatches[0], source.role is not Role.TRAIN and not source.bare
        yield Finding(
            "a {} is {}x{} but its image is {}x{}".format(source.its("mask"), *first.mask_size, *first.image_size)
            + (f", like {len(mismatches) - 1:,} more" if mismatches[1:] else ""),
            source.file_place(first.mask),
            (Place("its image", Span(first.image)), source.mask_folder.node.place("masks are read from here")),
            outcome=f"IndexError: the shape of the mask does not match, {run.first_scoring}"
            if in_val
            else "image and mask are cropped out of line, or fail to be stacked",
            help="resize the mask to its image, with nearest-neighbour sampling",
            files=tuple(mismatch.mask for mismatch in mismatches),
            severity=Severity.ERROR if in_val else Severity.WARNING,
        )


@rule(Severity.ERROR, crash=Signs({symptoms.MASK_SHAPE: 1}))
def masks_resized_before_validation(run: Experiment) -> Verdicts:
    """The validation pipeline loads masks before it resizes.

    ## Why it matters

    Predictions are scaled back to the size of the original image, so the mask has to keep that size. `LoadAnnotations`
    belongs after `Resize`. If the images' sizes are not known, this is a warning.
    """
    for source in run.val.sources if run.val else ():
        if not isinstance(source, MaskSource) or source.loads_masks is None or source.pipeline.doubt:
            continue
        later = itertools.dropwhile(lambda step: step.does is not Does.LOAD_LABELS, source.pipeline.steps)
        resize = next((step.component for step in later if step.does is Does.RESIZE), None)
        sizes = source.images.sizes if source.images else None
        after = source.pipeline.sizes_after(sizes) if sizes else None
        if resize and not (after and after.changed_by is None):
            yield Finding(
                f"the {source.role.value} masks are resized with their images",
                source.loads_masks.node.place("masks are loaded here"),
                (resize.node.place("and resized here"),),
                outcome=f"IndexError: the shape of the mask does not match, {run.first_scoring}"
                + ("" if after else ", if an image changes size"),
                help=f"move `{source.loads_masks.name}` after `{resize.name}`",
                severity=Severity.ERROR if after else Severity.WARNING,
            )
