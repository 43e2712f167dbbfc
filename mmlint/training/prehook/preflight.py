"""The pre-hook: check a live config, report once, and stop a run that would fail."""

from __future__ import annotations

import contextlib
import os
import time
import traceback
import weakref
from typing import TYPE_CHECKING, Any

from mmlint.training.guard.hook import register_label_guard
from mmlint.training.prehook.judging import JUDGE, Judgement
from mmlint.training.prehook.observation import observe, observe_failure
from mmlint.training.prehook.ranks import Process, Verdict, this_process
from mmlint.training.switches import Mode, chosen_mode, never_fatal, say, scan_seconds

if TYPE_CHECKING:
    from mmlint.engine import Result

_SLACK_SECONDS = 60.0
"""How much longer than the scan's time limit the other ranks wait for rank 0."""
_CONFIG_MODULES = ("mmengine.config.config", "mmcv.utils.config")


class Prehook:
    def __init__(self) -> None:
        self.reached = False
        self._seen: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()

    def has_seen(self, cfg: object) -> bool:
        return id(cfg) in self._seen

    def check(self, cfg: Any, *, final: bool, testing: bool = False) -> Result | None:
        """`final` says that the script has applied its command line, and is about to build."""
        self.reached = True
        mode = chosen_mode()
        result = None if mode is Mode.OFF else self._pass_or_stop(cfg, mode, final=final, testing=testing)
        # A config that was stopped is not remembered: a notebook may try it again.
        with contextlib.suppress(TypeError):  # a plain dict has no weak references
            self._seen[id(cfg)] = cfg
        return result

    @staticmethod
    def _pass_or_stop(cfg: Any, mode: Mode, *, final: bool, testing: bool) -> Result | None:
        judgement, stop = None, False
        with never_fatal("the check"):
            process = this_process(cfg.get("launcher") if hasattr(cfg, "get") else None, final=final)
            verdict = Verdict()
            if process.rank:
                stop = verdict.says_stop(scan_seconds() + _SLACK_SECONDS)
            else:
                judgement = _judge(cfg, process, mode, final=final, testing=testing)
                stop = judgement is not None and not judgement.ok and mode is Mode.STOP
                verdict.announce(stop=stop)
        if stop:
            raise SystemExit(1)
        return judgement.result if judgement else None


PREHOOK = Prehook()


def preflight(cfg: Any) -> Result | None:
    """Check the mmengine or mmcv `Config` that is about to be trained, and print the report.

    Raises `SystemExit(1)` on an error, unless `MMLINT` is `warn` or `off`. A failure of mmlint itself is only printed.
    Returns None where this process has no result: on every rank but the first, and under `mmlint run --python`.
    """
    register_label_guard()
    return PREHOOK.check(cfg, final=False)


def report_load_failure(error: Exception) -> bool:
    """Report on the config if `error` came from loading it. False if the traceback has more to tell."""
    with never_fatal("the check"):
        path = _file_being_loaded(error)
        if path is None or chosen_mode() is not Mode.STOP:
            return False
        is_first = not this_process().rank
        explained = not JUDGE.decide(observe_failure(path), scan_seconds(), quiet=not is_first).ok
        if explained and not is_first:
            time.sleep(_SLACK_SECONDS)  # the launcher ends this rank once the first has reported
        return explained
    return False


def _file_being_loaded(error: Exception) -> str | None:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") in _CONFIG_MODULES:
            path = frame.f_locals.get("filename") or getattr(frame.f_locals.get("self"), "filename", None)
            loading = frame.f_code.co_name in ("fromfile", "merge_from_dict")
            return str(path) if loading and path and os.path.isfile(path) else None
    return None


def _judge(cfg: Any, process: Process, mode: Mode, *, final: bool, testing: bool) -> Judgement | None:
    with never_fatal("the check"):
        judgement = JUDGE.decide(observe(cfg, process, final=final, testing=testing), scan_seconds())
        if not judgement.ok:
            stage = "the test" if testing else "training"
            stopped = f"{stage} is stopped; MMLINT=warn would let it go on"
            say(stopped if mode is Mode.STOP else f"{stage} goes on, as MMLINT=warn is set")
        return judgement
    return None
