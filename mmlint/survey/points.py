"""A label for each point, in .npy files or as raw numbers."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Sequence

from mmlint.datasets.points.facts import PointLabels
from mmlint.datasets.scanner import Scanner
from mmlint.findings import Finding, Place
from mmlint.report.text import relative
from mmlint.survey.files import add_faults, find_files
from mmlint.survey.ranges import check_numbering, likely_cure, out_of_range, stray_labels
from mmlint.survey.request import Reading, Request, file_place, further_files
from mmlint.wording import plural

POINT_SUFFIXES = (".npy", ".bin")
DTYPES = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32", "float64")

_LARGEST_LIKELY_LABEL = 0xFFFF


def read_points(request: Request, scanner: Scanner) -> Reading:
    reading = Reading("point")
    folder, names = find_files(reading, request.path, POINT_SUFFIXES, scanner)
    scan = scanner.point_labels(folder, names, request.dtype)
    is_raw = not all(name.endswith(".npy") for name in names)
    dtype_hint = f"; raw files were read as {request.dtype}, and --dtype names another type" if is_raw else ""
    add_faults(reading, "label file", scan.faults, f"replace or remove it{dtype_hint}")
    files = [file for file in scan.files if _holds_labels(file)]
    if others := [file.path for file in scan.files if not _holds_labels(file)]:
        reading.add("unreadable-file", _no_labels(others, dtype_hint))
    amounts: Counter[int] = Counter()
    for file in files:
        amounts.update({int(label): points for label, points in file.values.items()})
    reading.amounts = amounts
    reading.covered.append(plural(len(files), "point label file"))

    def place_of(label: int) -> Place:
        first = next(file for file in files if label in file.values)
        return file_place(first.path, f"{plural(first.values[label], 'point')} with the label {label}")

    if strays := stray_labels(reading, request):
        paths = [file.path for file in files if any(map(request.rejects, file.values))]
        is_garbled = max(map(abs, strays)) > _LARGEST_LIKELY_LABEL
        help = likely_cure(reading, request, strays) + (dtype_hint if is_garbled else "")
        at = place_of(next(int(label) for file in files for label in file.values if request.rejects(label)))
        finding = out_of_range("a point has the label", strays, request, at, help)
        share = f" ({len(paths):,} of the {plural(len(names), 'file')})" if len(paths) > 1 else ""
        finding = replace(finding, message=finding.message + share, related=further_files(paths), files=paths)
        reading.add("label-out-of-range", finding)
    elif not reading.findings:
        check_numbering(reading, request, "label-out-of-range", place_of)
    return reading


def _holds_labels(file: PointLabels) -> bool:
    return all(isinstance(value, int) for value in file.values)


def _no_labels(paths: Sequence[str], dtype_hint: str) -> Finding:
    more = f", like {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return Finding(
        f"the label file `{relative(paths[0])}` holds values that are not whole numbers{more}",
        file_place(paths[0]),
        further_files(paths),
        help=f"name files that hold labels alone, without coordinates{dtype_hint}",
        files=paths,
    )
