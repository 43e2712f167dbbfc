"""What segmentation masks hold."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from mmlint.datasets.masks.facts import Mask, Masks
from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role
from mmlint.experiment.sources.segmentation import IGNORED, MaskFiles, MaskSource
from mmlint.findings import Finding, Place, Severity
from mmlint.records import NamedTuple
from mmlint.rules import symptoms
from mmlint.rules.data.ranges import advice_without_config, allowed, ending
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.wording import listing, plural

_TOO_MANY_CHANNELS = "RuntimeError: only batches of spatial targets supported, or an IndexError in the metric"
_COUNTING = ("head-num-classes", "class-list-length-mismatch", "class-without-samples")


class _ValuesOutOfRange(NamedTuple):
    source: MaskFiles
    masks: Masks
    head: Head
    values: list[int]
    files: list[Mask]


def read_masks(run: Experiment) -> Iterator[tuple[MaskFiles, Masks]]:
    return ((source, source.masks) for source in run.sources(MaskFiles) if source.masks and not source.relabelled)


def _like(files: Sequence[Mask], masks: Masks) -> str:
    return f" ({len(files):,} of the {plural(masks.total, 'mask')})" if len(files) > 1 else ""


def _examples(source: MaskFiles, files: Sequence[Mask]) -> tuple[Place, ...]:
    return (
        *(source.file_place(mask.path, "and this") for mask in files[1:3]),
        source.mask_folder.node.place("masks are read from here"),
    )


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            symptoms.ILLEGAL_ACCESS: 1,
            symptoms.TENSOR_INDEX: 1,
            symptoms.IGNORED_INDEX: 2,
            symptoms.SCATTER_INDEX: 2,
            symptoms.NAN_LOSS: 3,
            symptoms.DEVICE_ASSERT: 4,
            symptoms.LOSS_TARGET: 5,
        },
        clue=r"ohem|mmseg/|decode_head",
        packages=symptoms.WITH_MASKS,
    ),
)
def mask_value_out_of_range(run: Experiment) -> Verdicts:
    """A mask holds a value that is neither a class nor the ignored value.

    ## Why it matters

    One stray pixel in thousands of masks is the device-side assert, hours into the run. Values are judged as each head
    gets them: after the cast to 8 bits, `reduce_zero_label` and any subset of classes, and with that head's own
    `ignore_index`. Dice-like losses and validation survive such values and score them wrongly, which is a warning.
    """
    for space in run.spaces:
        found = [excess for source, masks in read_masks(run) if (excess := _values_out_of_range(space, source, masks))]
        in_train = [excess for excess in found if excess.source.role is Role.TRAIN]
        # The same fault in validation is told together with the training's.
        also = [excess.source for excess in found if in_train and excess.source.role is not Role.TRAIN]
        yield from (_out_of_range(space, excess, also) for excess in in_train or found)


def _values_out_of_range(space: LabelSpace, source: MaskFiles, masks: Masks) -> _ValuesOutOfRange | None:
    values = list(masks.pixels()) if space.train else []
    if source.role is not Role.TRAIN:
        ignored = {IGNORED, *(head.ignore_index.integer for head in space.heads if head.ignore_index)}
        values = [value for value in values if source.label_of(value) not in ignored]
    # A head that crashes is the one to name.
    for head in sorted(space.heads, key=lambda head: head.spare_labels is None):
        if rejected := [value for value in values if space.rejects(head, source.label_of(value))]:
            files = [mask for mask in masks.files if not mask.values.keys().isdisjoint(rejected)]
            return _ValuesOutOfRange(source, masks, head, rejected, files)
    return None


def _out_of_range(space: LabelSpace, excess: _ValuesOutOfRange, also: list[MaskFiles]) -> Finding:
    source, masks, head, values, files = excess
    value = next(value for value in values if value in files[0].values)
    label, limit = source.label_of(value), max(head.classes, space.settled or 0)
    where = f"{plural(files[0].values[value], 'pixel')} of value {value}"
    if position := source.first_position(files[0], value):
        where += ", the first at x={}, y={}".format(*position)
    related = [
        *_examples(source, files),
        *(other.mask_folder.place("the val masks too") for other in also[:1]),
        head.place(),
    ]
    if source.bare:
        is_binary = set(masks.pixels()) == {0, IGNORED}
        help = "store the foreground as 1, not 255" if is_binary else advice_without_config(source, head, values)
    elif head.ignore_index and (label == IGNORED or any(other.ignores(label) for other in space.heads)):
        related.append(head.ignore_index.place(f"ignores only {head.ignore_index.data}"))
        help = f"set `ignore_index={label}` on `{head.component.node.path}`; each head has its own"
    else:
        help = _repair(excess, limit)
    crashes = source.role is Role.TRAIN and head.crashes_on(label)
    outcome, severity = ending(
        head, label, crashes=crashes, otherwise="training finishes, and these pixels are scored wrongly"
    )
    return Finding(
        f"a {source.its('mask')} has the value {listing(values)} but {allowed(limit, _lowest(source))}"
        + _like(files, masks),
        source.file_place(files[0].path, where),
        (*related, *(space.dataset.places if space.dataset else ())),
        outcome=outcome,
        help=help,
        files=tuple(mask.path for mask in files),
        values=tuple(values),
        severity=severity,
    )


def _lowest(source: MaskFiles) -> int:
    """The value of the first class."""
    return int(isinstance(source, MaskSource) and source.reduces_zero.on)


def _repair(excess: _ValuesOutOfRange, limit: int) -> str:
    source, masks, head, values, files = excess
    if files[0].raw_values:
        changed = listing(raw for raw in files[0].raw_values if not 0 <= raw < 256)
        return f"masks are cast to 8 bits, which changes {changed}; store the indices 0 to {limit - 1}"
    one_too_high = values == [limit + _lowest(source)]
    if one_too_high and 0 not in masks.pixels() and not _lowest(source):
        return "labels count from 0; for masks that count from 1 set `reduce_zero_label=True`"
    if one_too_high and len(files) > masks.total // 2:
        return "a class is missing from the count and the names; background counts as a class"
    ignored = head.ignore_index.data if head.ignore_index else IGNORED
    return f"repaint these pixels with a class, or with {ignored} to ignore them"


@rule(Severity.WARNING, causes=("class-weight-with-ignored-pixels", *_COUNTING))
def foreground_is_ignored(run: Experiment) -> Verdicts:
    """Masks hold only 0 and 255, so the foreground is ignored.

    ## Why it matters

    255 is the ignored value. The model sees nothing but background, scores 100 on it, and the foreground's score is
    nan. Nothing fails, with softmax or with sigmoid.
    """
    for source, masks in read_masks(run):
        ignored = bool(run.heads) and all(head.ignores(IGNORED) for head in run.heads)
        undecided = source.bare and not any(head.crashes_on(IGNORED) for head in run.heads)
        if (ignored or undecided) and set(masks.pixels()) == {0, IGNORED}:
            # A small validation set may happen to show one class only.
            if source.role is not Role.TRAIN and len(source.class_names or "") > 2:
                continue
            files = [mask for mask in masks.files if IGNORED in mask.values]
            yield Finding(
                f"the {source.its('masks')} hold only 0 and 255" + (", and 255 is ignored" if ignored else ""),
                source.file_place(files[0].path, f"{plural(files[0].values[IGNORED], 'pixel')} of value 255"),
                _examples(source, files),
                outcome="training finishes, and the foreground is never learnt or scored"
                if ignored
                else "unless the loader divides by 255, the foreground is either ignored or out of range",
                help="store the foreground as 1",
                files=tuple(mask.path for mask in files),
                values=(IGNORED,),
                explains=(source.mask_folder.node.key,),
            )
            return


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            Symptom(r"only batches of spatial targets supported", "the masks have one dimension too many"): 1,
            symptoms.ILLEGAL_ACCESS: 3,
            symptoms.MASK_SHAPE: 3,
        }
    ),
)
def multi_channel_mask(run: Experiment) -> Verdicts:
    """A mask has colour channels.

    ## Why it matters

    A mask holds one class index for each pixel. Three channels fail even when they are equal, in the loss for training
    masks and in the metric for validation masks. A palette PNG looks coloured but holds indices, and is fine,
    unless `imdecode_backend='cv2'` turns the indices into their colours.
    """
    for pairs in run.sources(MaskSource):
        coloured = pairs.masks_as_images.by_channels.items() if pairs.masks_as_images else ()
        for channels, names in [entry for entry in coloured if entry[0] > 1][:1]:
            paths = [os.path.join(pairs.mask_folder.path, name) for name in names]
            yield Finding(
                f"a {pairs.its('mask')} loads with {channels} channels"
                + (f", like {len(paths) - 1:,} more" if len(paths) > 1 else ""),
                pairs.file_place(paths[0]),
                (pairs.loads_masks["imdecode_backend"].place("loaded by this decoder"),) if pairs.loads_masks else (),
                outcome=_TOO_MANY_CHANNELS,
                help="save the class indices as a grey PNG; a palette PNG needs `imdecode_backend='pillow'`",
                files=paths,
            )
    for source, masks in read_masks(run):
        if files := [mask for mask in masks.files if mask.channels > 1]:
            yield Finding(
                f"a {source.its('mask')} has {files[0].channels} channels{_like(files, masks)}",
                source.file_place(files[0].path, f"mode {files[0].mode}"),
                _examples(source, files),
                outcome=_TOO_MANY_CHANNELS,
                help="save it with one channel"
                if files[0].grey
                else "turn each colour into its class index, in a grey or palette PNG",
                files=tuple(mask.path for mask in files),
            )


@rule(
    Severity.WARNING,
    causes=("mask-value-out-of-range", *_COUNTING),
    crash=Signs({symptoms.LOSS_TARGET: 6}, packages=symptoms.WITH_MASKS),
)
def lossy_mask(run: Experiment) -> Verdicts:
    """Masks are stored in a way that changes their values: as JPEG, or with values beyond 8 bits.

    ## Why it matters

    JPEG compression invents values beside every edge. Masks are cast to 8 bits on loading, so 256 silently becomes 0
    and 1000 becomes 232. Where a changed value is no class, the run fails.
    """
    for source, masks in read_masks(run):
        jpegs = [mask for mask in masks.files if mask.is_jpeg and mask.channels == 1]
        # -1 becomes 255, which is what its author meant.
        wrapped = [
            mask for mask in masks.files if any(not -1 <= raw < 256 or raw != int(raw) for raw in mask.raw_values or ())
        ]
        if files := jpegs or wrapped:
            changed = listing(raw for raw in files[0].raw_values or () if raw not in range(256))
            yield Finding(
                f"a {source.its('mask')} "
                + ("is a JPEG" if jpegs else f"holds {changed}, which 8 bits cannot")
                + _like(files, masks),
                source.file_place(files[0].path),
                _examples(source, files),
                outcome="pixels silently get other labels",
                help="export the masks again as 8-bit PNG, with class indices from 0",
                files=tuple(mask.path for mask in files),
                explains=tuple(other.mask_folder.node.key for other, _ in read_masks(run)),
            )
            return
