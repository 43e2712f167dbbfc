"""Trains a project for real, on the CPU, without paying for the framework's imports each time."""

from __future__ import annotations

import json
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from tests.mmlab.installation import TRAINABLE, MMLab

FINISHED = "finished"
HUNG = "hung"

WORKER = Path(__file__).with_name("worker.py")
MEMORY_CAP = 4 * 2**30
EXCEPTION_LINE = re.compile(r"^(?:\w+\.)*(?:\w*(?:Error|Exception)|StopIteration|error)(?::.*)?$", re.MULTILINE)
# Finalisers that fail after the crash, as mmcv's temporary config file does after a SyntaxError.
IGNORED_EXCEPTION = re.compile(r"^Exception ignored in.*\nTraceback.*\n(?: .*\n)+.*", re.MULTILINE)


@dataclass(frozen=True)
class Run:
    ending: str
    """FINISHED, HUNG, or the last error as Python printed it."""
    log: str

    @property
    def finished(self) -> bool:
        return self.ending == FINISHED


class Trainer:
    """Keeps one preloaded process for each framework that was asked for. One run at a time."""

    def __init__(self, mmlab: MMLab) -> None:
        self._mmlab = mmlab
        self._workers: dict[str, subprocess.Popen[str]] = {}

    def __enter__(self) -> Trainer:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers.values():
            worker.communicate()

    def train(
        self,
        framework: str,
        cwd: Path,
        config: str | Path = "config.py",
        args: Sequence[str] = (),
        *,
        script: str | Path | None = None,
        checkpoint: str | Path | None = None,
        seed: int = 0,
        time_limit: int = 30,
    ) -> Run:
        """Run `tools/train.py CONFIG --work-dir <temporary> ARGS` in `cwd`.

        With a `checkpoint` it is `tools/test.py CONFIG CHECKPOINT ARGS`.
        `script` stands in for the stock train.py. `seed` decides a run whose config sets none.
        `time_limit` is in CPU seconds.
        """
        cwd = Path(cwd).resolve()
        entry = cwd / script if script else self._mmlab.train_script(framework)
        with tempfile.TemporaryDirectory(prefix="train-") as scratch:
            log_file = Path(scratch, "log")
            # mmcls 0.x has no work folder for its test.
            folder = [] if checkpoint and framework == "mmcls-0" else ["--work-dir", f"{scratch}/work"]
            if checkpoint:
                entry, folder = entry if script else entry.with_name("test.py"), [str(checkpoint), *folder]
            job = {
                "argv": [str(entry), str(config), *folder, *args],
                "cwd": str(cwd),
                "scratch": scratch,
                "log": str(log_file),
                "seed": seed,
                "time_limit": time_limit,
                "memory_cap": MEMORY_CAP,
            }
            status = self._submit(framework, job)
            log = log_file.read_text(encoding="utf-8", errors="replace")
        for folder in (cwd, scratch, self._mmlab.site_packages(TRAINABLE[framework].generation)):
            log = log.replace(f"{folder}/", "")
        return Run(_ending(status, log), log)

    def _submit(self, framework: str, job: dict[str, object]) -> int:
        if framework not in self._workers:
            self._workers[framework] = self._start(framework)
        worker = self._workers[framework]
        print(json.dumps(job), file=worker.stdin, flush=True)
        answer = worker.stdout.readline()
        if not answer:
            del self._workers[framework]
            raise RuntimeError(f"the {framework} worker ended with status {worker.wait()}; see its stderr")
        return int(answer)

    def _start(self, framework: str) -> subprocess.Popen[str]:
        generation, package = TRAINABLE[framework]
        python, script = self._mmlab.python(generation), self._mmlab.train_script(framework)
        return subprocess.Popen(
            [python, "-u", "-W", "ignore:On January 1", WORKER, package, str(generation), script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**self._mmlab.env(), "PYTHONHASHSEED": "0"},
            text=True,
        )


def _ending(status: int, log: str) -> str:
    if status == 0:
        return FINISHED
    # torch reports the signal that ended a data loader worker as an error of the main process.
    if -status in (signal.SIGXCPU, signal.SIGALRM) or "killed by signal: CPU time limit exceeded" in log:
        return HUNG
    errors = EXCEPTION_LINE.findall(IGNORED_EXCEPTION.sub("", log))
    return errors[-1][:300] if errors and status > 0 else f"exit {status}"
