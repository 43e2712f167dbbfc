"""Finding a dataset's files, and reporting those that cannot be read."""

from __future__ import annotations

import os
from typing import Sequence

from mmlint.datasets.facts import Cause, FileFaults, Problem
from mmlint.datasets.scanner import Scanner
from mmlint.findings import Finding, Place, Severity, Skipped, Span
from mmlint.report.text import relative
from mmlint.rules.data.files import CURES, describe
from mmlint.survey.request import Reading, file_place, further_files
from mmlint.wording import listing, plural

_ABSENT = (Cause.MISSING, Cause.DANGLING_LINK)


def find_files(reading: Reading, path: str, suffixes: Sequence[str], scanner: Scanner) -> tuple[str, Sequence[str]]:
    """A folder and names in it: the one file that `path` is, or those below it."""
    if not os.path.isdir(path):
        return os.path.dirname(path), [os.path.basename(path)]
    listed = scanner.files(path, suffixes)
    if isinstance(listed, Problem):
        add_problem(reading, listed)
        return path, ()
    add_faults(reading, "folder", listed.faults)
    if not listed.names:
        add_empty(reading, path, f"it needs files that end in {listing(suffixes, conjunction='or')}")
    return path, listed.names


def add_empty(reading: Reading, path: str, help: str) -> None:
    reading.add("empty-dataset", Finding(f"`{relative(path)}` has no samples", file_place(path), help=help))


def add_problem(reading: Reading, problem: Problem) -> None:
    """For the file or folder that a scan starts from."""
    if problem.cause.unchecked:
        reading.skipped.append(Skipped(f"`{relative(problem.path)}`", f"it {describe(problem)}"))
        return
    message = f"`{relative(problem.path)}` {describe(problem)}"
    finding = Finding(message, _place(problem), outcome="the dataset cannot be built", help=CURES.get(problem.cause))
    reading.add("unreadable-file", finding)


def add_faults(reading: Reading, noun: str, faults: FileFaults, help: str = "replace or remove it") -> None:
    for cause, (paths, (first, *_)) in faults.items():
        if cause.unchecked:
            reading.skipped.append(Skipped(plural(len(paths), noun), f"`{relative(first.path)}` {describe(first)}"))
            continue
        more = f", like {len(paths) - 1:,} more" if len(paths) > 1 else ""
        finding = Finding(
            f"the {noun} `{relative(first.path)}` {describe(first)}{more}",
            _place(first),
            further_files(paths),
            outcome=f"training fails when it reaches such a {noun}",
            help=CURES.get(cause, help),
            files=paths,
        )
        reading.add("missing-sample-file" if cause in _ABSENT else "unreadable-file", finding, Severity.ERROR)


def _place(problem: Problem) -> Place:
    return Place("", Span(problem.path, problem.line, problem.line and (problem.column or 1)))
