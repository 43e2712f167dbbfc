"""Label lists and label files."""

from __future__ import annotations

import os
from typing import Mapping

from mmlint.datasets.facts.classification import LineFault
from mmlint.datasets.facts.common import TextLines
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import LabelSeen, Role, Source
from mmlint.experiment.sources.classification import LabelFileSource, ListSource
from mmlint.experiment.sources.detection import VocSource
from mmlint.experiment.sources.segmentation import MaskSource, PointSource
from mmlint.experiment.splits import Split
from mmlint.findings import Finding, Severity, Span
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import brief, listing, plural

_CURES = {
    LineFault.BLANK: "delete it",
    LineFault.HEADER: "delete it",
    LineFault.BOM: "save the file as UTF-8 without BOM",
    LineFault.NOT_INTEGER: "write the index of the class, from 0",
}


@rule(Severity.ERROR)
def label_out_of_range(run: Experiment) -> Verdicts:
    """A label is negative, or beyond the last class.

    ## Why it matters

    Labels count from 0, so lists that are numbered from 1 end one too high. In training such a label is the
    device-side assert. In validation it usually just counts as a miss, which is a warning. For point clouds, the
    head's `ignore_index` has to be the label that stands for unlabelled points.
    """
    for space in run.spaces:
        found = [(split, bad) for split in run.splits if (bad := _out_of_range(space, split))]
        if not found:
            continue
        split, bad = found[0]
        label, seen = next(iter(bad.items()))
        head = next(head for head in space.heads if space.rejects(head, label))
        limit = max(head.classes, space.settled or 0)
        every = [known for part in run.splits for known in space.labels_of(part) or ()]
        from_one = min(every, default=0) == 1 and max(every, default=0) == limit
        strict = bool(run.one_hot and run.one_hot.width) or any(
            run.components("SingleLabelMetric", "MultiLabelMetric", "AveragePrecision")
        )
        crashes = head.crashes_on(label) and (split.role is Role.TRAIN or strict)
        if head.ignore_index is not None and label == limit and head.ignore_index.data != label:
            help = f"if {label} marks what is unlabelled, set `ignore_index={label}` on the head"
        else:
            help = "number the labels from 0" if from_one else "correct the labels, or add the class everywhere"
        yield Finding(
            f"the {split.role.value} set has the label {listing(bad)} but {plural(limit, 'class')} allow 0 to {limit - 1}",
            seen.first._replace(
                message=" ".join(
                    filter(None, [seen.first.message, f"label {label}, in {plural(seen.samples, 'sample')}"])
                )
            ),
            (
                *(
                    next(iter(other.values())).first._replace(message=f"the {part.role.value} set too")
                    for part, other in found[1:]
                ),
                head.place(),
                *([head.ignore_index.place(f"ignores {head.ignore_index.data}")] if head.ignore_index else []),
                *(space.dataset.places if space.dataset else ()),
            ),
            outcome=head.crash.format(label=label) + "; on a GPU, a device-side assert"
            if crashes
            else "training finishes, and these samples always count as wrong",
            help=help,
            severity=Severity.ERROR if crashes else Severity.WARNING,
        )
    yield from _beyond_the_mapping(run)


def _out_of_range(space: LabelSpace, split: Split) -> Mapping[int, LabelSeen]:
    bad: dict[int, LabelSeen] = {}
    for source in split.sources if space.train else ():
        if isinstance(source, PointSource) and split.role is Role.VAL:
            continue  # the metric has an `ignore_index` of its own
        labels = (
            source.labels(space.task)
            if source.one_label_each or isinstance(source, (LabelFileSource, PointSource))
            else None
        )
        for label, seen in (labels or {}).items():
            if any(space.rejects(head, label) for head in space.heads):
                bad.setdefault(label, seen)
    return bad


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


@rule(Severity.ERROR, causes=("missing-sample-file", "empty-dataset", "class-without-samples"))
def malformed_annotation_line(run: Experiment) -> Verdicts:
    """A line of a label list, split file or id list is not what the dataset expects.

    ## Why it matters

    A label list has `name label` on each line, with one space and an integer; a split file or id list has a name
    without its suffix. Nothing is skipped: a blank line (the last one too), a header, a tab or a byte order mark
    fails, at build time or when the sample is drawn.
    """
    for source in run.sources(Source):
        index = source.index()
        if index is None:
            continue
        for line, count, what, help in _bad_lines(source):
            yield Finding(
                f"{'line' if line else 'an entry of'} {line or ''}{' of ' if line else ''}`{run.show(index.path)}` {what}"
                + (f", like {count - 1:,} more" if count > 1 else ""),
                index.place("", line),
                (index.node.place("named here"),),
                outcome="an error when the dataset is built, or FileNotFoundError when the sample is drawn",
                help=help,
                explains=(index.node.key,),
            )


def _bad_lines(source: Source) -> list[tuple[int | None, int, str, str]]:
    if isinstance(source, ListSource) and source.lines:
        usual = "write `name label`, with one space between them"
        faults = source.lines.faults.items()
        # A byte order mark matters only to a loader that opens the name.
        return [
            (tally.examples[0].position, tally.total, fault.value, _CURES.get(fault, usual))
            for fault, tally in faults
            if source.pipeline.image_loader or fault not in (LineFault.BOM, LineFault.DOUBLE_SPACE)
        ]
    if isinstance(source, LabelFileSource) and source.content:
        found: list[tuple[int | None, int, str, str]] = [
            (
                None,
                tally.total,
                f"{fault.value}: data_list[{tally.examples[0].position}]",
                "give each sample `img_path` and `gt_label`",
            )
            for fault, tally in source.content.faults.items()
        ]
        if source.needs_metainfo and not source.content.has_metainfo:
            found.append((None, 1, "is missing: `metainfo`", 'add `"metainfo": {"classes": [...]}`'))
        return found
    if (
        isinstance(source, MaskSource)
        and source.pairs
        and source.pairs.split
        and source.images
        and source.images.absent
    ):
        return _bad_names(source.pairs.split, source.image_suffix.data, stripped=True)
    if isinstance(source, VocSource) and source.voc and source.voc.absent:
        return _bad_names(source.voc.ids, ".xml", stripped=False)
    return []


def _bad_names(file: TextLines, suffix: str, *, stripped: bool) -> list[tuple[int | None, int, str, str]]:
    faults: dict[tuple[str, str], list[int]] = {}
    for number, line in enumerate(file.lines, 1):
        ending = os.path.splitext(line.strip())[1]
        if not line.strip("\ufeff \t,;"):
            faults.setdefault(("is blank", "delete it"), []).append(number)
        elif number == 1 and file.bom:
            faults[LineFault.BOM.value, _CURES[LineFault.BOM]] = [1]
        elif ending.lower() in (suffix.lower(), ".jpg", ".jpeg", ".png"):
            faults.setdefault(
                (f"ends in {brief(ending)}, and {brief(suffix)} is added to it", "list the names without their suffix"),
                [],
            ).append(number)
        elif not stripped and line != line.strip():
            faults.setdefault(("has a space at its start or end", "delete the space"), []).append(number)
    return [(numbers[0], len(numbers), what, help) for (what, help), numbers in faults.items()]
