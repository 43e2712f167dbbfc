"""Segmentation masks, with the values that `np.array(Image.open(path))` gives."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Mapping, Sequence

from mmlint.datasets.masks.facts import Mask, Masks
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.findings import Finding, Place, Severity
from mmlint.survey.files import add_faults, find_files
from mmlint.survey.ranges import CRASH, check_numbering, likely_cure, out_of_range, stray_labels
from mmlint.survey.request import Reading, Request, file_place, further_files
from mmlint.wording import listing, plural

_WHITE = 255
_RANGE_RULE = "mask-value-out-of-range"


def read_masks(request: Request, scanner: Scanner) -> Reading:
    reading = Reading("pixel")
    masks = scanner.masks(*find_files(reading, request.path, PICTURE_SUFFIXES, scanner))
    add_faults(reading, "mask", masks.absent)
    add_faults(reading, "mask", masks.faults)
    amounts: Counter[int] = Counter()
    for mask in masks.files:
        amounts.update(_labels(mask))
    reading.amounts = amounts
    reading.covered.append(plural(len(masks.files), "mask"))
    _check_channels(reading, masks)
    _check_storage(reading, masks)
    _check_values(reading, masks, request, scanner)
    return reading


def is_jpeg(mask: Mask) -> bool:
    return mask.format in ("JPEG", "MPO")


def _labels(mask: Mask) -> Mapping[int, int]:
    """Unlike mmseg, plain PyTorch does not cast a mask to 8 bits."""
    if mask.raw_values is None:
        return mask.values
    return {int(value): pixels for value, pixels in mask.raw_values.items() if value % 1 == 0}


def _about(finding: Finding, files: Sequence[Mask], masks: Masks) -> Finding:
    paths = [mask.path for mask in files]
    share = f" ({len(files):,} of the {plural(masks.total, 'mask')})" if len(files) > 1 else ""
    return replace(finding, message=finding.message + share, related=further_files(paths), files=paths)


def _check_channels(reading: Reading, masks: Masks) -> None:
    if files := [mask for mask in masks.files if mask.channels > 1]:
        colours = "turn each colour into its class index, in a grey or palette PNG"
        finding = Finding(
            f"a mask has {files[0].channels} channels",
            file_place(files[0].path, f"mode {files[0].mode}"),
            outcome="RuntimeError: only batches of spatial targets supported",
            help="save it with one channel" if files[0].grey else colours,
        )
        reading.add("multi-channel-mask", _about(finding, files, masks))


def _check_storage(reading: Reading, masks: Masks) -> None:
    jpegs = [mask for mask in masks.files if is_jpeg(mask) and mask.channels == 1]
    fractional = [mask for mask in masks.files if any(value % 1 != 0 for value in mask.raw_values or ())]
    for files, fault in ((jpegs, "is a JPEG"), (fractional, "holds values that are not whole numbers")):
        if files:
            finding = Finding(
                f"a mask {fault}",
                file_place(files[0].path),
                outcome="pixels silently get other labels",
                help="export the masks again as PNG, with class indices from 0",
            )
            reading.add("lossy-mask", _about(finding, files, masks))


def _check_values(reading: Reading, masks: Masks, request: Request, scanner: Scanner) -> None:
    def holding(values: Sequence[int]) -> list[Mask]:
        wanted = set(values)
        return [mask for mask in masks.files if not wanted.isdisjoint(_labels(mask))]

    def place_of(*values: int) -> Place:
        return _first_pixel(holding(values)[0], values, scanner)

    strays, black_and_white = stray_labels(reading, request), set(reading.amounts) == {0, _WHITE}
    if strays:
        binary_cure = "the masks hold only 0 and 255; store the foreground as 1"
        help = binary_cure if black_and_white else likely_cure(reading, request, strays)
        finding = out_of_range("a mask has the value", strays, request, place_of(*strays), help)
        reading.add(_RANGE_RULE, _about(replace(finding, values=tuple(strays)), holding(strays), masks))
    elif black_and_white:
        finding = _black_and_white(place_of(_WHITE), request)
        reading.add("foreground-is-ignored", _about(finding, holding([_WHITE]), masks))
    elif request.num_classes is None and _is_lone_white(reading, request):
        finding = Finding(
            f"a mask has the value {_WHITE}, far above the other values, {listing(sorted(reading.amounts)[:-1])}",
            place_of(_WHITE),
            outcome=f"unless the loss ignores it, {CRASH.format(label=_WHITE)}",
            help=likely_cure(reading, request, [_WHITE]),
        )
        reading.add(_RANGE_RULE, _about(finding, holding([_WHITE]), masks), Severity.WARNING)
    elif not reading.findings:
        check_numbering(reading, request, _RANGE_RULE, place_of)


def _is_lone_white(reading: Reading, request: Request) -> bool:
    top = sorted(reading.amounts)[-2:]
    return request.ignore_index != _WHITE and top[1:] == [_WHITE] and top[0] < _WHITE - 1


def _black_and_white(at: Place, request: Request) -> Finding:
    message, help = "the masks hold only 0 and 255", "store the foreground as 1"
    if request.ignore_index == _WHITE:
        outcome = "training finishes, and the foreground is never learnt or scored"
        return Finding(f"{message}, and 255 is ignored", at, outcome=outcome, help=help)
    outcome = "unless the loader divides by 255, the foreground is either ignored or out of range"
    return Finding(message, at, outcome=outcome, help=help)


def _first_pixel(mask: Mask, values: Sequence[int], scanner: Scanner) -> Place:
    labels = _labels(mask)
    value = next(value for value in values if value in labels)
    # Positions are known by the low byte, so they are given only where no other value shares it.
    byte = value & 0xFF
    position = scanner.first_positions(mask.path, [byte]).get(byte) if mask.values[byte] == labels[value] else None
    where = ", the first at x={}, y={}".format(*position) if position else ""
    return file_place(mask.path, f"{plural(labels[value], 'pixel')} of value {value}{where}")
