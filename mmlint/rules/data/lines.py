"""Lines of label lists, split files and id lists."""

from __future__ import annotations

import os
from typing import Iterator

from mmlint.datasets.classification.facts import LabelFile, LabelList, LineFault
from mmlint.datasets.facts import TextLines
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Source
from mmlint.experiment.sources.classification import LabelFileSource, ListSource
from mmlint.experiment.sources.detection import VocSource
from mmlint.experiment.sources.segmentation import MaskSource
from mmlint.findings import Finding, Severity
from mmlint.records import NamedTuple
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom
from mmlint.wording import brief

_CURES = {
    LineFault.BLANK: "delete it",
    LineFault.HEADER: "delete it",
    LineFault.TOTAL: "delete it",
    LineFault.OTHER_SPELLING: "spell each class in one way",
    LineFault.BOM: "save the file as UTF-8 without BOM",
    LineFault.EMPTY_CELL: "give every row a label",
    LineFault.EXTRA_CELLS: "put quotes around a cell that holds the separator",
    LineFault.NOT_INTEGER: "write the index of the class, from 0",
}


class _Fault(NamedTuple):
    what: str
    help: str
    first_line: int | None = None
    times: int = 1
    is_fatal: bool = True


@rule(
    Severity.ERROR,
    causes=("missing-sample-file", "empty-dataset", "class-without-samples"),
    crash=Signs(
        {
            Symptom(
                r"(?:not enough|too many) values to unpack|invalid literal for int\(\)",
                "a line of an annotation list cannot be split into a path and a label",
                within=r"datasets/|build_from_cfg",
            ): 1,
            symptoms.FILE_NOT_FOUND: 4,
        }
    ),
)
def malformed_annotation_line(run: Experiment) -> Verdicts:
    """A line of a label list, split file or id list is not what the dataset expects.

    ## Why it matters

    A label list has `name label` on each line, with one space and an integer; a split file or id list has a name
    without its suffix. Nothing is skipped: a blank line (the last one too), a header, a tab or a byte order mark
    fails, at build time or when the sample is drawn.
    """
    for source in run.sources(Source):
        if (index := source.index()) is None:
            continue
        for what, help, line, times, is_fatal in _faults(source):
            subject = f"line {line}" if line else "an entry"
            more = f", like {times - 1:,} more" if times > 1 else ""
            yield Finding(
                f"{subject} of `{run.show(index.path)}` {what}{more}",
                index.place("", line),
                (index.node.place("named here"),),
                outcome="an error when the dataset is built, or FileNotFoundError when the sample is drawn"
                if is_fatal
                else "training finishes, with one class split in two",
                severity=Severity.ERROR if is_fatal else Severity.WARNING,
                help=help,
                explains=(index.node.key,),
            )


def _faults(source: Source) -> Iterator[_Fault]:
    if isinstance(source, ListSource) and source.lines:
        yield from _in_label_list(source.lines, opens_names=source.pipeline.decoding is not None)
    elif isinstance(source, LabelFileSource) and source.content:
        yield from _in_label_file(source.content, needs_metainfo=source.needs_metainfo)
    elif isinstance(source, MaskSource) and source.images and source.images.absent:
        if source.pairs and source.pairs.split:
            yield from _in_name_list(source.pairs.split, source.image_suffix.data, stripped=True)
    elif isinstance(source, VocSource) and source.voc and source.voc.absent:
        yield from _in_name_list(source.voc.ids, ".xml", stripped=False)


def _in_label_list(lines: LabelList, *, opens_names: bool) -> Iterator[_Fault]:
    for fault, tally in lines.faults.items():
        # These two only spoil a file's name.
        if opens_names or fault not in (LineFault.BOM, LineFault.DOUBLE_SPACE):
            help = _CURES.get(fault, "write `name label`, with one space between them")
            yield _Fault(
                fault.value, help, tally.examples[0].position, tally.total, fault is not LineFault.OTHER_SPELLING
            )


def _in_label_file(content: LabelFile, *, needs_metainfo: bool) -> Iterator[_Fault]:
    for fault, tally in content.faults.items():
        what = f"{fault.value}: data_list[{tally.examples[0].position}]"
        yield _Fault(what, "give each sample `img_path` and `gt_label`", times=tally.total)
    if needs_metainfo and not content.has_metainfo:
        yield _Fault("is missing: `metainfo`", 'add `"metainfo": {"classes": [...]}`')


def _in_name_list(file: TextLines, suffix: str, *, stripped: bool) -> Iterator[_Fault]:
    found: dict[_Fault, list[int]] = {}
    for number, line in enumerate(file.lines, 1):
        if fault := _in_name(line, suffix, stripped=stripped):
            found.setdefault(fault, []).append(number)
    return (fault._replace(first_line=numbers[0], times=len(numbers)) for fault, numbers in found.items())


def _in_name(line: str, suffix: str, *, stripped: bool) -> _Fault | None:
    ending = os.path.splitext(line.strip())[1]
    if not line.strip("\ufeff \t,;"):
        return _Fault(LineFault.BLANK.value, _CURES[LineFault.BLANK])
    if line.startswith("\ufeff"):
        return _Fault(LineFault.BOM.value, _CURES[LineFault.BOM])
    if ending.lower() in (suffix.lower(), ".jpg", ".jpeg", ".png"):
        what = f"ends in {brief(ending)}, and {brief(suffix)} is added to it"
        return _Fault(what, "list the names without their suffix")
    if not stripped and line != line.strip():
        return _Fault("has a space at its start or end", "delete the space")
    return None
