"""Labels that no class has."""

from __future__ import annotations

from typing import Mapping

from mmlint.experiment.labels import Head, LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import LabelSeen, Role
from mmlint.experiment.sources.classification import LabelFileSource
from mmlint.experiment.sources.detection import CocoSource
from mmlint.experiment.sources.segmentation import PointSource
from mmlint.experiment.splits import Split
from mmlint.findings import Finding, Severity, Span
from mmlint.rules import symptoms
from mmlint.rules.data.ranges import advice_without_config, allowed, ending
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import listing, plural

_LARGEST_LIKELY_LABEL = 0xFFFF


@rule(
    Severity.ERROR,
    crash=Signs(
        {
            symptoms.DEVICE_ASSERT: 2,
            symptoms.LOSS_TARGET: 2,
            symptoms.ONE_HOT: 2,
            symptoms.TENSOR_INDEX: 3,
            symptoms.SCATTER_INDEX: 4,
        },
        clue=r"mmdet3d|point_?net|points?_?cloud|s3dis",
    ),
)
def label_out_of_range(run: Experiment) -> Verdicts:
    """A label is negative, or beyond the last class.

    ## Why it matters

    Labels count from 0, so lists that are numbered from 1 end one too high. In training such a label is the
    device-side assert. In validation it usually just counts as a miss, which is a warning. For point clouds, the
    head's `ignore_index` has to be the label that stands for unlabelled points.
    """
    for space in run.spaces:
        if found := [(split, bad) for split in run.splits if (bad := _out_of_range(space, split))]:
            yield _range_finding(run, space, found)
        else:
            yield from _ids_as_labels(run, space)
    yield from _beyond_the_mapping(run)
    yield from _unlabelled_points(run)


def _range_finding(run: Experiment, space: LabelSpace, found: list[tuple[Split, Mapping[int, LabelSeen]]]) -> Finding:
    (split, bad), *others = found
    label, seen = next(iter(bad.items()))
    head = next(head for head in space.heads if space.rejects(head, label))
    limit = max(head.classes, space.settled or 0)
    crashes = head.crashes_on(label) and (split.role is Role.TRAIN or _validation_is_strict(run))
    remark = f"{seen.first.message} label {label}, in {plural(seen.samples, 'sample')}".strip()
    related = [next(iter(labels.values())).first._replace(message="the val set too") for _, labels in others]
    related.append(head.place())
    if head.ignore_index:
        related.append(head.ignore_index.place(f"ignores {head.ignore_index.data}"))
    outcome, severity = ending(
        head, label, crashes=crashes, otherwise="training finishes, and these samples always count as wrong"
    )
    source = split.sources[0]
    help = advice_without_config(source, head, bad) if source.bare else _range_help(run, space, head, label, limit)
    return Finding(
        f"{source.title} has the label {listing(bad)} but {allowed(limit)}",
        seen.first._replace(message=remark),
        (*related, *(space.dataset.places if space.dataset else ())),
        outcome=outcome,
        help=help + (source.caveat if max(map(abs, bad)) > _LARGEST_LIKELY_LABEL else ""),
        files=tuple(path for part in split.sources for path in part.files_with(bad)),
        severity=severity,
    )


def _validation_is_strict(run: Experiment) -> bool:
    """It makes labels one-hot, where plain accuracy only compares them."""
    return bool(run.batches.one_hot and run.batches.one_hot.width) or run.scoring.one_hot


def _range_help(run: Experiment, space: LabelSpace, head: Head, label: int, limit: int) -> str:
    if head.ignore_index is not None and label == limit:
        return f"if {label} marks what is unlabelled, set `ignore_index={label}` on the head"
    every = [known for split in run.splits for known in space.labels_of(split) or ()]
    from_one = every and (min(every), max(every)) == (1, limit)
    return "number the labels from 0" if from_one else "correct the labels, or add the class everywhere"


def _out_of_range(space: LabelSpace, split: Split) -> Mapping[int, LabelSeen]:
    bad: dict[int, LabelSeen] = {}
    for source in split.sources if space.train else ():
        if isinstance(source, PointSource) and split.role is not Role.TRAIN:
            continue  # the metric has an `ignore_index` of its own
        as_given = isinstance(source, (LabelFileSource, PointSource)) or (
            source.bare and isinstance(source, CocoSource)
        )
        labels = source.labels(space.task) if source.one_label_each or as_given else None
        for label, seen in (labels or {}).items():
            if any(space.rejects(head, label) for head in space.heads):
                bad.setdefault(label, seen)
    return bad


def _ids_as_labels(run: Experiment, space: LabelSpace) -> Verdicts:
    for source in (source for source in run.sources(CocoSource) if source.bare):
        head, uses = space.heads[0], source.coco.uses if source.coco else {}
        if not head.guessed and (ids := [key for key in uses if isinstance(key, int) and head.crashes_on(key)]):
            yield Finding(
                f"`category_id` {max(ids)} is no label for {plural(head.count, 'class')} as it stands",
                source.file.place(f"annotations[{uses[max(ids)].first}]")._replace(key=None),
                outcome="mmdet numbers the categories from 0; torchvision's CocoDetection hands the ids on",
                help="in a loader of your own, map each id to its position among the categories",
                severity=Severity.NOTE,
            )


def _beyond_the_mapping(run: Experiment) -> Verdicts:
    for source in run.sources(PointSource):
        files = [
            file for file in (source.files.files if source.files else ()) if None in map(source.label_of, file.values)
        ]
        if files and source.mapping:
            value = next(value for value in files[0].values if source.label_of(value) is None)
            yield Finding(
                f"{plural(files[0].values[value], 'point')} have the id {value} but ids end at {len(source.table) - 1}",
                source.infos.place(f"and {plural(len(files) - 1, 'more file')}" if files[1:] else "")._replace(
                    span=Span(files[0].path)
                ),
                (source.mapping.place("looks each id up in a table"),),
                outcome=f"IndexError: index {value} is out of bounds, in `{source.mapping.name}`",
                help=f"write {len(source.table) - 2} for unlabelled points",
                files=tuple(file.path for file in files),
            )


def _unlabelled_points(run: Experiment) -> Verdicts:
    """Where the labels are not read, it can only be said what happens if there is such a point."""
    source = next(iter(run.sources(PointSource)), None)
    if source is None or source.mapping is None or source.files is not None:
        return
    label = source.table[-1]
    for head in run.heads:
        if head.ignore_index and head.crashes_on(label):
            yield Finding(
                f"unlabelled points get the label {label} but `{head.component.name}` ignores {head.ignore_index.data}",
                head.ignore_index.place(f"ignores {head.ignore_index.data}"),
                (source.mapping.place(f"makes them {label}"),),
                outcome=f"if there is such a point, {head.crash_on(label)}",
                help=f"set `ignore_index={label}`",
                severity=Severity.WARNING,
            )
