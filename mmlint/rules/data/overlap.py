"""Samples that are both trained and validated on."""

from __future__ import annotations

import os
from typing import Iterator, Sequence

from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.base import Role, Source
from mmlint.findings import Finding, Place, Severity, Span
from mmlint.rules.registry import Verdicts, rule
from mmlint.wording import plural


@rule(Severity.WARNING, on_request=True)
def samples_in_both_splits(run: Experiment) -> Verdicts:
    """Validation images stand in the training set too.

    ## Why it matters

    The model is scored on what it was trained on, so the scores are too good and the best checkpoint is the one that
    has overfitted most. Files count as the same by their path or by their bytes, whatever their names. A picture that
    both splits repeat, such as a blank tile, does not count.

    Comparing takes a look at every file, so this rule runs only in `mmlint data`, or where `--select` names it.
    """
    sources = list(run.sources(Source))
    train, val = (list(_images(sources, role)) for role in (Role.TRAIN, Role.VAL))
    twins = run.context.scanner.twins(train, val) if run.context.scanner and train and val else ()
    if twins:
        first, total = twins[0], len(set(val))
        settings = (place for source in sources if source.role is Role.VAL for place in source.locations())
        yield Finding(
            f"{len(twins):,} of the {plural(total, 'val image')} {'are' if twins[1:] else 'is'} in the train set too",
            Place("in both splits" if first.is_one_file else "in the val set", Span(first.second)),
            (
                *([] if first.is_one_file else [Place("the same bytes, in the train set", Span(first.first))]),
                *(Place("and this", Span(twin.second)) for twin in twins[1:3]),
                *settings,
            ),
            outcome="training finishes, with scores that are too good",
            help="keep each image in one split",
            files=tuple(twin.second for twin in twins),
        )


def _images(sources: Sequence[Source], role: Role) -> Iterator[str]:
    from mmlint.experiment.sources.bare import BareFolders, role_of

    for source in sources:
        if (files := None if source.is_subset else source.image_files()) is None:
            continue
        folder, names = files
        if isinstance(source, BareFolders):  # its "classes" may be the splits
            names = (name for name in names if role_of(name.partition(os.sep)[0]) is role)
        elif source.role is not role:
            continue
        yield from (os.path.join(folder.path, name) for name in names)
