"""An explanation as text and as JSON."""

from __future__ import annotations

import json
from typing import Any, Iterator

from mmlint.explain.errors import Frame
from mmlint.explain.explanation import Diagnosis, Explanation, Suspect
from mmlint.report import full
from mmlint.report import json as json_report
from mmlint.report.terminal import Line
from mmlint.report.text import location, printable, relative
from mmlint.wording import plural

_LONGEST_HEADLINE = 200


def lines(explanation: Explanation) -> Iterator[Line]:
    lint = explanation.lint
    for number, diagnosis in enumerate(explanation.diagnoses):
        if number == 1:
            yield from ([], [(f"the log shows {plural(len(explanation.diagnoses) - 1, 'more error')}:", "bold")])
        yield from [[]] * bool(number)
        yield from _diagnosis(diagnosis)
    if not explanation.diagnoses:
        yield [(f"no error found in {printable(relative(explanation.path))}", "bold")]
        yield [("tracebacks go to the console and not to the .log file: capture them with `2>&1 | tee out.log`", "")]
    yield []
    if lint.checked or lint.failures:
        yield [("the config in the log:", "bold")]
        yield from full.lines(lint)
    else:
        for entry in lint.skipped:
            yield [("not checked", "bold"), (f": {entry.what} ({entry.why})", "dim")]


def _diagnosis(diagnosis: Diagnosis) -> Iterator[Line]:
    error = diagnosis.error
    headline = error.text if len(error.text) <= _LONGEST_HEADLINE else error.text[: _LONGEST_HEADLINE - 3] + "..."
    yield [("error", "bold red"), (f": {printable(headline)}", "bold")]
    yield [("  --> ", "bold blue"), (location(error.span), "")]
    if error.frames:
        yield _note("reported in" if error.late else "raised in", _frame(error.frames[-1]))
    yield _note("meaning", diagnosis.meaning or "unknown; mmlint does not know this error")
    if error.late:
        yield _note("help", "a GPU reports errors late; CUDA_LAUNCH_BLOCKING=1 or --dry-run gives the true traceback")
    if diagnosis.suspects:
        yield []
        yield [("likely causes, in order:", "bold")]
    for number, suspect in enumerate(diagnosis.suspects, 1):
        text, _, rule, advice = suspect.cause
        yield [
            (f"  {number}. ", "bold blue"),
            (text, "bold" if number == 1 else ""),
            (f" [{rule}]" if rule else "", "dim"),
        ]
        if suspect.finding:
            yield [(f"     the config shows it at {location(suspect.finding.at.span)}", "green")]
        elif suspect.frame:
            yield [(f"     the traceback passes through {printable(_frame(suspect.frame))}", "dim")]
        if advice:
            yield [(f"     {advice}", "")]


def _note(title: str, text: str) -> Line:
    return [("   = ", "bold blue"), (f"{title}: ", "bold"), (printable(text), "")]


def _frame(frame: Frame) -> str:
    path = frame.path.rpartition("-packages/")[2]
    return f"`{frame.function}` at {path}" + (f":{frame.line}" if frame.line else "")


def as_json(explanation: Explanation) -> str:
    """The report of `mmlint --format json` for the log's config, with `error`, `causes` and `other_errors` added."""
    first, *others = list(map(_entry, explanation.diagnoses)) or [{"error": None, "causes": []}]
    report = {**json.loads(json_report.render(explanation.lint)), **first, "other_errors": others}
    return json.dumps(report, indent=1) + "\n"


def _entry(diagnosis: Diagnosis) -> dict[str, Any]:
    error, meaning, suspects = diagnosis
    described = {
        "text": error.text,
        "known": meaning is not None,
        "meaning": meaning,
        **error.span._replace(path=relative(error.span.path))._asdict(),
        "frames": [frame._asdict() for frame in error.frames],
    }
    return {"error": described, "causes": list(map(_cause, suspects))}


def _cause(suspect: Suspect) -> dict[str, Any]:
    return {
        "text": suspect.cause.text,
        "rules": [suspect.cause.rule] if suspect.cause.rule else [],
        "advice": suspect.cause.advice,
        "config_line": suspect.finding and suspect.finding.at.span.line,
        "frame": suspect.frame and suspect.frame._asdict(),
    }
