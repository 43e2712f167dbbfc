"""What the running script is going to do, as its stack and its command line tell."""

from __future__ import annotations

import argparse
import sys
from types import FrameType
from typing import Iterator

from mmlint.flags import Flags

_MACHINERY = ("mmlint", "mmengine", "mmcv", "runpy", "contextlib")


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


def flags() -> Flags:
    return Flags(tuple(sys.argv[1:]))


def checkpoint_argument() -> str | None:
    """What a test script has parsed as its checkpoint."""
    held = (
        value for frame in script_frames() for value in frame.f_locals.values() if type(value) is argparse.Namespace
    )
    paths = (getattr(value, "checkpoint", None) for value in held)
    return next((path for path in paths if isinstance(path, str)), None)
