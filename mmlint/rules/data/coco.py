"""COCO annotation files."""

from __future__ import annotations

import itertools
from collections import Counter
from os.path import basename
from typing import Hashable, Iterator

from mmlint.config import Node
from mmlint.datasets.coco.facts import BoxFault, Coco, CocoFault
from mmlint.datasets.facts import Example, Problem, Tally
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import DataPath, Role, Source
from mmlint.experiment.sources.detection import CocoSource, VocSource
from mmlint.findings import Finding, SetValue, Severity
from mmlint.records import replace
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import brief, plural, quoted

_MISSING_FIELDS = (CocoFault.IMAGE_FIELD, CocoFault.CATEGORY_FIELD, CocoFault.ANNOTATION_FIELD)
_REPEATS = (CocoFault.DUPLICATE_IMAGE_ID, CocoFault.DUPLICATE_CATEGORY_ID, CocoFault.DUPLICATE_ANNOTATION_ID)
_FILE_CRASHES = {
    **dict.fromkeys(_MISSING_FIELDS, "KeyError"),
    CocoFault.IMAGE_SIZE_TYPE: "TypeError",
    CocoFault.DUPLICATE_ANNOTATION_ID: "AssertionError: Annotation ids are not unique",
}
_BOX_CRASHES = (BoxFault.NO_BBOX, BoxFault.BAD_BBOX, BoxFault.NO_AREA)
_LATE_CRASHES = {BoxFault.NO_ISCROWD: "KeyError", BoxFault.BAD_ISCROWD: "TypeError or ValueError"}
_LOST = {
    BoxFault.QUOTED_ISCROWD: "write `iscrowd` as 0 or 1, without quotes",
    BoxFault.IMAGE_ID_TYPE: "write `image_id` as the images' `id` is written",
    BoxFault.UNKNOWN_IMAGE: "add the images, or remove the annotations",
    BoxFault.NORMALISED: "write `bbox` as [x, y, width, height] in pixels",
    BoxFault.OUTSIDE: "write `bbox` as [x, y, width, height], and check the image's `width` and `height`",
    BoxFault.ZERO_AREA: "set `area` to the size of the box or mask",
    BoxFault.THIN: "write `bbox` as [x, y, width, height] in pixels",
}
_BLEMISHES = (BoxFault.OUTSIDE, BoxFault.ZERO_AREA, BoxFault.THIN, BoxFault.NORMALISED)


def read_coco(run: Experiment) -> Iterator[tuple[CocoSource, Coco]]:
    return ((source, source.coco) for source in run.sources(CocoSource) if source.coco)


def _in_file(
    run: Experiment, source: CocoSource, tally: Tally, what: str, outcome: str, help: str | None, severity: Severity
) -> Finding:
    times = f" ({tally.total:,} times)" if tally.total > 1 else ""
    return Finding(
        f"in `{run.show(source.file.path)}`, {what}{times}",
        source.file.place("; ".join(example.text for example in tally.examples[:3])),
        (source.file.node.place("named here"),),
        outcome,
        help,
        explains=(source.file.node.key,),
        severity=severity,
    )


@rule(
    Severity.ERROR,
    causes=("empty-dataset", "class-not-in-annotations", "evaluator-file-mismatch"),
    crash=Signs(
        {
            Symptom(r"Annotation ids in .{0,400}are not unique", "the annotations cannot be indexed"): 1,
            Symptom(
                r"int\(\) argument must be a string|KeyError: '(?:iscrowd|area)'",
                "an annotation lacks a number",
                within="coco",
            ): 1,
        }
    ),
)
def invalid_coco_file(run: Experiment) -> Verdicts:
    """A COCO file repeats an id or lacks a field that mmdet reads.

    ## Why it matters

    Annotation ids must be unique, which merged files often are not. Training needs `bbox` and `area`; the evaluation
    also needs `iscrowd`, as a number and not null. Of two images with one id the earlier is silently lost, which is a
    warning.
    """
    for source, coco in read_coco(run):
        for name in coco.missing_lists:
            if name != "annotations" or source.role is Role.TRAIN:
                what, outcome = f"the list `{name}` is missing", "the dataset cannot be built, or is empty"
                yield _in_file(run, source, Tally(1, ()), what, outcome, None, Severity.ERROR)
        for fault, tally in coco.faults.items():
            harmless = fault is CocoFault.IMAGE_SIZE_TYPE and not source.parses_boxes
            crash = None if harmless else _FILE_CRASHES.get(fault)
            outcome, severity = crash or "training finishes, and the earlier entry is lost", Severity.WARNING
            if crash:
                outcome, severity = (crash, Severity.ERROR) if fault in _MISSING_FIELDS else _in_mmdet(source, crash)
            help = "number the entries anew" if fault in _REPEATS else None
            yield _in_file(run, source, tally, fault.value, outcome, help, severity)
        yield from _invalid_boxes(run, source, coco)


