"""Calling the rules, and completing what they say."""

from __future__ import annotations

from typing import Iterable, Sequence

from mmlint.config import Config
from mmlint.engine.result import Failure, Result
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Severity, Skipped
from mmlint.records import NamedTuple, replace
from mmlint.rules import Rule

_ONCE_IT_TRAINS = "once the resumed run has a step left"


class Said(NamedTuple):
    findings: list[Finding]
    skipped: list[Skipped]


def apply_rules(rules: Iterable[Rule], run: Experiment, result: Result) -> Said:
    return apply_to_each(rules, [run], result)[0]


def apply_to_each(rules: Iterable[Rule], runs: Sequence[Experiment], result: Result) -> list[Said]:
    """A rule that raises is recorded in `result`."""
    said = {run: Said([], []) for run in runs}
    for rule in rules:
        check = rule.check
        for run in runs:
            try:
                for verdict in check(run):
                    if isinstance(verdict, Skipped):
                        said[run].skipped.append(verdict)
                    else:
                        said[run].findings.append(_completed(verdict, rule, run))
            except Exception:
                record_failure(result, run.config, f"the rule {rule.name}")
    return list(said.values())


def _completed(finding: Finding, rule: Rule, run: Experiment) -> Finding:
    # No edit of the config reaches a value that the script sets.
    in_script = any(run.config.root.follow(change.key).span.path == run.context.script for change in finding.fix)
    severity, fix = finding.severity or rule.severity, () if in_script else finding.fix
    if severity is Severity.ERROR and run.is_idle and not rule.at_start:
        severity, finding = Severity.WARNING, replace(finding, outcome=f"{finding.outcome}, {_ONCE_IT_TRAINS}")
    return replace(finding, rule=rule.name, severity=severity, config=run.config.path, fix=fix)


def record_failure(result: Result, config: Config, during: str) -> None:
    import traceback

    result.failures.append(Failure(config.path, during, traceback.format_exc()))
