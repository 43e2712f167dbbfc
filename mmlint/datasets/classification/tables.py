"""The labels in a CSV or TSV file, as pandas and spreadsheets write them."""

from __future__ import annotations

import contextlib
import csv
import functools
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from itertools import islice
from typing import Iterator, Sequence

from mmlint.datasets.classification.facts import LabelList, LabelUse, LineFault
from mmlint.datasets.facts import Cause, Names
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.datasets.scanning.tallies import Tallies
from mmlint.datasets.scanning.text import BOM, MAX_TEXT_BYTES, read_lines
from mmlint.records import NamedTuple
from mmlint.wording import listing

_SAMPLE_ROWS = 2000
_ROWS_FOR_THE_DELIMITER = 50
_END = "end of the file"

_LABEL = re.compile(r"(gt|true)?(labels?|targets?|class(es)?|category)(id|idx|index|names?)?|标签|类别")
_NO_LABEL = re.compile(
    r"|unnamed\d+|index|idx|(image|img|file|sample|patient)?(id|name|path|url)|images?|img|files?|fname"
    r"|k?fold(id)?|split|(sub)?set|is(val(id)?|train|test)|width|height"
)
_FILE_SUFFIX = re.compile(r"\S\.[A-Za-z]\w{1,4}$")
_NUMBER = re.compile(r"[-+]?\d{1,18}(?:[.,]\d{0,30})?(?:[eE][-+]?\d\d?)?")
_TOTAL = re.compile(r"(grand)?total|sum|合计|总计")
_NUMBERS = re.compile(r"[\[(]?[-+]?\.?\d[-+\d\s.,;|eE]*[\])]?")
"""A fraction, or several labels in one cell."""
_MISSING = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>"))


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_label_table(path: str, wanted: str | None) -> LabelList:
    """`wanted` is a column's name, or its number from 1."""
    lines = [f"{line}\n" for line in read_lines(path).lines]
    lines[:1] = [line.lstrip(BOM) for line in lines[:1]]
    with _cells_of_any_size():
        delimiter = max(
            ",\t;|", key=lambda mark: _regularity(list(islice(_rows(lines, mark), _ROWS_FOR_THE_DELIMITER)))
        )
        sample = _without_title(list(islice(_rows(lines, delimiter), _SAMPLE_ROWS)))
        if not sample:
            return LabelList(path, 0, Names(), {}, {})
        header = sample[0].cells if _is_header(sample, wanted) else None
        body = sample[1:] if header else sample
        titles = header or [str(number) for number in range(1, len(sample[0].cells) + 1)]
        column = _choose(titles, body) if wanted is None else _find(titles, wanted)
        rows = (row for row in _rows(lines, delimiter, to_the_end=True) if row.line >= sample[0].line + bool(header))
        return _count(path, rows, titles, column, _holds_names([row.cell(column) for row in body]))


