"""Facts kept between runs, each tied to the state of the file it came from."""

from __future__ import annotations

import marshal
import os
import time
from typing import Any, Callable, Tuple

from mmlint.cache import Cache
from mmlint.datasets.facts import Names, Problem
from mmlint.datasets.scanning.files import attempt, file_status
from mmlint.datasets.scanning.workers import Workers
from mmlint.records import NamedTuple

Stamp = Tuple[int, int, int, int]

SETTLING_NS = 2_000_000_000
"""The coarsest clock of a file system. A file written this recently could change again and keep its stamp."""

_MARSHAL_VERSION = 4  # Every supported Python reads it.


def stamp(status: os.stat_result) -> Stamp:
    # `cp -p`, rsync and unzip set the old mtime on new content, but cannot set the ctime.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def is_settled(file_stamp: Stamp) -> bool:
    return abs(time.time_ns() - file_stamp[1]) > SETTLING_NS


def load_entry(cache: Cache, kind: str, path: str) -> dict[Any, Any]:
    content = cache.read(kind, os.path.abspath(path))
    try:
        entry = marshal.loads(content) if content else {}
    except (EOFError, ValueError, TypeError):
        return {}
    return entry if isinstance(entry, dict) else {}


def store_entry(cache: Cache, kind: str, path: str, entry: dict[Any, Any]) -> None:
    if cache.folder is not None:
        cache.write(kind, os.path.abspath(path), marshal.dumps(entry, _MARSHAL_VERSION))


class Readings(NamedTuple):
    records: list[tuple[str, Any]]
    """Each path with what was read from it, in the order asked for."""
    absent: list[Problem]
    problems: list[Problem]
    unreached: int


def read_files(
    what: str,
    kind: str,
    read: Callable[[str], Any],
    folder: str,
    names: Names,
    cache: Cache,
    workers: Workers,
    *,
    heavy: bool = True,
) -> Readings:
    """Apply `read` to the files that changed since it last saw them. It gives built-in types.

    Work that is not `heavy` holds the GIL, and gets threads only on slow storage.
    Problems are never cached: a passing fault of the disk or the network must not be remembered.
    """
    known = load_entry(cache, kind, folder)
    distinct = list(dict.fromkeys(names))
    absent, stale = [], []
    results: dict[str, Any] = {}
    statuses = workers.map_light("files", lambda name: file_status(os.path.join(folder, name)), distinct)
    for name, status in zip(distinct, statuses):
        if isinstance(status, Problem):
            absent.append(status)
        elif name in known and known[name][0] == stamp(status):
            results[name] = known[name][1]
        else:
            # Judged before the read, since the file must have been at rest from then on.
            stale.append((name, stamp(status), is_settled(stamp(status))))
    learnt = False
    try:
        spread = workers.map_heavy if heavy else workers.map_light
        fresh = spread(what, lambda item: attempt(read, os.path.join(folder, item[0])), stale)
        for result, (name, file_stamp, settled) in zip(fresh, stale):
            results[name] = result
            if settled and not isinstance(result, Problem):
                known[name], learnt = (file_stamp, result), True
        if learnt and not workers.out_of_time():
            # Splits share folders, so other names stay for as long as their files do.
            for name in known.keys() - results.keys():
                if not os.path.exists(os.path.join(folder, name)):
                    del known[name]
    finally:
        # Also on Ctrl-C, so that the next run goes on from here.
        if learnt:
            store_entry(cache, kind, folder, known)
    reached = [(os.path.join(folder, name), results[name]) for name in names if name in results]
    records = [record for record in reached if not isinstance(record[1], Problem)]
    problems = [result for result in results.values() if isinstance(result, Problem)]
    return Readings(records, absent, problems, len(distinct) - len(absent) - len(results))
