"""Finding, among a log's noise, the error that ended the run, and any others that were pasted with it."""

from __future__ import annotations

import re
from itertools import islice
from typing import Callable, Iterable

from mmlint.explain.reading import Log
from mmlint.findings import Span
from mmlint.records import NamedTuple

_LONGEST_ERROR = 600
_LONGEST_PHRASE = 160
_MOST_MATCHES = 2000
_MOST_ERRORS = 20
_LONGEST_PASTE = 100_000
_WIDEST_PREFIX = 80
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
    r"|NCCL communicator was aborted|DataLoader worker \(pid\(s\)|ProcessExitedException"
    r"|Caught \w+ in (DataLoader|replica|pin)"
)
_LATE_GPU_ERROR = re.compile(
    r"device-side assert|illegal memory access|cuDNN error|CUDNN_STATUS|CUBLAS_STATUS|valid cuDNN algorithm"
    r"|unable to find an engine|unspecified launch failure"
)
_ILLEGAL_ACCESS = re.compile(r"illegal memory access")
# Forums change the quotes around the condition, or swallow them.
_KERNEL_ASSERTION = re.compile(r"Assertion\s+(?:[`']|(?=[\w\[\]-]+ [<>=!]))(?:(?!Assertion ).){1,200}?failed", re.S)
_MESSAGE_END = re.compile(
    r"\n|Traceback \(most|CUDA kernel errors might|For debugging consider|\S*\.cuh?:\d+: |block: \["
    r"|` ?failed\.|(?<= )(?:Runtime|Value|Index|Key|Type|Assertion)Error: "
)
_CHAINED = re.compile(r"During handling of the above|The above exception was the direct")
_REMARK = re.compile(r"Warning: |WARNING|- INFO - (?!Epoch|Iter)")
_CODE = re.compile(r"\b(?:raise|except|assert) [^.]*$|\bf['\"][^'\"]*$")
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


def find_errors(log: Log, first_line: int, known: re.Pattern[str]) -> list[LoggedError]:
    """From the line with this index on, the likeliest to have ended the run first. They may repeat each other.

    `known` finds an error that has no exception: the shell's last word, or a message that was pasted by itself.
    """
    search = _Search(log, first_line, known)
    on_gpu, in_python = search.on_gpu(), search.in_python()
    raised = [*on_gpu, *in_python] if search.late else [*in_python, *on_gpu]
    phrases = [error for error in search.phrases() if not (on_gpu and _LATE_GPU_ERROR.search(error.text))]
    return [*raised, *phrases] or list(map(search.of_exception, search.raised[-1:]))


class _Search:
    def __init__(self, log: Log, first_line: int, known: re.Pattern[str]) -> None:
        self._path, self._numbers, self._known = log.path, log.numbers[first_line:], known
        self._text = text = "\n".join(log.lines[first_line:])
        self.raised = _exceptions(text)
        self._telling = [match for match in self.raised if not _AFTERMATH.search(_message(text, match.start()))]
        self.late = [match for match in self._telling if _LATE_GPU_ERROR.search(_message(text, match.start()))]
        self._kernels = list(islice(_KERNEL_ASSERTION.finditer(text), _MOST_MATCHES))

    def on_gpu(self) -> list[LoggedError]:
        # A failed assertion makes every later call on the GPU fail, with texts of their own.
        unexplained = (m for m in self.late if not self._kernels or _ILLEGAL_ACCESS.search(self._said(m)))
        asserted = map(self._of_kernel, _distinct(self._kernels, re.Match.group))
        return [*asserted, *map(self.of_exception, _distinct(unexplained, self._said))]

    def in_python(self) -> list[LoggedError]:
        """The last first."""
        final = (m for m in reversed(self._telling) if m not in self.late and not _is_handled(self._text, m))
        return list(map(self.of_exception, _distinct(final, self._said)))

    def phrases(self) -> list[LoggedError]:
        text = self._text
        # Looking for every known text is slow, and beside an exception it serves only pastes, which are short.
        start = max(len(text) - _LONGEST_PASTE, 0) if self._telling or self._kernels else 0
        taken = [(match.start(), match.start() + len(self._said(match))) for match in self._telling]
        taken += [match.span() for match in self._kernels]
        free = (
            match
            for match in islice(self._known.finditer(text, start), _MOST_MATCHES)
            if not (_is_remark(text, match) or _is_source(text, match) or any(a <= match.start() < b for a, b in taken))
        )
        return [
            self._error(match.start(), _phrase(text, match), match.start() if self.raised else len(text), False)
            for match in _distinct(free, re.Match.group)
        ]

    def of_exception(self, match: re.Match[str]) -> LoggedError:
        return self._error(match.start(), self._said(match), match.start(), match in self.late)

    def _of_kernel(self, match: re.Match[str]) -> LoggedError:
        """With the frames of the exception that reported it."""
        reports = self.late or ([] if self._telling else self.raised)
        nearest = min(reports, key=lambda report: abs(report.start() - match.start()), default=None)
        return self._error(match.start(), match.group(), nearest.start() if nearest else len(self._text), True)

    def _said(self, match: re.Match[str]) -> str:
        """An exception's message. Where line breaks were lost, the next known error ends it."""
        message = _message(self._text, match.start())
        if match.start() - self._text.rfind("\n", 0, match.start()) < _WIDEST_PREFIX:
            return message
        second = next(islice(self._known.finditer(message, len(match.group())), 1, None), None)
        return message[: second.start()].rstrip() if second else message

    def _error(self, start: int, message: str, frames_end: int, is_late: bool) -> LoggedError:
        number = self._numbers[self._text.count("\n", 0, start)]
        column = start - self._text.rfind("\n", 0, start)
        span = Span(self._path, number, column, number, column + len(message.partition("\n")[0]))
        floor = max((match.end() for match in self.raised if match.start() < frames_end), default=0)
        return LoggedError(message.replace("\n", " "), span, _frames(self._text, floor, frames_end), is_late)


