"""An explanation as text and as JSON."""

from __future__ import annotations

import json
from typing import Any, Iterator

from mmlint.explain.errors import Frame, LoggedError
from mmlint.explain.explanation import Explanation, Suspect
from mmlint.report import full
from mmlint.report import json as json_report
from mmlint.report.terminal import Line
from mmlint.report.text import location, printable, relative


def lines(explanation: Explanation) -> Iterator[Line]:
    error, lint = explanation.error, explanation.lint
    if error:
        yield from _error(error, explanation)
    else:
        yield [(f"no error found in {printable(relative(explanation.path))}", "bold")]
        yield [("tracebacks go to the console and not to the .log file: capture them with `2>&1 | tee out.log`", "")]
    yield []
    if lint.checked or lint.failures:
        yield [("the config in the log:", "bold")]
        yield from full.lines(lint)
    else:
        for entry in lint.skipped:
            yield [("not checked", "bold"), (f": {entry.what} ({entry.why})", "dim")]


def _error(error: LoggedError, explanation: Explanation) -> Iterator[Line]:
    yield [("error", "bold red"), (f": {printable(error.text)}", "bold")]
    yield [("  --> ", "bold blue"), (location(error.span), "")]
    if error.frames:
        yield _note("reported in" if error.late else "raised in", _frame(error.frames[-1]))
    yield _note("meaning", explanation.meaning or "unknown; mmlint does not know this error")
    if error.late:
        yield _note("help", "a GPU reports errors late; CUDA_LAUNCH_BLOCKING=1 or --dry-run gives the true traceback")
    if explanation.suspects:
        yield []
        yield [("likely causes, in order:", "bold")]
    for number, suspect in enumerate(explanation.suspects, 1):
        text, _, rule = suspect.cause
        yield [
            (f"  {number}. ", "bold blue"),
            (text, "bold" if number == 1 else ""),
            (f" [{rule}]" if rule else "", "dim"),
        ]
        if suspect.finding:
            yield [(f"     the config shows it at {location(suspect.finding.at.span)}", "green")]
        elif suspect.frame:
            yield [(f"     the traceback passes through {printable(_frame(suspect.frame))}", "dim")]


def _note(title: str, text: str) -> Line:
    return [("   = ", "bold blue"), (f"{title}: ", "bold"), (printable(text), "")]


def _frame(frame: Frame) -> str:
    path = frame.path.rpartition("-packages/")[2]
    return f"`{frame.function}` at {path}" + (f":{frame.line}" if frame.line else "")


def as_json(explanation: Explanation) -> str:
    """The report of `mmlint --format json` for the log's config, with `error` and `causes` added."""
    report = json.loads(json_report.render(explanation.lint))
    error = explanation.error
    report["error"] = error and {
        "text": error.text,
        "known": explanation.meaning is not None,
        "meaning": explanation.meaning,
        **error.span._replace(path=relative(error.span.path))._asdict(),
        "frames": [frame._asdict() for frame in error.frames],
    }
    report["causes"] = [_cause(suspect) for suspect in explanation.suspects]
    return json.dumps(report, indent=1) + "\n"


def _cause(suspect: Suspect) -> dict[str, Any]:
    return {
        "text": suspect.cause.text,
        "rules": [suspect.cause.rule] if suspect.cause.rule else [],
        "config_line": suspect.finding and suspect.finding.at.span.line,
        "frame": suspect.frame and suspect.frame._asdict(),
    }
