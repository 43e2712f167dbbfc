"""Surveying a config's data, or a path by itself."""

from __future__ import annotations

import os
from typing import Callable, Sequence

from mmlint.datasets.scanner import Scanner
from mmlint.engine import Checked, Linter, Result, Settings, UsageError
from mmlint.engine.consequences import fold_consequences
from mmlint.engine.coverage import what_was_checked
from mmlint.engine.verdicts import apply_rules
from mmlint.experiment.balance import Balance, balance_of, balances, labelled_spaces
from mmlint.experiment.expectations import Demands
from mmlint.experiment.run import Experiment
from mmlint.experiment.sources.bare import BareList
from mmlint.experiment.splits import Split
from mmlint.findings import Finding, Skipped, Span
from mmlint.records import NamedTuple, replace
from mmlint.report.text import relative
from mmlint.rules import all_rules
from mmlint.survey.bare import ARGUMENTS, Request, describe
from mmlint.survey.weights import Weights, weights_for

_MODEL_RULES = ("missing-checkpoint", "checkpoint-prefix-mismatch")


class Survey(NamedTuple):
    result: Result
    balances: Sequence[Balance] = ()
    weights: Sequence[Weights] = ()


def survey_path(request: Request, scanner: Scanner) -> Survey:
    run, path = describe(request, scanner), request.path
    columns = [source.lines.column for source in run.sources(BareList) if source.lines and source.lines.column]
    title = f"the column `{columns[0]}`" if columns else run.context.title
    result = Result(checked=[Checked(path, request.kind, title, _data_read(run))], experiments=[run])
    rules = [all_rules()[name] for name in ("head-num-classes", *_data_rules())]
    findings, skipped = apply_rules(rules, run, result)
    told = sorted(fold_consequences(findings), key=lambda finding: -finding.level.rank)
    result.findings = [_without_settings(finding, path) for finding in told]
    result.skipped = [replace(entry, config=path) for entry in (*skipped, *run.skipped)]
    tables = [balance if run.val else balance._replace(title=relative(path)) for balance in balances(run)]
    return Survey(result, tables, _train_weights(run))


def _without_settings(finding: Finding, path: str) -> Finding:
    """There is no file to show them in. What has to be told of one is told at the data."""
    related = [place for place in finding.related if place.span != ARGUMENTS or place.is_consequence]
    at, *related = (
        place._replace(span=Span(path) if place.span == ARGUMENTS else place.span, key=None)
        for place in (finding.at, *related)
    )
    return replace(finding, at=at, related=tuple(related), fix=())


def survey_config(path: str, settings: Settings, linter_for: Callable[[Settings], Linter]) -> Survey:
    if os.path.isdir(path):
        raise UsageError(f"`{path}` is a folder; name one config")
    linter = linter_for(settings._replace(select=("loading", *_data_rules()), ignore=_MODEL_RULES, data=True))
    linter.keep_experiments = True
    result = linter.lint([path])
    if not result.experiments:
        return Survey(result)
    run = result.experiments[0]
    result.checked = [entry._replace(what=_data_read(run), class_count=None) for entry in result.checked]
    for split in run.splits:
        if why := _why_no_table(run, split):
            result.skipped.append(Skipped(f"{split.role.value} labels", why, run.config.path))
    result.skipped.append(Skipped("the model", f"`mmlint {relative(run.config.path)}` checks it", run.config.path))
    return Survey(result, list(balances(run)), _train_weights(run))


def _data_rules() -> list[str]:
    """By name, so that those run too which are too slow for every save."""
    return [rule.name for rule in all_rules().values() if rule.topic == "data"]


def _data_read(run: Experiment) -> Sequence[str]:
    return what_was_checked(replace(run, spaces=(), demands=Demands())).what


def _why_no_table(run: Experiment, split: Split) -> str | None:
    """None if it has one, or if the reason is one that every report gives."""
    unread = not split.complete or any(s.unread or (s.relabelled and not s.problems()) for s in split.sources)
    if unread or any(balance_of(space, split) for space in labelled_spaces(run)):
        return None
    if not split.sources:
        return "the dataset is not known"
    if any(source.problems() for source in split.sources):
        return "their files cannot be read"
    if all(source.labels() is None and source.class_names is None for source in split.sources):
        return "the class names that number them are not known"
    return "no sample has a label of the classes"


def _train_weights(run: Experiment) -> list[Weights]:
    tables = ((space, run.train and balance_of(space, run.train)) for space in labelled_spaces(run))
    return [weights for space, balance in tables if balance for weights in weights_for(space, balance)]
