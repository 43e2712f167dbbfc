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


def _any_moved(names: Sequence[str], reference: Sequence[str]) -> bool:
    """Some name has another label in `reference`. One that is only spelt differently still has the right label."""
    plain = [_plain(name) for name in reference]
    known = set(plain)
    return any(name in known and plain[label : label + 1] != [name] for label, name in enumerate(map(_plain, names)))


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
    written, actual = source.class_names, numbering.names
    # Readable names for coded folders cannot be compared; a few shared names out of place can.
    if len(written) != len(actual) or len(set(written)) != len(written) or not _any_moved(written, actual):
        return
    label = _first_difference([*map(_plain, written)], [*map(_plain, actual)]) or 0
    ours, theirs = brief(written[label]), brief(actual[label])
    at, *related = source.names.places(f"class {label} is {ours}")
    how = "give the dataset its classes" if source.names.naming is Naming.BUILT_IN else "list the classes"
    yield Finding(
        f"class {label} is {ours} in the config but {theirs} in the data",
        at,
        (*related, numbering.place._replace(message=f"class {label} is {theirs}")),
        outcome="training finishes, and predictions are shown under the wrong names",
        help=f"{how} in the data's order: {brief(tuple(actual))}",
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
        same_length = len(reference.names) == len(numbering.names)
        if label is None or (same_length and not _any_moved(numbering.names, reference.names)):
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
