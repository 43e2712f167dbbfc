"""Opening files without hanging, and turning what goes wrong into problems."""

from __future__ import annotations

import errno
import os
import stat
from typing import BinaryIO, Callable, Iterable, TypeVar

from mmlint.datasets.facts import MAX_EXAMPLES, Cause, FileFault, Names, Problem

T = TypeVar("T")

# Without O_NONBLOCK, opening a FIFO waits for a writer. It has no effect on regular files.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

PATH_ERRORS = (OSError, ValueError)
"""ValueError is for a name that no file can have: one with a NUL, or a surrogate that stands for no byte."""


class UnreadableFile(Exception):
    """Carries a cause out of a reader, to `attempt`."""

    def __init__(
        self,
        cause: Cause,
        detail: str = "",
        line: int | None = None,
        column: int | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(detail)
        self.cause, self.detail = cause, detail
        self._problem = Problem("", cause, detail, line, column, hint)

    def at(self, path: str) -> Problem:
        return self._problem._replace(path=path)


def attempt(read: Callable[..., T], path: str, *arguments: object) -> T | Problem:
    """What `read(path, *arguments)` gives, or why it could not read that path."""
    try:
        return read(path, *arguments)
    except UnreadableFile as error:
        return error.at(path)
    except OSError as error:
        return os_problem(path, error)


def is_remote(path: str) -> bool:
    return "://" in path


def os_problem(path: str, error: Exception) -> Problem:
    if is_remote(path):
        return Problem(path, Cause.REMOTE)
    code = getattr(error, "errno", None)
    if code == errno.ELOOP:
        return Problem(path, Cause.LINK_LOOP)
    if code == errno.EISDIR:
        return Problem(path, Cause.IS_FOLDER)
    # Windows calls a name with a tab or a `?` an invalid argument.
    if code in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL) or isinstance(error, ValueError):
        return Problem(path, Cause.DANGLING_LINK if os.path.islink(path) else Cause.MISSING)
    return Problem(path, Cause.UNREADABLE, getattr(error, "strerror", None) or str(error))


def file_status(path: str) -> os.stat_result | Problem:
    """The status of a regular file."""
    try:
        status = os.stat(path)
    except PATH_ERRORS as error:
        return os_problem(path, error)
    if stat.S_ISREG(status.st_mode):
        return status
    return Problem(path, Cause.IS_FOLDER if stat.S_ISDIR(status.st_mode) else Cause.NOT_REGULAR)


def file_problem(path: str) -> Problem | None:
    status = file_status(path)
    return with_hint(status) if isinstance(status, Problem) else None


def folder_problem(path: str) -> Problem | None:
    try:
        return None if stat.S_ISDIR(os.stat(path).st_mode) else Problem(path, Cause.NOT_FOLDER)
    except PATH_ERRORS as error:
        return with_hint(os_problem(path, error))


def require_file(path: str) -> os.stat_result:
    status = file_status(path)
    if isinstance(status, Problem):
        raise UnreadableFile(status.cause, status.detail)
    return status


def open_file(path: str) -> BinaryIO:
    require_file(path)
    return open(os.open(path, READ_FLAGS), "rb")


def read_bytes(path: str, limit: int) -> bytes:
    with open_file(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > limit:
            raise UnreadableFile(Cause.OVER_LIMIT, f"larger than {limit:,} bytes")
        return file.read(size)


def with_hint(problem: Problem) -> Problem:
    """Point a missing file at a neighbour that differs in case, in surrounding spaces or in suffix."""
    if problem.cause is not Cause.MISSING:
        return problem
    folder, name = os.path.split(problem.path.rstrip("/"))
    try:
        neighbours = os.listdir(folder or ".")
    except PATH_ERRORS:
        return problem
    wanted = name.strip().lower()
    stem = os.path.splitext(wanted)[0]
    near = sorted(other for other in neighbours if stem and other != name and other.lower().startswith(stem))
    matches = [other for other in near if other.lower() == wanted] or [
        other for other in near if other.lower() == stem or os.path.splitext(other.lower())[0] in (stem, wanted)
    ]
    return problem._replace(hint=os.path.join(folder, matches[0])) if matches else problem


class FaultLog:
    """Groups problems by cause. Beyond the first few of each, it keeps only the path."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self._groups: dict[Cause, tuple[list[str], list[Problem]]] = {}
        for problem in problems:
            self.add(problem)

    def add(self, problem: Problem) -> None:
        paths, examples = self._groups.setdefault(problem.cause, ([], []))
        paths.append(problem.path)
        if len(examples) < MAX_EXAMPLES:
            examples.append(with_hint(problem))

    def faults(self) -> dict[Cause, FileFault]:
        return {cause: FileFault(Names(paths), tuple(examples)) for cause, (paths, examples) in self._groups.items()}
