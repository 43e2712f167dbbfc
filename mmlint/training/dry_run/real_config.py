"""`--exec`: a config as the framework's own `Config` loads it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable

from mmlint.config import Config, Symbol, Unknown
from mmlint.config.generation import generation_of
from mmlint.config.overlay import overlay
from mmlint.config.problems import LoadProblem
from mmlint.engine import Settings
from mmlint.findings import COMMAND_LINE, Finding, Place, Severity, Span
from mmlint.training.dry_run.process import TIME_LIMIT, Event, run_job

_SECONDS = 60
_DECODERS: dict[str, Callable[[Any], Any]] = {
    "dict": lambda pairs: {_decode(key): _decode(value) for key, value in pairs},
    "list": lambda items: [_decode(item) for item in items],
    "tuple": lambda items: tuple(map(_decode, items)),
    "set": lambda items: set(map(_decode, items)),
    "range": lambda bounds: range(*bounds),
    "bytes": bytes,
    "symbol": Symbol,
    "object": lambda kind: Unknown(f"it is a `{kind}` object", computed=False),
}


def load_with_framework(config: Config, settings: Settings) -> Config:
    certain = settings.framework or config.pure_python or generation_of(config.root.data)
    generations = [config.generation] if certain else [config.generation, 3 - config.generation]
    answers = run_job({"task": "load", "config": config.path, "generations": generations}, settings, _SECONDS)
    if loaded := answers.last("config"):
        return replace(overlay(config, _decode(loaded["values"])), generation=loaded["generation"])
    if failure := answers.last("failure"):
        problem = _raised(config, failure)
    elif answers.overran:
        message = f"the config did not load within {answers.overran:g} s"
        problem = LoadProblem.LIMIT.at(Span(config.path), message, f"set {TIME_LIMIT} to allow more seconds")
    else:
        problem = LoadProblem.EVALUATION.at(Span(config.path), f"while the config was loading, {answers.died}")
    return config if _is_known(problem, config) else replace(config, problems=(*config.problems, problem))


def _decode(value: Any) -> Any:
    return _DECODERS[value[0]](value[1]) if isinstance(value, list) else value


def _raised(config: Config, failure: Event) -> Finding:
    in_options = config.options and failure["raised"][2] in ("merge_from_dict", "_merge_a_into_b")
    span = Span(*failure["in_config"] or [COMMAND_LINE if in_options else config.path])
    own = failure["own"]
    elsewhere = own and own[0] != span.path and own[2] != "<module>"
    related = (Place(f"raised in `{own[2]}`", Span(*own[:2])),) if elsewhere and span.line else ()
    message = ": ".join(filter(None, (failure["kind"], " ".join(failure["message"].split())[:300])))
    return LoadProblem.EVALUATION.at(span, message, related=related)


def _is_known(problem: Finding, config: Config) -> bool:
    """The reader's own account of the same failure is the more exact one."""
    path, line = problem.at.span[:2]
    spans = [
        known.at.span for known in config.problems if known.level is Severity.ERROR and known.rule != LoadProblem.LIMIT
    ]
    return any(line is None or (span.path, span.line) == (path, line) for span in spans)
