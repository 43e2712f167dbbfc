"""Label lists: lines of `name label`, or a CSV table."""

from __future__ import annotations

import csv
import re
from typing import Mapping, Sequence

from mmlint.datasets.classification.facts import LabelUse, LineFault
from mmlint.datasets.facts import Problem, Tally
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.tallies import Tallies
from mmlint.findings import Finding, Place, Skipped
from mmlint.report.text import relative
from mmlint.survey.files import add_empty, add_problem
from mmlint.survey.ranges import check_numbering, likely_cure, out_of_range, stray_labels
from mmlint.survey.request import Reading, Request, file_place
from mmlint.wording import plural

TABLE_SUFFIXES = (".csv", ".tsv")

_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_LABEL_COLUMNS = ("label", "target", "class", "class_id", "category")
_CURES = {
    LineFault.BLANK: "delete it",
    LineFault.HEADER: "delete it",
    LineFault.BOM: "save the file as UTF-8 without BOM",
    LineFault.NOT_INTEGER: "write the index of the class, from 0",
}


def read_list(request: Request, scanner: Scanner) -> Reading:
    reading, scan = Reading("sample"), _scan(request.path, scanner)
    if isinstance(scan, Problem):
        add_problem(reading, scan)
        return reading
    labels, faults = scan
    if not labels and not faults:
        add_empty(reading, request.path, "write `name label` on each line")
        return reading
    reading.amounts = {label: use.samples for label, use in labels.items()}
    reading.covered.append(plural(sum(reading.amounts.values()), "label"))
    reading.skipped.append(Skipped("the images", "a list does not say which folder they are in"))
    for fault, tally in faults.items():
        reading.add("malformed-annotation-line", _malformed(request.path, fault, tally))

    def place_of(label: int) -> Place:
        samples, line = labels[label]
        return file_place(request.path, f"label {label}, in {plural(samples, 'sample')}", line)

    if strays := stray_labels(reading, request):
        help = likely_cure(reading, request, strays)
        finding = out_of_range("the list has the label", strays, request, place_of(strays[0]), help)
        reading.add("label-out-of-range", finding)
    elif not faults:
        check_numbering(reading, request, "label-out-of-range", place_of)
    return reading


def _scan(path: str, scanner: Scanner) -> tuple[Mapping[int, LabelUse], Mapping[LineFault, Tally]] | Problem:
    if path.lower().endswith(TABLE_SUFFIXES):
        text = scanner.text_lines(path)
        return text if isinstance(text, Problem) else _read_table(text.lines)
    listed = scanner.label_list(path)
    return listed if isinstance(listed, Problem) else (listed.labels, listed.faults)


def _read_table(lines: Sequence[str]) -> tuple[Mapping[int, LabelUse], Mapping[LineFault, Tally]]:
    """The labels are in the column that a header calls so, or else in the last. As in pandas, blank lines are fine."""
    first = lines[0].lstrip("\ufeff") if lines else ""
    delimiter = max(",\t;", key=first.count)
    header = _cells(first.lower(), delimiter)
    column = next((header.index(name) for name in _LABEL_COLUMNS if name in header), len(header) - 1)
    labels: dict[int, LabelUse] = {}
    faults: Tallies[LineFault] = Tallies()
    for number, line in enumerate(lines, 1):
        cell = "".join(_cells(line.lstrip("\ufeff"), delimiter)[column : column + 1])
        if _INTEGER.fullmatch(cell):
            samples, first_line = labels.get(int(cell), (0, number))
            labels[int(cell)] = LabelUse(samples + 1, first_line)
        elif number > 1 and line.strip():
            faults.add(LineFault.NOT_INTEGER if cell else LineFault.NO_LABEL, number, line)
    return labels, faults.result()


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))] or [""]
    except csv.Error:
        return [""]


def _malformed(path: str, fault: LineFault, tally: Tally) -> Finding:
    first, *others = (example.position for example in tally.examples)
    more = f", like {tally.total - 1:,} more" if tally.total > 1 else ""
    is_table = path.lower().endswith(TABLE_SUFFIXES)
    usual = "give every row a label" if is_table else "write `name label`, with one space between them"
    return Finding(
        f"line {first} of `{relative(path)}` {fault.value}{more}",
        file_place(path, line=first),
        tuple(file_place(path, "and this", line) for line in others[:2]),
        outcome="an error when the line is parsed, or FileNotFoundError when its sample is drawn",
        help=_CURES.get(fault, usual),
    )