def _distinct(matches: Iterable[re.Match[str]], words: Callable[[re.Match[str]], str]) -> list[re.Match[str]]:
    """Every rank and every thread reports the same, with other numbers."""
    first: dict[str, re.Match[str]] = {}
    for match in matches:
        first.setdefault(re.sub(r"\d+", "", words(match)), match)
    return list(first.values())[:_MOST_ERRORS]


def _is_handled(text: str, match: re.Match[str]) -> bool:
    """Another exception was raised from it."""
    return bool(_CHAINED.search(text[match.end() : match.end() + 4 * _LONGEST_ERROR].partition(_TRACEBACK)[0]))


def _is_source(text: str, match: re.Match[str]) -> bool:
    """It stands in the code that a traceback quotes."""
    before = text[max(0, match.start() - _LONGEST_ERROR) : match.start()].rpartition("\n")[2]
    return bool(_CODE.search(before))


def _phrase(text: str, match: re.Match[str]) -> str:
    """The rest of its line, up to where it is said again."""
    rest = _MESSAGE_END.split(text[match.end() : match.end() + _LONGEST_PHRASE + 1], 1)[0].partition(match.group())[0]
    return (match.group() + (rest.rpartition(" ")[0] if len(rest) > _LONGEST_PHRASE else rest)).rstrip(" `")


def _exceptions(text: str) -> list[re.Match[str]]:
    """Those that end a traceback or start a line; if the log has no traceback, as in a pasted snippet, all."""
    matches = list(_EXCEPTION.finditer(text))
    ending, pasted, previous = [], [], 0
    for match in matches:
        if text.endswith(("except ", "raise ", "Caught "), 0, match.start()):
            continue
        before = text[previous : match.start()]
        if _TRACEBACK in before and "Exception ignored in" not in before:
            ending.append(match)
        elif _TRACEBACK not in before and text.endswith("\n", 0, match.start()) and text.startswith(":", match.end()):
            pasted.append(match)
        previous = match.end()
    if ending:
        return [*pasted, *ending][-_MOST_MATCHES:]
    return [match for match in matches[-_MOST_MATCHES:] if not _is_remark(text, match)]


def _is_remark(text: str, match: re.Match[str]) -> bool:
    """A warning that quotes an error ended nothing."""
    return _REMARK.search(text[max(0, match.start() - _LONGEST_ERROR) : match.start()].rpartition("\n")[2]) is not None


def _message(text: str, start: int) -> str:
    return _MESSAGE_END.split(text[start : start + _LONGEST_ERROR], 1)[0].rstrip()


def _frames(text: str, floor: int, end: int) -> tuple[Frame, ...]:
    start = max(text.rfind(_TRACEBACK, 0, end), end - 100_000, floor)
    frames = []
    for match in _FRAME.finditer(text, start, end):
        path, number = match["a"] or match["b"] or match["c"], match["line"] or match["number"]
        function = match["f"] or match["g"] or match["h"]
        frames.append(Frame(re.sub(r"\\+", "/", path), int(number) if number else None, function))
    return tuple(frames)