@contextlib.contextmanager
def _cells_of_any_size() -> Iterator[None]:
    """A run-length encoded mask exceeds the module's default."""
    usual = csv.field_size_limit(MAX_TEXT_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def _rows(lines: list[str], delimiter: str, *, to_the_end: bool = False) -> Iterator[_Row]:
    """Those that are not empty. A last line of our own shows whether a quote is left open."""
    reader, line = csv.reader([*lines, _END], delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                if cells != [_END] and to_the_end:
                    raise UnreadableFile(Cause.SYNTAX, "a quote that opens here is never closed", line)
            elif any(stripped := [cell.strip() for cell in cells]):
                yield _Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(Cause.SYNTAX, str(error), line) from None


def _regularity(rows: Sequence[_Row]) -> tuple[int, int]:
    """How many rows have the commonest number of cells above one, and that number."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _without_title(rows: list[_Row]) -> list[_Row]:
    """Lines above the table fill one cell: a title, a comment, or Excel's `sep=;`."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    start = next((index for index, count in enumerate(filled) if count > 1), 0)
    if start and not rows[start - 1].cells[0]:  # the header of pandas' index and one column
        start -= 1
    return rows[start:] if not any(_is_data(cell) for row in rows[:start] for cell in row.cells) else rows


def _is_data(cell: str) -> bool:
    return bool(_NUMBERS.fullmatch(cell) or (" " not in cell and _FILE_SUFFIX.search(cell)))


def _is_header(rows: Sequence[_Row], wanted: str | None) -> bool:
    first = rows[0].cells
    if any(_LABEL.fullmatch(_plain(cell)) or (cell == wanted and not cell.isdigit()) for cell in first):
        return True
    recurs = any(row.cells != first and row.cell(n) == cell for row in rows[1:] for n, cell in enumerate(first) if cell)
    return not recurs and not any(map(_is_data, first))


def _plain(title: str) -> str:
    return "".join(letter for letter in title.casefold() if letter.isalnum())


def _find(titles: Sequence[str], wanted: str) -> int:
    for spelt in str, _plain:
        if len(found := [index for index, title in enumerate(titles) if spelt(title) == spelt(wanted)]) == 1:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(titles):
        return int(wanted) - 1
    raise UnreadableFile(Cause.WHICH_COLUMN, f"`{wanted}` is not one of {_listed(titles, range(len(titles)))}")


def _choose(titles: Sequence[str], rows: Sequence[_Row]) -> int:
    columns = [[row.cell(index) for row in rows] for index in range(len(titles))]
    called = [index for index, title in enumerate(titles) if _LABEL.fullmatch(_plain(title))]
    others = [index for index, title in enumerate(titles) if not _NO_LABEL.fullmatch(_plain(title))]
    others = [index for index in others if not any(map(_FILE_SUFFIX.search, columns[index][:9]))]
    others = [index for index in others if not _MISSING.issuperset(columns[index])] or others
    if len(others) > 1:  # An id differs in every row.
        others = [index for index in others if len(set(columns[index])) < len(rows)] or others
    candidates = called or others
    if len(candidates) == 1:
        return candidates[0]
    numbered = [index for index in candidates if not _holds_names(columns[index])]
    # A class's number and its name say the same.
    kinds = {len(set(columns[index])) for index in candidates} | {len(set(zip(*map(columns.__getitem__, candidates))))}
    if called and len(numbered) == len(kinds) == 1:
        return numbered[0]
    raise UnreadableFile(Cause.WHICH_COLUMN, f"it could be {_listed(titles, candidates or range(len(titles)))}")


def _listed(titles: Sequence[str], columns: Sequence[int]) -> str:
    return listing((f"`{titles[index] or index + 1}`" for index in columns), 12, "or")


def _holds_names(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if cell not in _MISSING]
    return sum(not _NUMBERS.fullmatch(cell) for cell in given) * 2 > len(given)


@functools.lru_cache(maxsize=4096)
def _whole_number(cell: str) -> str | None:
    """Its plain digits. pandas writes `3.0` once a column has a gap, and numpy `3.000e+00`."""
    number = Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
    return str(int(number)) if number is not None and number == int(number) else None


def _count(path: str, rows: Iterator[_Row], titles: list[str], column: int, as_names: bool) -> LabelList:
    faults: Tallies[LineFault] = Tallies()
    samples: Counter[str] = Counter()
    first: dict[str, int] = {}
    for row in rows:
        cell = row.cell(column)
        if row.cells == titles and not cell.isdigit():
            faults.add(LineFault.HEADER, row.line, cell)
        elif any(row.cells[len(titles) :]):
            faults.add(LineFault.EXTRA_CELLS, row.line, cell)
        elif cell in _MISSING:
            faults.add(LineFault.EMPTY_CELL, row.line, cell)
        elif column and _TOTAL.fullmatch(row.cells[0].casefold().rstrip(":")):
            faults.add(LineFault.TOTAL, row.line, cell)
        elif key := cell if as_names else _whole_number(cell):
            samples[key] += 1
            first.setdefault(key, row.line)
        else:
            faults.add(LineFault.NOT_INTEGER, row.line, cell)
    keys = sorted(samples) if as_names else sorted(samples, key=int)
    commonest: dict[str, str] = {}
    for name, _ in samples.most_common() if as_names else ():
        if commonest.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name) != name:
            faults.add(LineFault.OTHER_SPELLING, first[name], name)
    labels = {n if as_names else int(key): LabelUse(samples[key], first[key]) for n, key in enumerate(keys)}
    names = tuple(keys) if as_names else ()
    return LabelList(path, sum(samples.values()), Names(), labels, faults.result(), titles[column], names)
