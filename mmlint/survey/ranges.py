"""Labels against the class count, whatever holds them."""

from __future__ import annotations

from typing import Callable, Sequence

from mmlint.findings import Finding, Place, Severity
from mmlint.survey.request import Reading, Request, file_place
from mmlint.wording import listing, plural

CRASH = "IndexError: Target {label} is out of bounds; on a GPU, a device-side assert"
_USUALLY_IGNORED = (-1, 255)


def stray_labels(reading: Reading, request: Request) -> list[int]:
    return sorted(label for label, amount in reading.amounts.items() if amount and request.rejects(label))


def out_of_range(subject: str, strays: Sequence[int], request: Request, at: Place, help: str) -> Finding:
    count = request.num_classes
    allowed = "labels count from 0"
    if count is not None:
        allowed = f"{plural(count, 'class')} allow 0 to {count - 1}" if count > 1 else "1 class allows only 0"
    return Finding(f"{subject} {listing(strays)} but {allowed}", at, outcome=CRASH.format(label=strays[0]), help=help)


def likely_cure(reading: Reading, request: Request, strays: Sequence[int]) -> str:
    used = _used(reading, request)
    if used[0] == 1 and list(strays) == [request.num_classes]:
        return "number the labels from 0: subtract 1 from each"
    if len(strays) == 1 and strays[0] in _USUALLY_IGNORED:
        label = strays[0]
        return (
            f"if {label} marks what is unlabelled, give the loss `ignore_index={label}` (--ignore-index {label} here)"
        )
    if used == list(range(len(used))):
        return f"the labels run from 0 to {used[-1]}, so the model needs {len(used)} outputs"
    return "correct the labels, or name the one that the loss ignores with --ignore-index"


def check_numbering(reading: Reading, request: Request, rule: str, place_of: Callable[[int], Place]) -> None:
    """For labels of which none is out of range: those that would be under a likely class count, and unused ones."""
    used = _used(reading, request)
    from_one = len(used) > 1 and used == list(range(1, len(used) + 1)) and request.ignore_index != 0
    if request.num_classes is None and from_one:
        finding = Finding(
            f"the labels run from 1 to {used[-1]}, and none is 0",
            place_of(used[-1]),
            outcome=f"with {used[-1]} outputs, {CRASH.format(label=used[-1])}",
            help="number the labels from 0, or give the model's count with --num-classes",
        )
        reading.add(rule, finding, Severity.WARNING)
    if used and (unused := sorted(set(range(request.num_classes or 0)) - {*used, request.ignore_index})):
        finding = Finding(
            f"no {reading.unit} has the label {listing(unused)}",
            file_place(request.path),
            outcome=f"training finishes, and {plural(len(unused), 'class')} can never be predicted",
            help="add samples, or remove the class" + ("; labels count from 0" if unused == [0] else ""),
        )
        reading.add("class-without-samples", finding)


def _used(reading: Reading, request: Request) -> list[int]:
    return sorted(label for label, amount in reading.amounts.items() if amount and label != request.ignore_index)
