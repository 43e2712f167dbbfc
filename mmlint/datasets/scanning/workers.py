"""Running one function over many files: threads, the deadline, progress and Ctrl-C."""

from __future__ import annotations

import math
import os
import time
from itertools import islice
from typing import Callable, Iterable, Iterator, Sequence, TypeVar

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]

MAX_DECODING_THREADS = 8
WAITING_THREADS = 16
SLOW_STORAGE_SECONDS = 0.0005
"""A small read that takes this long is waiting on a disk or a network, and threads will overlap the waits."""
_TICK_SECONDS = 0.05
_MAX_BATCH = 64
_ITEMS_BETWEEN_CHECKS = 10_000


class Workers:
    """Results come in the order of the items, and end early when time runs out."""

    def __init__(self, deadline: float | None = None, progress: Progress | None = None) -> None:
        self._deadline = deadline
        self._progress = progress

    def out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    def seconds_left(self) -> float:
        return math.inf if self._deadline is None else self._deadline - time.monotonic()

    def check_time(self) -> None:
        """For the scan of one file, which has no use for half a result."""
        if self.out_of_time():
            raise UnreadableFile(Cause.OUT_OF_TIME)

    def in_time(self, items: Iterable[T]) -> Iterator[T]:
        """The items, with `check_time` now and then."""
        rest = iter(items)
        while batch := list(islice(rest, _ITEMS_BETWEEN_CHECKS)):
            self.check_time()
            yield from batch

    def report(self, what: str, done: int, total: int) -> None:
        if self._progress is not None:
            self._progress(what, done, total)

    def map_light(self, what: str, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """For small reads. On fast storage threads would only fight over the GIL, so they start if it proves slow."""
        done, batch = 0, 1
        since, done_since = time.monotonic(), 0
        while done < len(items) and not self.out_of_time():
            results = list(map(work, items[done : done + batch]))
            yield from results
            done, batch = done + len(results), min(batch * 2, _MAX_BATCH)
            elapsed = time.monotonic() - since
            if elapsed > _TICK_SECONDS or done == len(items):
                self.report(what, done, len(items))
                if elapsed > SLOW_STORAGE_SECONDS * (done - done_since):
                    yield from self._threaded(what, work, items, done, WAITING_THREADS)
                    return
                since, done_since = time.monotonic(), done

    def map_heavy(self, what: str, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        """For decoding, during which Pillow drops the GIL. One thread more than cores covers waits for storage."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return self._threaded(what, work, items, 0, min(cores + 1, MAX_DECODING_THREADS))

    def _threaded(self, what: str, work: Callable[[T], R], items: Sequence[T], start: int, threads: int) -> Iterator[R]:
        if start == len(items) or self.out_of_time():
            return
        import threading

        waiting = iter(range(start, len(items)))
        taking = threading.Lock()
        results: dict[int, R] = {}
        failures: list[BaseException] = []
        stopped, last_taken = threading.Event(), threading.Event()

        def serve() -> None:
            try:
                while not stopped.is_set():
                    with taking:
                        index = next(waiting, None)
                    if index is None:
                        break
                    results[index] = work(items[index])
            except BaseException as error:
                failures.append(error)
            last_taken.set()

        done = start
        try:
            # Daemons, unlike an executor's threads, are not joined at exit: a stuck read cannot hold up Ctrl-C.
            for _ in range(min(threads, len(items) - start)):
                threading.Thread(target=serve, name="mmlint-scan", daemon=True).start()
            while done < len(items) and not self.out_of_time():
                last_taken.wait(_TICK_SECONDS)
                last_taken.clear()
                if failures:
                    raise failures[0]
                while done in results:
                    yield results.pop(done)
                    done += 1
                self.report(what, done, len(items))
        finally:
            stopped.set()
