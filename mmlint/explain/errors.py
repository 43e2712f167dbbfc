"""Finding, among a log's noise, the error that ended the run."""

from __future__ import annotations

import re
from typing import NamedTuple

from mmlint.explain.reading import Log
from mmlint.findings import Span

_LONGEST_ERROR = 600
_EXCEPTION = re.compile(
    r"(?<![\w.])(?:\w{1,40}\.){0,6}(?:[A-Z]\w{0,40}(?:Error|Exception)|Exception|StopIteration|cv2\.error)(?=:| *$)",
    re.MULTILINE,
)
_FRAME = re.compile(
    r'File "(?P<a>[^"\n]{1,400})", line (?P<line>\d{1,9}), in (?P<f>[\w<>]+)'
    r"|File (?P<b>[^\n\"]{1,400}?\.py):(?P<number>\d{1,9}), in (?P<g>[\w<>.]+)"  # IPython 8
    r"|^(?P<c>[^\n\"]{1,400}?\.py) in (?P<h>\w+)\(",  # IPython 7
    re.MULTILINE,
)
# What the launcher and the other ranks say once one rank has died.
_AFTERMATH = re.compile(
    r"ChildFailedError|CalledProcessError|SignalException|BrokenPipeError|Connection ?([Rr]eset|closed)"
    r"|NCCL communicator was aborted|DataLoader worker \(pid\(s\)|Caught \w+ in (DataLoader|replica|pin)"
)
_LATE_GPU_ERROR = re.compile(
    r"device-side assert|illegal memory access|cuDNN error|CUDNN_STATUS|CUBLAS_STATUS|valid cuDNN algorithm"
    r"|unable to find an engine|unspecified launch failure"
)
_KERNEL_ASSERTION = re.compile(r"Assertion [`'‘].{1,200}?failed")  # noqa: RUF001 (forums curl the quotes)
_MESSAGE_END = re.compile(r"\n|Traceback \(most|CUDA kernel errors might")
_REMARK = re.compile(r"Warning: |WARNING|- INFO - (?!Epoch|Iter)")
_TRACEBACK = "Traceback (most recent call last)"


class Frame(NamedTuple):
    path: str
    line: int | None
    function: str


class LoggedError(NamedTuple):
    text: str
    span: Span
    frames: tuple[Frame, ...]
    """Outermost first, with forward slashes."""
    late: bool = False
    """A GPU reports its errors at some later call, so the frames may lie past the fault."""


def find_error(log: Log, first_line: int, known: re.Pattern[str]) -> LoggedError | None:
    """From the line with this index on. `known` finds an error that was pasted without its exception."""
    text = "\n".join(log.lines[first_line:])
    raised = _exceptions(text)
    telling = [match for match in raised if not _AFTERMATH.search(_message(text, match.start()))] or raised
    late = next((match for match in telling if _LATE_GPU_ERROR.search(_message(text, match.start()))), None)
    chosen = late or next(reversed(telling), None)
    kernel = _KERNEL_ASSERTION.search(text) if late or not raised else None
    shown = kernel or chosen or next((found for found in known.finditer(text) if not _is_remark(text, found)), None)
    if shown is None:
        return None
    start = shown.start()
    message = kernel.group() if kernel else _message(text, start)
    number = log.numbers[first_line + text.count("\n", 0, start)]
    column = start - text.rfind("\n", 0, start)
    span = Span(log.path, number, column, number, column + len(message))
    return LoggedError(message, span, _frames(text, chosen.start() if chosen else len(text)), bool(kernel or late))


def _exceptions(text: str) -> list[re.Match[str]]:
    """Those that end a traceback; if the log has none, as in a pasted snippet, all."""
    matches = list(_EXCEPTION.finditer(text))
    ending, previous = [], 0
    for match in matches:
        if text.endswith(("except ", "raise ", "Caught "), 0, match.start()):
            continue
        before = text[previous : match.start()]
        if _TRACEBACK in before and "Exception ignored in" not in before:
            ending.append(match)
        previous = match.end()
    return ending or [match for match in matches if not _is_remark(text, match)]


def _is_remark(text: str, match: re.Match[str]) -> bool:
    """A warning that quotes an error ended nothing."""
    return _REMARK.search(text[max(0, match.start() - _LONGEST_ERROR) : match.start()].rpartition("\n")[2]) is not None


def _message(text: str, start: int) -> str:
    return _MESSAGE_END.split(text[start : start + _LONGEST_ERROR], 1)[0].rstrip()


def _frames(text: str, end: int) -> tuple[Frame, ...]:
    start = max(text.rfind(_TRACEBACK, 0, end), end - 100_000, 0)
    frames = []
    for match in _FRAME.finditer(text, start, end):
        path, number = match["a"] or match["b"] or match["c"], match["line"] or match["number"]
        function = match["f"] or match["g"] or match["h"]
        frames.append(Frame(re.sub(r"\\+", "/", path), int(number) if number else None, function))
    return tuple(frames)
