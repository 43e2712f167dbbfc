"""What the running script is going to do, as its command line and its source tell."""

from __future__ import annotations

import ast
import contextlib
import linecache
import re
import sys
from functools import cached_property
from types import FrameType
from typing import Iterator

from mmlint.toolboxes import Invocation

MMCV_TRAINER = re.compile(r"train_(model|segmentor|detector)$")
_MMCV_BUILDERS = ("build_classifier", "build_segmentor", "build_detector", "build_model")
_SYNC_BN_CONVERTER = re.compile(r"(?i)sync_?(bn|batch_?norm)|(revert|convert)\w*(bn|norm)")
_MACHINERY = ("mmlint", "mmengine", "mmcv", "runpy", "contextlib")
_VALIDATE_POSITION = 4


def stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def script_frames() -> list[FrameType]:
    """The callers, innermost first, up to the main program. Whatever started that is no part of the script."""
    frames = []
    for frame in stack():
        module = str(frame.f_globals.get("__name__"))
        if module.partition(".")[0] not in _MACHINERY:
            frames.append(frame)
        if module == "__main__" and frame.f_code.co_name == "<module>":
            break
    return frames


def names_in_callers() -> set[str]:
    """The globals and the attributes that the calling functions use."""
    return {name for frame in script_frames() for name in frame.f_code.co_names}


def command_line() -> Invocation:
    found: dict[str, list[str]] = {}
    words: list[str] = []
    for word in sys.argv[1:]:
        if word.startswith("--"):
            flag, _, value = word.partition("=")
            words = found[flag] = [value] if value else []
        else:
            words.append(word)
    return Invocation(flags=found)


def invocation(generation: int, *, final: bool) -> Invocation:
    running = command_line()._replace(names=frozenset(names_in_callers()), edited=final)
    if generation == 2:
        return running
    script = MmcvScript()
    return running._replace(converts_sync_bn=script.converts_sync_bn, validates=not script.skips_validation)


def cfg_options() -> tuple[str, ...]:
    called = command_line()
    return tuple(word for word in called.option("--cfg-options") or called.option("--options") or () if "=" in word)


class MmcvScript:
    """On mmcv 1.x the script, not the config, decides on validation and on SyncBN."""

    @cached_property
    def _calls(self) -> list[tuple[str, ast.Call]]:
        calls: list[ast.Call] = []
        for path in {frame.f_code.co_filename for frame in script_frames()}:
            with contextlib.suppress(SyntaxError, ValueError):  # a notebook's cell need not be plain Python
                tree = ast.parse("".join(linecache.getlines(path)))
                calls += (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        return [(getattr(call.func, "attr", None) or getattr(call.func, "id", ""), call) for call in calls]

    @property
    def _trainings(self) -> list[ast.Call]:
        return [call for name, call in self._calls if MMCV_TRAINER.match(name)]

    @property
    def converts_sync_bn(self) -> bool | None:
        """None where the model is built or trained out of sight."""
        if any(_SYNC_BN_CONVERTER.search(name) for name, _ in self._calls):
            return True
        builds = any(name in _MMCV_BUILDERS for name, _ in self._calls)
        return False if builds and self._trainings else None

    @property
    def skips_validation(self) -> bool:
        return bool(self._trainings) and not any(map(_may_validate, self._trainings))


def _may_validate(call: ast.Call) -> bool:
    given = [keyword.value for keyword in call.keywords if keyword.arg in ("validate", None)]
    given += call.args[_VALIDATE_POSITION : _VALIDATE_POSITION + 1]
    given += (argument for argument in call.args if isinstance(argument, ast.Starred))
    return any(not isinstance(value, ast.Constant) or value.value for value in given)