def _invalid_boxes(run: Experiment, source: CocoSource, coco: Coco) -> Verdicts:
    faults = [*_BOX_CRASHES, *_LATE_CRASHES] if source.evaluated else _BOX_CRASHES if source.parses_boxes else ()
    for fault in faults:
        late = fault in _LATE_CRASHES
        # The evaluation looks only at the categories of the classes.
        categories = source.category_ids if late else None
        if found := coco.tally(fault, categories, source.kept_images if source.filters_before_parsing else None):
            crash = f"{_LATE_CRASHES[fault]}, at the first evaluation" if late else "KeyError or ValueError"
            outcome, severity = _in_mmdet(source, crash)
            help = "give every annotation " + ("an `iscrowd` of 0 or 1" if late else "`bbox`, `area` and `iscrowd`")
            yield _in_file(run, source, found, fault.value, outcome, help, severity)


def _in_mmdet(source: CocoSource, crash: str) -> tuple[str, Severity]:
    """The outcome and the severity of a fault that the user's own loader may survive."""
    return (f"in a loader such as mmdet's, {crash}", Severity.WARNING) if source.bare else (crash, Severity.ERROR)


@rule(Severity.WARNING, causes=("empty-dataset",))
def dropped_annotations(run: Experiment) -> Verdicts:
    """mmdet silently drops annotations of a COCO file.

    ## Why it matters

    An annotation is lost if its `image_id` or `category_id` matches nothing ("3" is not 3), or if its box is outside
    the image or under a pixel wide, as normalised boxes are. The objects are then learnt as background. Degenerate
    boxes below one in a hundred, which public datasets have too, are a note.
    """
    for source, coco in read_coco(run):
        outcome = "training finishes without them" if source.role is Role.TRAIN else "they are left out of the scores"
        if source.bare:
            outcome = "they are not counted here, and loaders drop them or learn nonsense from them"
        declares = CocoFault.CATEGORY_FIELD not in coco.faults and "categories" not in coco.missing_lists
        if declares and (undeclared := coco.undeclared_categories()):
            first, twin = next(iter(undeclared.items()))
            total = sum(coco.uses[key].annotations for key in undeclared)
            tally = Tally(total, (Example(0, f"annotations[{coco.uses[first].first}]"),))
            ids = quoted(category.id for category in coco.categories)
            help = f"write it as {brief(twin.id)}, like the category" if twin else f"the categories have the ids {ids}"
            what = f"`category_id` {quoted(undeclared)} matches no category"
            yield _in_file(run, source, tally, what, outcome, help, Severity.WARNING)
        for fault, help in _LOST.items():
            if (source.role is Role.TRAIN or fault is not BoxFault.THIN) and (
                found := coco.tally(fault, source.category_ids)
            ):
                rare = fault in _BLEMISHES and found.total < coco.annotations / 100
                yield _in_file(
                    run, source, found, fault.value, outcome, help, Severity.NOTE if rare else Severity.WARNING
                )


@rule(Severity.ERROR, crash=Signs({symptoms.NO_INSTANCE_MASKS: 2}))
def missing_segmentation(run: Experiment) -> Verdicts:
    """Instance masks are loaded, but annotations have no usable `segmentation`.

    ## Why it matters

    Box-only exports write `"segmentation": []`. With `with_mask=True` one such annotation fails the run. mmdet 3.x
    drops polygons of fewer than three points and ignores an object that has no other, which is a warning.
    """
    segm = next((metric for metric in run.scoring.metrics if metric.text == "segm"), None)
    for source, coco in read_coco(run):
        if source.category_ids is None:
            continue
        if source.mask_loader is None:
            yield from _unscorable(run, source, segm) if segm and source.evaluated else ()
            continue
        ignored = [BoxFault.RLE] if source.mask_loader["poly2mask"].off else []
        for fault in (*source.mask_crashes, BoxFault.NO_VALID_POLYGON, *ignored):
            if found := coco.tally(fault, source.category_ids, source.kept_images):
                crash = source.mask_crashes.get(fault)
                outcome = crash or "training finishes without these objects' masks"
                help = "export the data with polygons, or train a model without a mask head"
                finding = _in_file(
                    run, source, found, fault.value, outcome, help, Severity.ERROR if crash else Severity.WARNING
                )
                yield replace(
                    finding, related=(*finding.related, source.mask_loader["with_mask"].place("masks are loaded"))
                )
                break


