"""What the rules on labels out of range share."""

from __future__ import annotations

from typing import Collection

from mmlint.experiment.labels import Head
from mmlint.experiment.sources.base import Source
from mmlint.findings import Severity
from mmlint.wording import plural

_USUALLY_IGNORED = (-1, 255)


def allowed(limit: int, lowest: int = 0) -> str:
    if limit == 1:
        return f"1 class allows only {lowest}"
    return f"{plural(limit, 'class')} allow {lowest} to {lowest + limit - 1}"


def ending(head: Head, label: int, *, crashes: bool, otherwise: str) -> tuple[str, Severity]:
    """The outcome and the severity of a label that the head rejects."""
    if not crashes:
        return otherwise, Severity.WARNING
    if head.guessed and label >= 0:
        return f"if the model has {plural(head.count, 'output')}, {head.crash_on(label)}", Severity.WARNING
    return head.crash_on(label), Severity.ERROR


def advice_without_config(source: Source, head: Head, out_of_range: Collection[int]) -> str:
    if numbering := source.numbering():
        return f"give the model {plural(len(numbering.names), 'output')}, or take out what is no class"
    used, label = [label for label in source.labels() or () if label == 0 or not head.ignores(label)], min(out_of_range)
    if used[0] == 1 and list(out_of_range) == [head.count]:
        return "number the labels from 0: subtract 1 from each"
    if len(out_of_range) == 1 and label in _USUALLY_IGNORED:
        return f"if {label} marks what is unlabelled, have the loss ignore it, and say so with --ignore-index {label}"
    if used == list(range(len(used))):
        return f"the labels run from 0 to {used[-1]}, so the model needs {len(used)} outputs"
    return "correct the labels, or name the one that the loss ignores with --ignore-index"
