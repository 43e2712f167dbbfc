"""Running a script in this very process, so that signals and exit status are its own."""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import NoReturn, Sequence

from mmlint.training.prehook.interception import INTERCEPTION
from mmlint.training.prehook.preflight import PREHOOK, report_load_failure
from mmlint.training.prehook.ranks import this_process
from mmlint.training.switches import Mode, chosen_mode, say

HELP_OPTIONS = ("-h", "--help")
_FRAMEWORKS = ("torch", "mmcv", "mmengine")


def run_behind_prehook(script: str, arguments: Sequence[str]) -> None:
    with open(script, "rb") as file:
        source = file.read()
    sys.argv = [script, *arguments]
    INTERCEPTION.install(meant_to_train=True)
    try:
        _execute(source, os.path.abspath(script))
    except SystemExit as stop:
        if not stop.code:
            _admit_if_unchecked()
        raise
    except Exception as error:
        if not report_load_failure(error):
            _print_crash(error)
        sys.exit(1)
    _admit_if_unchecked()


def become(command: list[str]) -> NoReturn:
    """Hand the process over to another program."""
    if os.name != "nt":
        os.execv(command[0], command)
    import signal
    import subprocess

    # On Windows `execv` returns to the prompt at once, and splits arguments at spaces.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the console sends Ctrl-C to the child too
    sys.exit(child.wait())


def _execute(source: bytes, path: str) -> None:
    """Unlike `runpy`, this leaves the script as `__main__` for its threads and exit handlers."""
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path
    exec(compile(source, path, "exec", dont_inherit=True), vars(main))


def _print_crash(error: Exception) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)
    if isinstance(error, ModuleNotFoundError) and error.name in _FRAMEWORKS:
        say(f"the script ran in {sys.executable}; name the training interpreter with `mmlint run --python PATH`")


def _admit_if_unchecked() -> None:
    asked_for_help = any(word in HELP_OPTIONS for word in sys.argv)
    if not (PREHOOK.reached or asked_for_help or this_process().rank) and chosen_mode() is not Mode.OFF:
        say("nothing was checked, as no training was seen; if the script trains, call `mmlint.preflight(cfg)` in it")
