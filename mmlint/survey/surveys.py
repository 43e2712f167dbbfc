"""Surveying a config's data, or a path by itself."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Callable, Iterator, NamedTuple, Sequence

from mmlint.datasets.scanner import Scanner
from mmlint.engine import Checked, Linter, Result, Settings, UsageError
from mmlint.engine.consequences import fold_consequences
from mmlint.experiment.balance import Balance, balance_of, balances
from mmlint.experiment.labels import LabelSpace
from mmlint.experiment.run import Experiment
from mmlint.findings import Finding, Skipped
from mmlint.report.text import relative
from mmlint.survey import coco, folders, lists, masks, points
from mmlint.survey.request import Reading, Request
from mmlint.survey.weights import Weights, plain_weights, weights_for

MOST_CLASSES = 1_000_000

_READERS = {
    "folders": (folders.read_folders, "class folders"),
    "list": (lists.read_list, "a label list"),
    "masks": (masks.read_masks, "masks"),
    "coco": (coco.read_coco, "a COCO file"),
    "points": (points.read_points, "point labels"),
}
_MODEL_RULES = ("missing-checkpoint", "checkpoint-prefix-mismatch")
_MODEL_NOUNS = ("component", "components", "head", "heads")
_COUNTING_RULES = ("label-out-of-range", "mask-value-out-of-range", "head-num-classes")
_LABELS = ("labels",)


class Survey(NamedTuple):
    result: Result
    balances: Sequence[Balance]
    weights: Sequence[Weights]


def survey_path(request: Request, kind: str, scanner: Scanner) -> Survey:
    read, title = _READERS[kind]
    reading = read(request, scanner)
    has_labels = any(reading.amounts.values())
    if has_labels and request.num_classes is None:
        reading.skipped.append(Skipped("labels against the class count", "--num-classes is not given"))
    result = Result(
        [replace(finding, config=request.path) for finding in _told(reading.findings)],
        [replace(entry, config=request.path) for entry in reading.skipped],
        [Checked(request.path, kind, title, reading.covered)],
    )
    if not has_labels:
        return Survey(result, [], [])
    count = request.num_classes or len(reading.names) or _count_of(reading, request)
    name = relative(request.path)
    balance = balance_of(name, reading.unit, reading.amounts, reading.names, count, request.ignore_index)
    return Survey(result, [balance], [plain_weights(balance, count)])


def _count_of(reading: Reading, request: Request) -> int:
    labels = (label for label in reading.amounts if label != request.ignore_index and 0 <= label < MOST_CLASSES)
    return max(labels, default=-1) + 1


def _told(findings: list[Finding]) -> list[Finding]:
    """A wrong count is folded into its cause. Stories are joined by config keys, so a stand-in is lent for that."""
    keyed = [
        replace(finding, at=finding.at._replace(key=_LABELS))
        if finding.rule in _COUNTING_RULES
        else replace(finding, explains=(_LABELS,))
        for finding in findings
    ]
    told = []
    for finding in fold_consequences(keyed):
        at, *related = (place._replace(key=None) for place in finding.places)
        told.append(replace(finding, at=at, related=tuple(related), explains=()))
    return sorted(told, key=lambda finding: -finding.level.rank)


def survey_config(path: str, settings: Settings, linter_for: Callable[[Settings], Linter]) -> Survey:
    if os.path.isdir(path):
        raise UsageError(f"`{path}` is a folder; name one config")
    linter = linter_for(settings._replace(select=("loading", "data"), ignore=_MODEL_RULES, data=True))
    linter.keep_experiments = True
    result = linter.lint([path])
    result.checked = [
        entry._replace(what=[words for words in entry.what if not words.endswith(_MODEL_NOUNS)])
        for entry in result.checked
    ]
    if not result.experiments:
        return Survey(result, [], [])
    run = result.experiments[0]
    found = list(balances(run))
    result.skipped.extend(_unexplained_gaps(run, found, result))
    result.skipped.append(Skipped("the model", f"`mmlint {relative(run.config.path)}` checks it", run.config.path))
    return Survey(result, found, list(_train_weights(run, found)))


def _unexplained_gaps(run: Experiment, found: Sequence[Balance], result: Result) -> Iterator[Skipped]:
    """The splits without a table, unless the report has the reason already."""
    for split in run.splits:
        role = split.role.value
        told = [balance.title for balance in found] + [entry.what for entry in result.skipped]
        if any(words.startswith(role) for words in told):
            continue
        if not split.complete or not split.sources:
            why = "the dataset is not known"
        elif any(source.problems() for source in split.sources):
            why = "their files cannot be read"
        elif all(source.labels() is None and source.class_names is None for source in split.sources):
            why = "the class names that number them are not known"
        else:
            why = "no sample has a label of the classes"
        yield Skipped(f"{role} labels", why, run.config.path)


def _train_weights(run: Experiment, found: Sequence[Balance]) -> Iterator[Weights]:
    if run.train is None:
        return
    by_title = {balance.title: balance for balance in found}
    for space in [space for space in run.spaces if space.train] or [LabelSpace([], None, run.train)]:
        if balance := by_title.get(f"train ({space.task})" if space.task else "train"):
            yield from weights_for(space, balance)
