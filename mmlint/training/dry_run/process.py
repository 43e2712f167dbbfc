"""Running a job in a child of the training interpreter."""

from __future__ import annotations

import contextlib
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, NamedTuple

from mmlint.engine import Settings, UsageError
from mmlint.project.environments import find_interpreter

Event = Dict[str, Any]
CHILD = os.path.join(os.path.dirname(os.path.abspath(__file__)), "child", "__main__.py")
TIME_LIMIT = "MMLINT_TIME_LIMIT"
_POLL_SECONDS = 0.1
_WINDOWS = os.name == "nt"
_NEW_PROCESS_GROUP = 0x200
_LAST_WORDS = 4096

INSTALLS = {
    "torch": ("torch", "torch"),
    "mmengine": ("mmengine", "mmengine"),
    "mmcv": ("'mmcv-full<2'", "'mmcv>=2'"),
    "mmcls": ("'mmcls<1'", "'mmcls>=1.0.0rc0'"),
    "mmpretrain": ("mmpretrain", "mmpretrain"),
    "mmseg": ("'mmsegmentation<1'", "'mmsegmentation>=1'"),
    "mmdet": ("'mmdet<3'", "'mmdet>=3'"),
    "mmrotate": ("'mmrotate<1'", "'mmrotate>=1.0.0rc0'"),
    "mmdet3d": ("'mmdet3d<1.1'", "'mmdet3d>=1.1'"),
    "mmyolo": ("mmyolo", "mmyolo"),
}
"""For each package, the requirement that provides it in either generation."""


class Answers(NamedTuple):
    events: list[Event]
    overran: float | None
    """The time limit, if it ended the child."""
    died: str | None
    """How the child ended, if it did so by itself and without an answer."""

    def all(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["event"] == kind]

    def last(self, kind: str) -> Event | None:
        return next(reversed(self.all(kind)), None)


def run_job(
    job: Event, settings: Settings, seconds: float, watch: Callable[[list[Event]], None] | None = None
) -> Answers:
    """`watch` is shown the events so far, several times a second. A missing framework raises `UsageError`."""
    python, seconds = _interpreter(settings), _time_limit(seconds)
    with contextlib.ExitStack() as stack:
        scratch = tempfile.mkdtemp(prefix="mmlint-")
        # Windows may hold a killed child's files for a moment longer.
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        answers, log, job_file = (Path(scratch, name) for name in ("answers", "log", "job"))
        answers.touch()
        log.touch()
        whole = {**job, "options": settings.cfg_options, "scratch": scratch, "answers": str(answers)}
        job_file.write_text(json.dumps({**whole, "seconds": seconds}), encoding="utf-8")
        command = [python, "-B", CHILD, str(job_file)]
        status = execute(command, settings.working_directory, log, seconds, lambda: watch and watch(_events(answers)))
        result = Answers(_events(answers), seconds if status is None else None, None)
        if status is not None and not result.last("end"):
            result = result._replace(died=_ending(status, log))
    if missing := result.last("missing"):
        raise UsageError(_advice(missing, python, job["generations"][0]))
    return result


def execute(command: list[str], folder: str, log: Path, seconds: float, tick: Callable[[], object]) -> int | None:
    """The exit status, or None if time ran out. Nothing that the command started outlives it."""
    deadline = time.monotonic() + seconds
    # In a group of its own, the child does not get Ctrl-C, and is ended below with all that it has started.
    apart: dict[str, Any] = {"creationflags": _NEW_PROCESS_GROUP} if _WINDOWS else {"start_new_session": True}
    try:
        with log.open("wb") as output:
            child = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **apart
            )
    except OSError as error:
        raise UsageError(f"`{command[0]}` does not run: {error.strerror}") from error
    try:
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return child.wait(_POLL_SECONDS)
            tick()
        return None
    finally:
        with contextlib.suppress(OSError):
            if not _WINDOWS:
                os.killpg(child.pid, signal.SIGKILL)
            elif child.poll() is None:  # a virtual environment's python.exe only starts the real one
                taskkill = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "taskkill.exe")
                subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        child.kill()
        child.wait()


def _interpreter(settings: Settings) -> str:
    if settings.python is None:
        found = find_interpreter(settings.working_directory)
        return found if found and not _is_in_checkout(found, settings) else sys.executable
    given = os.path.expanduser(settings.python)
    inside = [os.path.join(given, name) for name in ("bin/python", "Scripts/python.exe", "python.exe")]
    return os.path.abspath(next(filter(None, map(shutil.which, [given, *inside])), given))


def _is_in_checkout(python: str, settings: Settings) -> bool:
    """A checkout can bring any program under that name. A link counts where it lies and where it leads."""
    root = Path(settings.working_directory).resolve()
    tops = [root, *(folder for folder in root.parents if (folder / ".git").exists())]
    places = (Path(os.path.abspath(python)), Path(python).parent.resolve() / "python", Path(python).resolve())
    return any(top in place.parents for top in tops for place in places)


def _time_limit(default: float) -> float:
    text = os.environ.get(TIME_LIMIT)
    with contextlib.suppress(ValueError):
        seconds = float(text or default)
        if seconds > 0 and math.isfinite(seconds):
            return min(seconds, 1e6)
    raise UsageError(f"{TIME_LIMIT} must be a number of seconds above 0, not `{text}`")


def _events(answers: Path) -> list[Event]:
    *complete, _ = answers.read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in complete]


def _ending(status: int, log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _LAST_WORDS))
        words = file.read().decode("utf-8", "replace").strip().rpartition("\n")[2][:200]
    how = f"signal {-status}" if status < 0 else f"status {status}"
    return f"the interpreter ended with {how}" + (f" after printing: {words}" if words else "")


def _advice(missing: Event, python: str, generation: int) -> str:
    package, why = missing["package"], missing["why"].partition("\n")[0]
    installer = "pip" if package in ("torch", "mmengine") else "mim"
    return (
        f"{python} cannot provide `{package}` ({why}); pass the training environment's interpreter with --python, "
        f"or run `{installer} install {INSTALLS[package][generation - 1]}`"
    )
