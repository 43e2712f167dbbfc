"""The results of a validation, against the hooks and schedulers that follow them."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from mmlint.experiment.run import Experiment
from mmlint.experiment.scoring import Score, Watcher
from mmlint.findings import Finding, Place, SetValue, Severity, Skipped
from mmlint.rules.registry import Verdicts, rule
from mmlint.rules.symptoms import Signs, Symptom, own_error
from mmlint.wording import brief, did_you_mean, near_matches, quoted

_ABSENT_RESULT = Symptom(
    r"KeyError: ['\"][\w./@-]{0,80}(?:m?AP|IoU|Dice|Acc|accuracy|top-?\d|Fscore|[Pp]recision|[Rr]ecall|f1|loss)"
    r"|Excepted key in \[|Early stopping conditioned on",
    "something follows a result that the validation does not give",
)
_LARGE_GAIN = 0.05


def _score(watcher: Watcher, scores: Sequence[Score]) -> Score | None:
    key = watcher.key.data
    if key == "auto" and watcher.takes_first:
        return next(iter(scores), None)
    exact = (score for score in scores if score.key == key)
    by_class = (
        score
        for score in scores
        if score.for_each_class and re.fullmatch(".+".join(map(re.escape, score.key.split("{}"))), key)
    )
    return next(exact, None) or next(by_class, None)


def _meant(key: str, scores: Sequence[Score]) -> Sequence[str]:
    keys = [score.key for score in scores if score.number and not score.for_each_class]

    def words(name: str) -> str:
        return re.sub(r"\W|_", "", name.lower())

    tail = words(key.rpartition("/")[2])
    same = [name for name in keys if words(name) == words(key) or words(name.rpartition("/")[2]) == tail]
    return same or [name for name in keys if tail and words(name).endswith(tail)] or near_matches(key, keys)


def _deciders(scores: Sequence[Score]) -> Iterator[Place]:
    by_setting: dict[object, list[Score]] = {}
    for score in scores:
        by_setting.setdefault(score.setting.key, []).append(score)
    for group in by_setting.values():
        setting = group[0].setting if group[0].setting.written else group[0].scorer.node["type"]
        yield setting.place(f"gives {quoted((score.key.replace('{}', '<class>') for score in group), 3)}")


def _by_default(watcher: Watcher) -> str:
    return "" if watcher.key.written else f"{brief(watcher.key.data)}, by default"


@rule(Severity.ERROR, crash=Signs({_ABSENT_RESULT: 1}))
def unknown_metric_key(run: Experiment) -> Verdicts:
    """`save_best`, early stopping or a plateau scheduler follows a result that validation does not give.

    ## Why it matters

    The key is first looked up after a whole validation. With mmengine it starts with the metric's prefix, as in
    `coco/bbox_mAP` or `accuracy/top1`, and it exists only if the metric is asked for it. No stock validation reports a
    loss. Early stopping without `strict=True` passes over an absent key and never stops, which is a warning.

    ## Fix safety

    Safe where the key lacks only its prefix. Any other single near match is a guess.
    """
    scores = run.scoring.scores
    for watcher in run.scoring.watchers if run.is_scored and not run.testing else ():
        key = watcher.key
        if scores is None:
            yield Skipped(f"`{key.path}`", "not all results of the validation are known")
            continue
        score = _score(watcher, scores)
        if score and not score.number:
            outcome = f"TypeError, {run.first_scoring}"
            message = f"the result {brief(score.key)} is not a single number"
            yield Finding(message, key.place(), tuple(_deciders([score])), outcome, "follow another result")
        elif score is None:
            yield _absent(run, watcher, scores)


def _absent(run: Experiment, watcher: Watcher, scores: Sequence[Score]) -> Finding:
    key, matches = watcher.key, _meant(watcher.key.data, scores)
    fails = watcher.crash is not None and bool(scores or not watcher.skips_empty)
    listed = f"it gives {quoted((score.key for score in scores if score.number), 8)}" if scores else "it gives none"
    return Finding(
        f"validation gives no result {brief(key.data)}",
        key.place(_by_default(watcher)),
        tuple(_deciders(scores)),
        f"{watcher.crash}, {watcher.when or run.first_scoring}" if fails else f"the run never {watcher.does}",
        did_you_mean(matches) or listed,
        (SetValue(key.key, matches[0]),) if len(matches) == 1 else (),
        severity=Severity.ERROR if fails else Severity.WARNING,
        fix_is_safe=len(matches) == 1 and matches[0].endswith(f"/{key.data}"),
    )


def _inferred(watcher: Watcher, key: str) -> str | None:
    hints, key = watcher.hints or {}, key.lower()
    whole = (name for name, parts in hints.items() if key in parts)
    return next(whole, None) or next((name for name, parts in hints.items() if any(p in key for p in parts)), None)


@rule(
    Severity.ERROR,
    crash=own_error(r"Cannot infer the rule for", "a hook cannot tell whether more of a result is better"),
)
def metric_direction(run: Experiment) -> Verdicts:
    """A hook or a scheduler cannot tell whether more of its result is better, or is told the opposite.

    ## Why it matters

    Without `rule`, a hook guesses from the key, and knows only those with `acc`, `top`, `ar@`, `auc`, `precision`,
    `map`, `mdice`, `miou` or `loss` in them. `mFscore` and `f1-score` stop the run. `rule='less'` on a score, which is
    the plateau scheduler's default, takes every gain for a setback, and is a warning.

    Early stopping counts a gain only above `min_delta`. Its default of 0.1 is ten points of a score that runs from
    0 to 1, which gets a note.

    ## Fix safety

    Unsafe: it sets `rule='greater'`, and the result may be the wrong one.
    """
    for watcher in run.scoring.watchers:
        score, direction = _score(watcher, run.scoring.scores or ()), watcher.rule
        late = watcher.takes_first and watcher.key.data == "auto"
        key = (score.key if score and not score.for_each_class else None) if late else watcher.key.data
        fix = (SetValue(direction.key, "greater"),) if score else ()
        if key and direction.unset and watcher.hints is not None and _inferred(watcher, key) is None:
            yield Finding(
                f"the hook cannot tell whether more of {brief(key)} is better",
                watcher.key.place(),
                outcome=f"ValueError: Cannot infer the rule, {run.first_scoring if late else 'at the start'}",
                help="add `rule='greater'`" + ("" if score else ", or 'less'"),
                fix=fix if isinstance(direction.key[-1], str) else (),
            )
        elif score and direction.text == "less":
            yield Finding(
                f"more of {brief(score.key)} is better, but the rule is 'less'",
                direction.place("" if direction.written else "'less', by default"),
                (watcher.key.place(),),
                f"every gain counts as a setback, so the run {watcher.does} at the wrong time",
                "set `rule='greater'`",
                fix,
                severity=Severity.WARNING,
            )
        elif score and score.fraction and (gain := watcher.least_gain) and (gain.number or 0) >= _LARGE_GAIN:
            yield Finding(
                f"only a gain above {gain.number:g} counts, and {brief(score.key)} runs from 0 to 1",
                gain.place("" if gain.written else f"`{gain.name}` is {gain.number:g}, by default"),
                outcome="the run stops while it still improves",
                help=f"set `{gain.name}=0.005` or thereabouts",
                severity=Severity.NOTE,
            )


@rule(
    Severity.ERROR,
    crash=own_error(r"multiple evaluation results with the same metric name", "two metrics give one result"),
)
def duplicate_metric_key(run: Experiment) -> Verdicts:
    """Two metrics give a result of the same name.

    ## Why it matters

    mmengine merges the results of a list of metrics, and refuses a name that comes twice. It finds out only when all
    images have been scored.
    """
    first: dict[str, Score] = {}
    scores = run.scoring.scores
    for score in scores if scores and len({score.scorer for score in scores}) > 1 else ():
        other = first.setdefault(score.key, score)
        if other.scorer.node.key != score.scorer.node.key and not score.for_each_class:
            yield Finding(
                f"two metrics give the result {brief(score.key)}",
                score.scorer.place("the second"),
                (other.scorer.place("the first"),),
                f"ValueError: There are multiple evaluation results with the same metric name, {run.first_scoring}",
                "give each its own `prefix`",
            )
            return