def _unscorable(run: Experiment, source: CocoSource, segm: Node) -> Verdicts:
    coco = run.context.scanner.coco(source.file.path, segmentations=True) if run.context.scanner else None
    for fault in (BoxFault.NO_SEGMENTATION, BoxFault.EMPTY_SEGMENTATION):
        if isinstance(coco, Coco) and (found := coco.tally(fault, source.category_ids)):
            outcome, help = "IndexError or KeyError, at the first evaluation", "export the data with polygons"
            finding = _in_file(run, source, found, fault.value, outcome, help, Severity.ERROR)
            yield replace(finding, related=(*finding.related, segm.place("masks are scored")))


@rule(
    Severity.WARNING,
    causes=(
        "head-num-classes",
        "class-order-mismatch",
        "class-list-length-mismatch",
        "class-without-samples",
        "splits-number-classes-differently",
    ),
)
def duplicate_category(run: Experiment) -> Verdicts:
    """Two categories of a COCO file have the name of one class.

    ## Why it matters

    Both get a label, so later labels shift. Some exports add a parent category named like the only class: every box
    then gets label 1, which a one-class head takes for background.
    """
    for source, coco in read_coco(run):
        names = Counter(category.name for category in coco.categories if category.id in (source.category_ids or ()))
        if repeated := [name for name, count in names.items() if count > 1]:
            top = max(source.labels() or [0]) if source.role is Role.TRAIN else 0
            crash = next((head.crash.format(label=top) for head in run.heads if head.crashes_on(top)), None)
            outcome = crash or "training finishes, with boxes that get the next class's label or the background's"
            if source.bare:
                crash, outcome = None, "each gets a label of its own, so the labels after them move up"
            yield Finding(
                f"`{run.show(source.file.path)}` has {names[repeated[0]]} categories named {quoted(repeated)}",
                source.file.place(f"{plural(sum(names.values()), 'label')} for {plural(len(names), 'class')}"),
                source.names.places("classes named here") if source.names else (),
                outcome=outcome,
                help="remove or rename the category that has no annotations",
                explains=(source.file.node.key,),
                severity=Severity.ERROR if crash else Severity.WARNING,
            )
            return


@rule(
    Severity.ERROR,
    crash=own_error(
        r"Results do not correspond to current coco set", "predictions name images that the evaluator does not know"
    ),
)
def evaluator_file_mismatch(run: Experiment) -> Verdicts:
    """The COCO evaluator reads other annotations than the validation dataset.

    ## Why it matters

    `val_evaluator.ann_file` is independent of the dataset. With other image ids the first validation fails. With the
    same ids it finishes with a meaningless mAP, which is a warning. Every metric of a list sees every image, so a
    concatenated set needs `MultiDatasetsEvaluator` to give each file its own part.

    ## Fix safety

    Unsafe. It points the evaluator at the dataset's file, but the dataset may be the one that is wrong.
    """
    for _, file, sources in run.scoring.evaluations:
        theirs = run.context.scanner.coco(file.path) if run.context.scanner else None
        if theirs is not None and not isinstance(theirs, Problem):
            found = (_other_images(run, file, theirs, source, alone=len(sources) == 1) for source in sources)
            yield from itertools.islice(filter(None, found), 1)


def _images_of(source: Source) -> list[tuple[Hashable, str | None]]:
    """Their ids, each with its file's name where the dataset states one."""
    if isinstance(source, CocoSource) and source.coco:
        return list(zip(source.coco.image_ids, source.coco.file_names))
    return [(key, None) for key in source.voc.ids.lines] if isinstance(source, VocSource) and source.voc else []


def _other_images(run: Experiment, file: DataPath, theirs: Coco, source: Source, *, alone: bool) -> Finding | None:
    own = source.index()
    if own is None or own.path == file.path or source.is_subset:
        return None
    names, pairs = dict(zip(theirs.image_ids, theirs.file_names)), _images_of(source)
    foreign = any(key not in names for key, _ in pairs)
    is_train = any(other.role is Role.TRAIN and other.file.path == file.path for other, _ in read_coco(run))
    if not (foreign or is_train or any(name and basename(names[key]) != basename(name) for key, name in pairs)):
        return None
    curable = alone and isinstance(source, CocoSource)
    return Finding(
        f"the evaluator reads `{run.show(file.path)}` but {source.title} reads `{run.show(own.path)}`",
        file.node.place("other images"),
        (own.node.place(f"{source.title}'s annotations"),),
        outcome=f"AssertionError: Results do not correspond to current coco set, {run.first_scoring}"
        if foreign
        else "the run finishes with a meaningless mAP",
        help=f"set it to `{run.show(own.path)}`"
        if curable
        else "each metric sees the images of all datasets: name one file that has them all",
        fix=(SetValue(file.node.key, run.show(own.path)),) if curable else (),
        severity=Severity.ERROR if foreign else Severity.WARNING,
    )
