"""Data that numbers its classes in another way than the config, or than another split."""

from __future__ import annotations

from typing import Sequence

from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Naming, Source
from mmlint.findings import Finding, Severity
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import brief


def _plain(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter.isalnum())


def _first_difference(ours: Sequence[str], theirs: Sequence[str]) -> int | None:
    return next((label for label, pair in enumerate(zip(ours, theirs)) if pair[0] != pair[1]), None)


@rule(Severity.WARNING)
def class_order_mismatch(run: Experiment) -> Verdicts:
    """The class names are listed in another order than the data numbers them.

    ## Why it matters

    Labels come from the sorted folder names, or from the order of `categories` in a COCO file. The order in the
    config plays no part, so the model trains well and every prediction is shown under a wrong name.
    """
    source = run.train.sources[0] if run.train and run.train.sources else None
    numbering = source.numbering() if source else None
    if source is None or numbering is None or source.names is None or not source.class_names:
        return
    written, actual = [_plain(name) for name in source.class_names], [_plain(name) for name in numbering.names]
    label = _first_difference(written, actual)
    # Readable names for coded folders cannot be compared; a few shared names out of place can.
    misplaced = [name for index, name in enumerate(written) if name in actual and actual[index : index + 1] != [name]]
    if label is not None and len(written) == len(actual) and misplaced and len(set(written)) == len(written):
        at, *related = source.names.places(f"class {label} is {brief(source.class_names[label])}")
        own = source.names.naming is not Naming.BUILT_IN
        yield Finding(
            f"class {label} is {brief(source.class_names[label])} in the config but {brief(numbering.names[label])} in the data",
            at,
            (*related, numbering.place._replace(message=f"class {label} is {brief(numbering.names[label])}")),
            outcome="training finishes, and predictions are shown under the wrong names",
            help=f"{'list the classes' if own else 'give the dataset its classes'} in the data's order: {brief(tuple(numbering.names))}",
        )


@rule(Severity.WARNING, causes=("class-order-mismatch", "label-out-of-range"))
def splits_number_classes_differently(run: Experiment) -> Verdicts:
    """The same label means different classes in two parts of the data.

    ## Why it matters

    Each split numbers its own class folders or COCO categories. A folder that is missing or spelt differently, or
    categories in another order, shift the labels: a perfect model then scores near zero.
    """
    numbered = [(source, numbering) for source in run.sources(Source) if (numbering := source.numbering())]
    for source, numbering in numbered[1:]:
        first, reference = numbered[0]
        label = _first_difference(reference.names, numbering.names)
        # A folder that is only spelt differently still has the right label.
        moved = (
            [
                name
                for index, name in enumerate(numbering.names)
                if _plain(name) in map(_plain, reference.names)
                and [_plain(other) for other in reference.names[index : index + 1]] != [_plain(name)]
            ]
            if label is not None
            else []
        )
        if label is None or not (moved or len(reference.names) != len(numbering.names)):
            continue
        # Whichever agrees with the config is taken to be right.
        if list(numbering.names) == list(source.class_names or ()):
            (first, reference), (source, numbering) = (source, numbering), (first, reference)
        yield Finding(
            f"label {label} is {brief(numbering.names[label])} in `{run.show(numbering.place.span.path)}` "
            f"but {brief(reference.names[label])} in `{run.show(reference.place.span.path)}`",
            numbering.place._replace(message=f"class {label} is {brief(numbering.names[label])}"),
            (
                reference.place._replace(message=f"class {label} is {brief(reference.names[label])}"),
                *source.locations(),
            ),
            outcome="training finishes, and its scores compare labels that mean different classes",
            help="give both the same classes, in the same order",
            explains=tuple(filter(None, [numbering.place.key])),
        )
        return
