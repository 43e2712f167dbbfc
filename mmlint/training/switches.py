"""The environment variables that steer mmlint inside a training process, and how it speaks there."""

from __future__ import annotations

import contextlib
import math
import os
import sys
from enum import Enum
from typing import Iterator

from mmlint.printable import printable

DEFAULT_SECONDS = 30.0


class Mode(Enum):
    STOP = "on"
    WARN = "warn"
    OFF = "off"


def chosen_mode() -> Mode:
    word = os.environ.get("MMLINT", "").strip().lower()
    try:
        return Mode(word or "on")
    except ValueError:
        say(f"MMLINT={word} is ignored; choose on, warn or off")
        return Mode.STOP


def scan_seconds() -> float:
    text = os.environ.get("MMLINT_TIME_LIMIT") or DEFAULT_SECONDS
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    say(f"MMLINT_TIME_LIMIT={text} is ignored; give a number of seconds")
    return DEFAULT_SECONDS


def say(text: str) -> None:
    # A closed or broken stream must not end the training.
    with contextlib.suppress(OSError, ValueError):
        print(f"mmlint: {printable(text)}", file=sys.stderr, flush=True)


@contextlib.contextmanager
def never_fatal(doing: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        say(f"{doing} failed, and training goes on without it: {type(error).__name__}: {error}")
