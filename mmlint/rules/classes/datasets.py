"""Class names that a dataset rejects, or that two datasets do not share."""

from __future__ import annotations

from mmlint.experiment.labels import Head
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Naming, Source
from mmlint.experiment.sources.detection import CocoSource
from mmlint.findings import Finding, Severity
from mmlint.rules.classes.names import distinct_names
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import own_error
from mmlint.wording import did_you_mean, near_matches, plural, quoted


@rule(
    Severity.ERROR,
    causes=("invalid-argument-value", "palette-length-mismatch", "head-num-classes", "empty-dataset"),
    crash=own_error(
        r"classes is not a subset of CLASSES|new classes .{0,300}is not a subset",
        "a built-in dataset type lacks these classes",
    ),
    at_start=True,
)
def class_not_in_dataset_type(run: Experiment) -> Verdicts:
    """A built-in segmentation dataset is given class names that it does not have.

    ## Why it matters

    On a type with names of its own, such as `CityscapesDataset`, the given classes select a subset of them. Any other
    name is a ValueError.
    """
    for source, names, keys in distinct_names(run):
        if names.within and (foreign := [name for name in names.names if name not in names.within.names]):
            at, *related = names.places(f"{quoted(foreign)} not among them")
            yield Finding(
                f"`{source.dataset.name}` has no class {quoted(foreign)}",
                at,
                (*related, source.dataset.place(f"has {plural(len(names.within.names), 'name')} of its own")),
                outcome="ValueError: classes is not a subset of the dataset's classes",
                help=(len(foreign) == 1 and did_you_mean(near_matches(foreign[0], names.within.names)))
                or f"for your own classes use `type='{source.conventions.plain_type}'`",
                explains=tuple(
                    other.dataset.node.key
                    for other in run.sources(Source)
                    if other.names and other.names.node.key in keys
                ),
            )


@rule(Severity.ERROR, crash=own_error(r"`classes` should be specified", "the dataset has no class names"))
def missing_class_names(run: Experiment) -> Verdicts:
    """A segmentation dataset that is validated has no class names.

    ## Why it matters

    The metrics take the number of classes from the names. mmseg 0.x asserts when it builds the dataset; 1.x trains
    first and fails at the first validation.
    """
    for source in run.val.sources[:1] if run.val else ():
        if source.nameless and source.conventions.needs_names:
            where = source.conventions.naming.format("(...)")
            yield Finding(
                f"`{source.dataset.name}` has no class names",
                source.dataset.place("no names of its own"),
                outcome=f"AssertionError at the start, or KeyError: 'classes' {run.first_scoring}",
                help=f"give it `{where}`",
            )


@rule(
    Severity.ERROR,
    crash=own_error(r"palette does not match classes", "colours and classes differ in number"),
    at_start=True,
)
def palette_length_mismatch(run: Experiment) -> Verdicts:
    """A palette does not have one colour for each class.

    ## Why it matters

    mmseg 1.x refuses it, although training never draws anything. A longer palette is accepted only when the classes
    are a subset of a built-in dataset's. With no palette, one is made up.
    """
    for source in run.sources(Source):
        names = source.names
        colours = names.palette.length if names and names.usable and names.palette else None
        if not names or not names.palette or not colours or colours == len(names.names):
            continue
        subset = names.within is not None and list(names.names) != list(names.within.names)
        if not (subset and colours > len(names.names)):
            yield Finding(
                f"the palette has {plural(colours, 'colour')} but the dataset has {plural(len(names.names), 'class')}",
                names.palette.place(plural(colours, "colour")),
                names.places(plural(len(names.names), "class")),
                outcome="ValueError: palette does not match classes",
                help="give one colour for each class, or remove the palette",
            )


@rule(Severity.WARNING)
def class_names_differ(run: Experiment) -> Verdicts:
    """The training and validation sets, or two parts of one set, list different classes.

    ## Why it matters

    Each dataset resolves its names by itself. Validation then reports results under the wrong names, or numbers the
    classes differently. mmengine's `ConcatDataset` refuses parts whose names differ, which is an error. mmdet's
    takes them, but then needs `MultiDatasetsEvaluator`. A detector that learns more classes than its validation set
    names is an error too.
    """
    first = run.train.sources[0] if run.train and run.train.sources else None
    if first is None or first.names is None or not first.class_names:
        return
    if not any(space.train and space.heads for space in run.spaces):
        return  # trackers and open-vocabulary models are scored on other classes than they learn
    for split in run.splits:
        strict = next(filter(None, (wrapper.on_differing_parts for wrapper in split.wrappers)), None)
        for source in split.sources:
            if source.class_names is first.class_names and not strict:
                continue
            ours, theirs = list(first.class_names), list(source.class_names or ())
            # Scoring on another public dataset is a choice, and a COCO file numbers its own classes.
            both_built_in = source.names and source.names.naming is first.names.naming is Naming.BUILT_IN
            refused = (
                strict and source is not split.sources[0] and theirs != list(split.sources[0].class_names or theirs)
            )
            same_in_effect = isinstance(source, CocoSource) and set(ours) == set(theirs) and source.coco is not None
            if not source.names or not theirs or (not refused and (theirs == ours or both_built_in or same_in_effect)):
                continue
            surplus = next((head for head in run.heads if _outnumbers(run, head, source)), None)
            crash = surplus and f"{surplus.surplus_crash}, {run.first_scoring}"
            crash = strict if refused else crash
            how = "in another order than" if sorted(ours) == sorted(theirs) else "that differ from those of"
            at, *related = source.names.places(f"{plural(len(theirs), 'class')}: {quoted(theirs)}")
            yield Finding(
                f"`{source.dataset.node.path}` has classes {how} `{first.dataset.node.path}`",
                at,
                (*related, *first.names.places(f"{plural(len(ours), 'class')}: {quoted(ours)}")),
                outcome=crash or "training finishes, and results are reported for the wrong classes",
                help="give every dataset the same list",
                severity=Severity.ERROR if crash else Severity.WARNING,
            )
            break


def _outnumbers(run: Experiment, head: Head, source: Source) -> bool:
    scored = isinstance(source, CocoSource) and source.evaluated and run.is_scored
    certain = scored and not head.doubt and run.predicts_last_class(head)
    return certain and head.predicts_beyond(len(source.class_names or ()))
