"""Having an observation judged: in this process, or by the interpreter in which mmlint is installed."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import TYPE_CHECKING, NamedTuple

from mmlint.training.prehook.observation import Observation

if TYPE_CHECKING:
    from mmlint.engine import Result

GUEST = os.path.join(os.path.dirname(__file__), "guest.py")
_FOUND_ERRORS = 3
"""An exit status that no crash of Python gives."""
_PROTOCOL = 4


class Judgement(NamedTuple):
    ok: bool
    result: Result | None = None
    """None if another interpreter has it."""


class Judge:
    def __init__(self) -> None:
        self.python: str | None = None
        """The interpreter that has mmlint's dependencies, if it is not this one."""

    def decide(self, observation: Observation, seconds: float, *, quiet: bool = False) -> Judgement:
        """Prints the report, unless it is told to be `quiet`."""
        if self.python is None:
            from mmlint.training.prehook.live_check import check_and_report

            result = check_and_report(observation, seconds, quiet=quiet)
            return Judgement(result.ok, result)
        import pickle
        import subprocess

        with contextlib.suppress(OSError, ValueError, AttributeError):
            sys.stdout.flush()
        request = pickle.dumps((observation, seconds, quiet), _PROTOCOL)
        status = subprocess.run([self.python, GUEST, "judge"], input=request, check=False).returncode
        if status not in (0, _FOUND_ERRORS):
            raise ChildProcessError(f"{self.python} ended with status {status}")
        return Judgement(status == 0)


JUDGE = Judge()


def answer_request() -> int:
    import pickle

    observation, seconds, quiet = pickle.load(sys.stdin.buffer)
    return 0 if JUDGE.decide(observation, seconds, quiet=quiet).ok else _FOUND_ERRORS
