"""The results of a validation, and the hooks and schedulers that follow them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator, Mapping, Sequence

from mmlint.config import Node
from mmlint.config.node import shared
from mmlint.experiment.components import Component, component_at
from mmlint.experiment.expectations import Keys, Required, Shape
from mmlint.experiment.schedule import Schedule
from mmlint.experiment.scoring import Normalisers, Score, Scoring, Watcher
from mmlint.experiment.sources.base import Source
from mmlint.findings import KeyPath
from mmlint.toolboxes.behaviour import datasets, hooks, metrics, models, schedulers, transforms
from mmlint.toolboxes.behaviour.changes import unchanged, why_unknown
from mmlint.toolboxes.behaviour.shapes import list_of_length, one_of, optional

if TYPE_CHECKING:
    from mmlint.toolboxes.reading.reader import Reader

_LISTS_OF_STEPS = ("pipeline", "transforms")
_READ_AT_START = ("interval", "save_best", "rule")
_KEEPS_BEST = "keeps a best checkpoint"
_MEASURES = Shape("the name of a metric, or a list of them", lambda node: node.is_list)
_NO_TUPLE = _MEASURES._replace(fits=lambda node: not isinstance(node.data, tuple), help="write it in square brackets")
_RULE = optional(one_of(*hooks.RULE_HINTS))


def read_scoring(reader: Reader, scoring: Scoring, schedule: Schedule | None) -> Scoring:
    old = reader.toolbox.generation == 1
    watchers = list(_old_watchers(reader) if old else _watchers(reader, schedule)) if reader.runs_as_usual() else []
    if reader.val is None or (schedule and schedule.never_validates):
        in_training = [top_k for top_k in scoring.top_ks if top_k.in_training]
        return Scoring(top_ks=in_training, watchers=watchers, read_late=_read_late(reader))
    scores = _scores(reader) if not old else _old_scores(reader) if reader.runs_as_usual() else None
    return scoring._replace(
        metrics=reader.measures(),
        scores=None if not reader.testing and _may_add_results(reader) else scores,
        watchers=watchers,
        takes_true_boxes=next((metric for metric in reader.evaluators if metric in metrics.VOC), None),
        normalisers=_normalisers(reader),
        read_late=_read_late(reader),
    )


def _read_late(reader: Reader) -> list[KeyPath]:
    evaluation = reader.config["evaluation"].children() if reader.toolbox.generation == 1 else ()
    return [
        ("model", "test_cfg"),
        *(node.key for node in evaluation if node.name not in _READ_AT_START),
        *(metric.node[name].key for metric in reader.evaluators for name in ("iou_metrics", "metric_items")),
    ]


def _may_add_results(reader: Reader) -> bool:
    """A model can hand losses to the loop, and a hook can write into the results."""
    model, loop = reader.model, reader.part_at("val_cfg")
    if reader.toolbox.generation == 1:
        return reader.is_edited("the results of validation", "evaluation eval_cfg eval_hook EvalHook save_best")
    if model is None or loop not in hooks.SCORING_LOOP:
        return True
    own = [hook for hook in reader.parts_from("hook") if not hook.stock]
    writers = [hook for hook in own if hook.info is None or hook.info.change("after_val_epoch")]
    return bool(writers) or not unchanged(model, models.PREDICTING_METHODS)


@shared
def _asked(record: metrics.Scorer, asked: metrics.Asked, prefix: str) -> list[Score] | None:
    try:
        return [score._replace(key=prefix + score.key) if prefix else score for score in record.scores(asked)]
    except metrics.UNFIT:
        return None


def _joined(groups: Sequence[list[Score] | None]) -> list[Score] | None:
    return None if None in groups else [score for group in groups for score in group or ()]


def _names(sources: Sequence[Source]) -> tuple[str, ...] | None:
    names = sources[0].class_names if sources else None
    return None if names is None else tuple(names)


def _scores(reader: Reader) -> list[Score] | None:
    node, scorers = reader.config[f"{reader.scored.value}_evaluator"], reader.evaluators
    outer = reader.component(node, "evaluator") if node["metrics"].given and node["type"].given else None
    if outer and outer not in metrics.ONE_FOR_EACH_DATASET and outer not in metrics.PLAIN_EVALUATOR:
        reader.skip(f"the evaluator `{outer.name}`", why_unknown(outer))
        return None
    folders: Sequence[str | None] = [""] * len(scorers)
    if outer in metrics.ONE_FOR_EACH_DATASET:
        folders = [entry.text and entry.text + "/" for entry in node["dataset_prefixes"].children()]
        _expect_one_for_each(reader, node["dataset_prefixes"])
    groups = [_metric_scores(reader, metric, folder) for metric, folder in zip(scorers, folders)]
    listed = node["metrics"] if node["metrics"].given else node
    return _joined(groups) if len(groups) == len(listed.each()) else None


def _expect_one_for_each(reader: Reader, prefixes: Node) -> None:
    dataset = reader.config[f"{reader.scored.value}_dataloader"]["dataset"]
    if count := dataset["datasets"].length:
        reader.expects(list_of_length(count, "one for each dataset"), prefixes)
    elif reader.val and reader.val.sources and not reader.val.wrappers and reader.val.sources[0].dataset.stock:
        reader.expects(one_of(datasets.CONCAT), dataset["type"])


def _metric_scores(reader: Reader, metric: Component, folder: str | None) -> list[Score] | None:
    record = metrics.METRICS.of(metric)
    if metric in metrics.BY_TASK and metric.node["task_metrics"].is_complete and folder is not None:
        tasks = ((task.name, node) for task in metric.node["task_metrics"].children() for node in task.each())
        return _joined(
            [_metric_scores(reader, metric.beside(node, "metric"), f"{folder}{task}_") for task, node in tasks]
        )
    if record is None:
        reader.skip(f"the metric `{metric.name}`", why_unknown(metric))
        return None
    if record is metrics.COCO and metric["format_only"].off:
        reader.expects(one_of(*metrics.COCO_ITEMS), *metric.node["metric_items"].children())
    if record is metrics.IOU and metric["format_only"].on and metric["output_dir"].unset:
        outcome = "TypeError: expected str, bytes or os.PathLike object, not NoneType, after the last image"
        reader.missing.append(
            Required(metric["output_dir"], outcome, "`format_only` needs a folder for the predictions")
        )
    prefix = metric.attribute("default_prefix") if metric["prefix"].off else metric["prefix"]
    if folder is None or not (prefix.off or prefix.text):
        return None
    asked = metrics.Asked(metric, metric, _names(reader.sources_seen_by(metric)))
    return _asked(record, asked, folder + (f"{prefix.text}/" if prefix.text else ""))


def _old_scores(reader: Reader) -> list[Score] | None:
    split, evaluation = reader.val, reader.config["evaluation"]
    if split is None or not split.complete:
        return None
    if not evaluation["metric"].defaulting_to(True).data:
        if all(metrics.SCORING_DATASETS.of(source.dataset) for source in split.sources):
            reader.expects(_MEASURES, evaluation["metric"])
        return None
    node = reader.config["data"][reader.scored.value]
    concatenated = len(split.sources) > 1 or node.is_list or node["datasets"].given or node["ann_file"].is_list
    groups = []
    for index, source in enumerate(split.sources):
        dataset, record = source.dataset, metrics.SCORING_DATASETS.of(source.dataset)
        if record is None:
            reader.skip(f"the metrics of `{dataset.name}`", why_unknown(dataset, "evaluate"))
            return None
        reader.expects(one_of(*record.measures), *reader.measures())
        if record is metrics.COCO_DATASET:
            reader.expects(_NO_TUPLE, evaluation["metric"])
            reader.expects(one_of(*metrics.COCO_ITEMS), *evaluation["metric_items"].each())
        if record.options:
            reader.expects(Keys(allowed=tuple(f"{metrics.EVALUATION_KEYS} {record.options}".split())), evaluation)
        asked = metrics.Asked(dataset, evaluation, _names([source]))
        groups.append(_asked(record, asked, f"{index}_" if concatenated else ""))
    plain = all(wrapper.component.name == datasets.CONCAT for wrapper in split.wrappers) and len(split.wrappers) < 2
    return _joined(groups) if plain and node["separate_eval"].absent else None


def _hints(owner: Node) -> Mapping[str, Sequence[str]] | None:
    given = {rule: owner[f"{rule}_keys"] for rule in hooks.RULE_HINTS}
    if any(entry.text is None for node in given.values() for entry in node.each()):
        return None
    return {
        rule: hooks.RULE_HINTS[rule] if node.unset else [entry.data.lower() for entry in node.each()]
        for rule, node in given.items()
    }


def _best(owner: Node, key: Node, rule: Node) -> Watcher:
    crash = f"KeyError: {key.data!r}"
    return Watcher(owner, _KEEPS_BEST, key, rule, crash, _hints(owner), takes_first=True, skips_empty=True)


def _old_watchers(reader: Reader) -> Iterator[Watcher]:
    evaluation = reader.config["evaluation"]
    if reader.config["data"]["val"].given and evaluation["save_best"].given and not reader.testing:
        reader.expects(Shape("a string", lambda node: node.text is not None), evaluation["save_best"])
        reader.expects(_RULE, evaluation["rule"])
        if evaluation["save_best"].text:
            yield _best(evaluation, evaluation["save_best"], evaluation["rule"])


def _watchers(reader: Reader, schedule: Schedule | None) -> Iterator[Watcher]:
    for hook in reader.acting_hooks:
        if hook in hooks.SAVES:
            rules = hook.node["rule"]
            for index, key in enumerate(hook.node["save_best"].each()):
                rule = rules[index if rules.length != 1 else 0] if rules.is_list else rules
                reader.expects(_RULE, rule)
                yield from [_best(hook.node, key, rule)] if key.text else []
        elif hook in hooks.STOPS_EARLY and hook["monitor"].text:
            crash = "RuntimeError: Early stopping conditioned on a metric that is not available"
            strict, hints = crash if hook["strict"].on else None, hooks.RULE_HINTS
            yield Watcher(
                hook.node, "stops", hook["monitor"], hook["rule"], strict, hints, least_gain=hook["min_delta"]
            )
    for phase in schedule.phases if schedule else ():
        part = phase.scheduler
        if schedule and part in schedulers.ON_PLATEAU and part["monitor"].text:
            # It looks only between its begin and its end, which a loop without epochs never leaves.
            look = schedule.validation_after(int(phase.begin.data) - 1 if schedule.by_epoch else 0)
            looks = look is not None and (not schedule.by_epoch or look < (phase.end.number or schedule.total))
            crash = f"KeyError: Excepted key in the results, but got key {part['monitor'].text}"
            when = f"at the validation {schedule.after(look)}" if look and look != schedule.first_validation else None
            yield Watcher(
                part.node, "lowers the rate", part["monitor"], part["rule"], crash if looks else None, when=when
            )


def _normalisers(reader: Reader) -> Normalisers | None:
    """The test script never builds the training set, so that is looked at in the config alone."""
    old, role = reader.toolbox.generation == 1, reader.scored.value
    nodes = [reader.config["data"][name] if old else reader.config[f"{name}_dataloader"] for name in ("train", role)]
    train, scored = (_normaliser(reader.component(node, "dataset")) for node in nodes)
    return train and scored and Normalisers(train[0], scored[0], alone_decide_order=not (train[1] or scored[1]))


@shared
def _normaliser(data: Component) -> tuple[Component | None, bool] | None:
    """The step, and whether another swaps the colour channels; None if that is unknown."""
    listed = (entry for entry in data.node.dicts() if entry.name in _LISTS_OF_STEPS)
    steps = [component_at(entry, "transform", data.catalog, None, None) for entry in listed]
    normalising = [step for step in steps if step in transforms.NORMALISES]
    if not normalising and not (steps and all(transforms.TRANSFORMS.of(step) for step in steps)):
        return None
    return next(iter(normalising), None), any(step not in normalising and not step["to_rgb"].off for step in steps)
