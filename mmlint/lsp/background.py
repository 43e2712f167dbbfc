"""Data checks, one at a time on a thread of their own, so that typing never waits for a dataset."""

from __future__ import annotations

import queue
import threading
import traceback
from typing import Callable, Mapping, Sequence

from mmlint.engine import Failure, Settings
from mmlint.lsp.projects import Linters
from mmlint.lsp.reports import Report, check
from mmlint.records import NamedTuple


class Job(NamedTuple):
    path: str
    texts: Mapping[str, str]
    without_data: Report


class _Superseded(BaseException):
    """Ends a scan. It is no `Exception`, which the linter would record as a rule's failure."""


class DataChecks:
    def __init__(self, settings: Settings, folders: Sequence[str], done: Callable[[Job, Report], None]) -> None:
        """`done` is called on the checks' thread."""
        self._settings, self._done = settings, done
        self._latest: dict[str, Job] = {}
        self._waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._running: Job | None = None
        self.reset(folders)
        # A daemon, so that a scan of slow storage cannot keep the server from ending.
        threading.Thread(target=self._work, name="mmlint-data", daemon=True).start()

    def reset(self, folders: Sequence[str]) -> None:
        self._linters = Linters(self._settings, folders, self._on_progress)

    def start(self, job: Job) -> None:
        self._latest[job.path] = job
        self._waiting.put(job)

    def cancel(self, path: str) -> None:
        self._latest.pop(path, None)

    def is_latest(self, job: Job) -> bool:
        return self._latest.get(job.path) is job

    def _work(self) -> None:
        while True:
            self._running = job = self._waiting.get()
            if not self.is_latest(job):
                continue
            try:
                linter = self._linters.get(job.path, job.texts)
                report = check(linter, linter.load(job.path))
            except _Superseded:
                continue
            except Exception:
                report = job.without_data._replace(failures=[Failure(job.path, "the data", traceback.format_exc())])
            self._done(job, report)

    def _on_progress(self, what: str, done: int, total: int) -> None:
        if self._running and not self.is_latest(self._running):
            raise _Superseded
