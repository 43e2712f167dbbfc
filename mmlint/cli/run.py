"""`mmlint run [--python PATH] SCRIPT ARGS...`"""

from __future__ import annotations

import importlib.util
import os
import sys
from typing import NoReturn

from mmlint.training.prehook.judging import GUEST
from mmlint.training.prehook.running import HELP_OPTIONS, become, run_behind_prehook
from mmlint.training.switches import DEFAULT_SECONDS, say

_HELP = f"""\
Usage: mmlint run [--python PATH] SCRIPT [ARGS]...

  Run a training or test script as `python SCRIPT ARGS...` would, and check its
  config just before the model is built. An error stops it with exit status 1.

  mmlint run tools/train.py config.py --cfg-options model.head.num_classes=4
  mmlint run --python ~/envs/py37/bin/python tools/train.py config.py
  mmlint run tools/test.py config.py epoch_12.pth
  torchrun --nproc_per_node=2 -m mmlint run tools/train.py config.py --launcher pytorch

Environment:
  MMLINT=warn          Report errors, and train all the same.
  MMLINT=off           Check nothing.
  MMLINT_TIME_LIMIT=N  Seconds for scanning the data; {DEFAULT_SECONDS:g} by default.

Options:
  --python PATH  The interpreter that runs the script: Python 3.7 or later, with
                 or without mmlint. By default mmlint's own; if that has no
                 OpenMMLab, the one in the settings or the one that is found.
  -h, --help     Show this message and exit. After SCRIPT, all options are the script's.
"""


def run_script(words: list[str]) -> None:
    # torch.distributed.launch puts this option before all others.
    rank_option = [word for word in words[:1] if word.startswith(("--local-rank=", "--local_rank="))]
    python, words = _take_python(words[len(rank_option) :])
    if not words:
        _refuse("name the script to run, as in `mmlint run tools/train.py config.py`")
    script, arguments = words[0], [*rank_option, *words[1:]]
    if script in HELP_OPTIONS:
        print(_HELP, end="")
        return
    _refuse_unless_readable(script)
    if python is not None or not any(map(importlib.util.find_spec, ("mmcv", "mmengine"))):
        _hand_over(python, script, arguments)
    run_behind_prehook(script, arguments)


def _take_python(words: list[str]) -> tuple[str | None, list[str]]:
    flag, sign, value = words[0].partition("=") if words else ("", "", "")
    if flag != "--python":
        return None, words
    python, *rest = [value, *words[1:]] if sign else words[1:] or [""]
    return python or _refuse("`--python` takes the path of an interpreter"), rest


def _hand_over(python: str | None, script: str, arguments: list[str]) -> None:
    """Returns only if no other interpreter is named or found."""
    from mmlint.catalog.interpreter import InterpreterError, executable_of
    from mmlint.engine.settings import SettingsFiles, UsageError
    from mmlint.project.environments import find_interpreter

    try:
        python = python or SettingsFiles().nearest(os.getcwd()).python or find_interpreter(os.getcwd())
        if python:
            become([executable_of(python), GUEST, "run", sys.executable, script, *arguments])
    except (InterpreterError, UsageError) as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"cannot start `{python}`: {error.strerror}")


def _refuse(why: str) -> NoReturn:
    say(why)
    sys.exit(2)


def _refuse_unless_readable(script: str) -> None:
    if script.startswith("-"):
        _refuse(f"`mmlint run` has no option `{script}`; the script comes first, and its options after it")
    if script in ("python", "python3", "torchrun"):
        _refuse(f"name the script itself, without `{script}`; `mmlint run --help` has examples")
    try:
        open(script, "rb").close()
    except OSError as error:
        _refuse(f"cannot read the script `{script}`: {error.strerror}")
