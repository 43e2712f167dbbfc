"""Class names against the names of the objects in detection data."""

from __future__ import annotations

from typing import Sequence

from mmlint.experiment.labels import Head
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import ClassNames, Naming, Role, Source
from mmlint.experiment.sources.detection import CocoSource, VocSource
from mmlint.findings import Finding, Place, Severity, Span
from mmlint.rules import symptoms
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs
from mmlint.wording import brief, near_matches, plural, quoted

_CRASH = "IndexError: list index out of range, in the COCO evaluation"


@rule(
    Severity.WARNING,
    causes=(
        *("head-num-classes", "class-list-length-mismatch", "empty-dataset", "class-names-differ"),
        *("class-order-mismatch", "splits-number-classes-differently"),
    ),
    crash=Signs({symptoms.NO_SAMPLES: 2, symptoms.UNNAMED_PREDICTION: 3}),
)
def class_not_in_annotations(run: Experiment) -> Verdicts:
    """A class name matches nothing in the annotations.

    ## Why it matters

    Names must match exactly, in case and spaces too. The objects of a class that does not match vanish, and in a COCO
    file the later labels move down. With no match at all the train set is empty. A class that the validation file
    lacks fails the evaluation as soon as the last label is predicted; where the head may never predict it, that is a
    warning. A dataset that is given no names uses those of its type, such as COCO's 80.
    """
    groups: dict[object, list[tuple[Source, Sequence[str], Sequence[str]]]] = {}
    for source in run.sources(Source):
        if source.names and (found := _unmatched(run, source)):
            groups.setdefault((source.names.node.span, tuple(found[0])), []).append((source, *found))
    for group in groups.values():
        source, absent, spare = group[0]
        if source.names:
            yield _finding(run, [member for member, _, _ in group], source.names, absent, spare)


def _unmatched(run: Experiment, source: Source) -> tuple[Sequence[str], Sequence[str]] | None:
    """The classes that the data lacks, and the data's names that no class has."""
    names = source.class_names
    if isinstance(source, CocoSource) and source.coco and names:
        present = [str(category.name) for category in source.coco.categories]
    elif isinstance(source, VocSource) and source.voc and source.kept_images is not None and names:
        present = list(source.voc.names)
    else:
        return None
    wanted, there = set(names), set(present)
    absent, spare = [name for name in names if name not in there], [name for name in present if name not in wanted]
    if isinstance(source, VocSource):
        # XML files name only what they show, so a class may just not occur; a stray spelling is another matter.
        misspelt = [match for name in spare[:50] for match in near_matches(name, names)[:1]]
        absent = absent if len(absent) == len(names) or (spare and source.role is Role.TRAIN) else []
        return (misspelt or absent, spare) if misspelt or absent else None
    in_company = source.role is Role.TRAIN and run.train is not None and len(run.train.sources) > 1
    harmless = in_company and not spare and absent == list(names[len(names) - len(absent) :])
    return (absent, spare) if absent and not harmless else None


def _finding(
    run: Experiment, sources: list[Source], names: ClassNames, absent: Sequence[str], spare: Sequence[str]
) -> Finding:
    files = [index for source in sources if (index := source.index())]
    built_in = names.naming is Naming.BUILT_IN
    shown = f"`{run.show(files[0].path)}`"
    message, help = _no_names_given(sources[0], shown, absent, spare) if built_in else _not_found(shown, absent, spare)
    evaluated = [source for source in sources if isinstance(source, CocoSource) and source.evaluated]
    unlearnt = any(source.role is Role.TRAIN for source in sources)
    crashes = any(
        _predicts_unnamed(head, len(source.category_ids or ()), unlearnt=unlearnt, replaced=bool(spare))
        for head in filter(run.predicts_last_class, run.heads)
        for source in evaluated
    )
    at, *related = names.places("no names are given" if built_in else f"{quoted(absent)} not found")
    return Finding(
        message,
        at,
        (*related, *(file.place(f"has {quoted(spare)}" if spare else "") for file in files)),
        outcome=_CRASH if crashes else "training finishes without these objects, or with shifted labels",
        help=help,
        explains=(*(source.names.node.key for source in sources if source.names), *(file.node.key for file in files)),
        severity=Severity.ERROR if crashes else Severity.WARNING,
    )


def _predicts_unnamed(head: Head, named: int, *, unlearnt: bool, replaced: bool) -> bool:
    if not (unlearnt and head.focal):
        return head.count > named
    return head.predicts_beyond(named) and (replaced or head.count > 2 * named)


def _no_names_given(source: Source, file: str, absent: Sequence[str], spare: Sequence[str]) -> tuple[str, str]:
    own = plural(len(source.class_names or ()), "class name")
    where = source.conventions.naming.format("...")
    return (
        f"`{source.dataset.name}` has {own} of its own, and {file} lacks {len(absent):,} of them",
        f"give the dataset `{where}`" + (f"; the data has {quoted(spare)}" if spare else ""),
    )


def _not_found(file: str, absent: Sequence[str], spare: Sequence[str]) -> tuple[str, str]:
    message = f"{file} has no class {quoted(absent)}"
    for name in absent[:50]:
        for twin in near_matches(name, spare)[:1]:
            if len(absent) == 1:
                message = f"{file} spells the class {brief(name)} as {brief(twin)}"
            return message, f"did you mean {brief(twin)}? Names must match exactly"
    return message, f"the data also has {quoted(spare)}" if spare else "add it to the data, or remove the class"


@rule(Severity.ERROR)
def invalid_voc_data(run: Experiment) -> Verdicts:
    """A VOC object lacks its name or box, or the dataset's folder names no year.

    ## Why it matters

    mmdet reads `<name>` and `<bndbox>` of every object without a check. The `VOCDataset` of mmdet 2.x also needs
    `VOC2007` or `VOC2012` in its `img_prefix`.
    """
    for source in run.sources(VocSource):
        prefix = source.xml_folder
        written = "/".join(node.text or "" for node in (prefix.root, prefix.node) if node)
        if source.needs_year and "VOC2007" not in written and "VOC2012" not in written:
            yield Finding(
                f"`{source.dataset.name}` needs `VOC2007` or `VOC2012` in its `{prefix.node.name}`",
                prefix.node.place("no year"),
                (source.dataset.place(),),
                outcome="ValueError: Cannot infer dataset year from img_prefix",
                help=f"rename the folder, or use `type='{source.conventions.plain_type}'`",
            )
        if source.voc is None:
            continue
        used = (source.voc.names[name].fault for name in source.class_names or () if name in source.voc.names)
        for fault in filter(None, [source.voc.nameless or next(filter(None, used), None)]):
            first, count = fault.examples[0], len(fault.paths)
            yield Finding(
                f"in `{run.show(first.path)}`, {first.detail}"
                + (f", as in {plural(count - 1, 'more file')}" if count > 1 else ""),
                Place("", Span(first.path, first.line), prefix.node.key),
                (source.id_list.place("listed here"),),
                outcome="AttributeError or ValueError, when the file is parsed",
                help="give each object a `<name>`, and a `<bndbox>` with four numbers",
                files=fault.paths,
            )
