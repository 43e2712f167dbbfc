"""`mmlint run SCRIPT ARGS...`: the script runs in this very process, so signals and exit status are its own."""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import NoReturn

from mmlint.training.prehook.interception import INTERCEPTION
from mmlint.training.prehook.preflight import PREHOOK, report_load_failure
from mmlint.training.prehook.ranks import this_process
from mmlint.training.switches import DEFAULT_SECONDS, Mode, chosen_mode, say

_HELP = f"""\
Usage: mmlint run SCRIPT [ARGS]...

  Run a training script as `python SCRIPT ARGS...` would, and check its config
  just before the model is built. An error stops the run with exit status 1.

  mmlint run tools/train.py config.py --cfg-options model.head.num_classes=4
  torchrun --nproc_per_node=2 -m mmlint run tools/train.py config.py --launcher pytorch

Environment:
  MMLINT=warn          Report errors, and train all the same.
  MMLINT=off           Check nothing.
  MMLINT_TIME_LIMIT=N  Seconds for scanning the data; {DEFAULT_SECONDS:g} by default.

Options:
  -h, --help  Show this message and exit. After SCRIPT, all options are the script's.
"""
_HELP_OPTIONS = ("-h", "--help")
_FRAMEWORKS = ("torch", "mmcv", "mmengine")


def run_script(words: list[str]) -> None:
    # torch.distributed.launch puts this option before all others.
    rank_option = [word for word in words[:1] if word.startswith(("--local-rank=", "--local_rank="))]
    if len(words) == len(rank_option):
        _refuse("name the script to run, as in `mmlint run tools/train.py config.py`")
    script, *arguments = words[len(rank_option) :]
    if script in _HELP_OPTIONS:
        print(_HELP, end="")
        return
    source = _read(script)
    sys.argv = [script, *rank_option, *arguments]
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


def _refuse(why: str) -> NoReturn:
    say(why)
    sys.exit(2)


def _read(script: str) -> bytes:
    if script.startswith("-"):
        _refuse(f"`mmlint run` has no option `{script}`; the script comes first, and its options after it")
    if script in ("python", "python3", "torchrun"):
        _refuse(f"name the script itself, without `{script}`; `mmlint run --help` has examples")
    try:
        with open(script, "rb") as file:
            return file.read()
    except OSError as error:
        _refuse(f"cannot read the script `{script}`: {error.strerror}")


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
        say(f"the script ran in {sys.executable}; install mmlint in the training environment, and run it from there")


def _admit_if_unchecked() -> None:
    asked_for_help = any(word in _HELP_OPTIONS for word in sys.argv)
    if not (PREHOOK.reached or asked_for_help or this_process().rank) and chosen_mode() is not Mode.OFF:
        say("nothing was checked, as no training was seen; if the script trains, call `mmlint.preflight(cfg)` in it")
