"""A few steps of what tools/train.py does in the toolboxes that are built on mmcv 1.x."""

from __future__ import annotations

import contextlib
import copy
import importlib
import inspect
import itertools
import os
import sys
from typing import Any

from . import adjustments, scores
from .arithmetic import Arithmetic
from .batches import Batches, count_elements
from .journal import BUILDING_DATA, MEASURING, READING_SCORES, SAVING, TRAINING, VALIDATING, Finished, Journal
from .switches import later_stages

_ENTRY_POINTS = {
    "mmcls": ("build_classifier", "train_model"),
    "mmseg": ("build_segmentor", "train_segmentor"),
    "mmdet": ("build_detector", "train_detector"),
    "mmrotate": ("build_detector", "train_detector"),
}
_HOOKS = ("lr_config", "optimizer_config", "checkpoint_config", "log_config", "momentum_config", "custom_hooks")
_STAGES = {
    "build_dataloader": ("building the data loaders", "data"),
    "build_dataset": ("building the validation set", "data.val"),
    "build_optimizer": ("building the optimizer", "optimizer"),
    "build_runner": ("setting up the runner", "runner"),
}
_MOST_RESULTS = 1000
_MOST_SCORES = 50_000_000


def with_references_replaced(cfg: Any) -> Any:
    """mmdet's script resolves `${...}` and MMDET_DATASETS, since 2.25."""
    tools = importlib.import_module("mmdet.utils")
    if hasattr(tools, "replace_cfg_vals"):
        cfg = tools.replace_cfg_vals(cfg)
        tools.update_data_root(cfg)
    return cfg


def train(cfg: Any, job: dict[str, Any], journal: Journal, arithmetic: Arithmetic, script: dict[str, Any]) -> None:
    """`script` holds the globals of the project's script, whose builders and trainer replace the toolbox's."""
    from mmcv.runner import set_random_seed
    from mmcv.utils import get_logger

    def function(name: str, module: str) -> Any:
        return script.get(name) or getattr(importlib.import_module(f"{toolbox}.{module}"), name)

    toolbox = job["toolbox"]
    if toolbox not in _ENTRY_POINTS:
        journal.skip("the dry run", "mmlint does not know this toolbox's training script")
        return
    builder, trainer = _ENTRY_POINTS[toolbox]
    _adjust(cfg, journal, arithmetic)
    set_random_seed(cfg.seed)
    get_logger(toolbox)  # or the trainers of old releases take the log level for the name of a file
    model = _build_model(cfg, function(builder, "models"), journal)
    if not job["data"]:
        return
    journal.enter(BUILDING_DATA, "data.train")
    datasets = _build_datasets(cfg, function("build_dataset", "datasets"))
    if toolbox != "mmcls":
        model.CLASSES = datasets[0].CLASSES
    run = function(trainer, "apis.train")
    api = sys.modules[run.__module__]
    for name, stage in _STAGES.items():
        if hasattr(api, name):
            setattr(api, name, journal.staged(getattr(api, name), *stage))
    batches = Batches(journal, arithmetic, "data.train", "data.val")
    observer = _observe(batches, journal)
    options = {"distributed": False, "validate": job["validates"], "timestamp": "dry_run", "meta": {}, "device": "cpu"}
    taken = {name: value for name, value in options.items() if name in inspect.signature(run).parameters}
    journal.enter("starting to train", *_HOOKS, "evaluation")
    with contextlib.suppress(Finished):
        run(model, datasets, cfg, **taken)
    if observer.runner is None:
        journal.skip("the dry run's steps", f"`{trainer}` trains without mmcv's runner")
        return
    _save_checkpoint(observer.runner, journal)
    for hook in observer.evaluations:
        _validate(hook, observer.runner, batches, journal)


def _adjust(cfg: Any, journal: Journal, arithmetic: Arithmetic) -> None:
    os.makedirs(cfg.work_dir)
    cfg.gpu_ids, cfg.device, cfg.seed, cfg.auto_resume = [0], "cpu", 0, False
    if cfg.get("resume_from"):
        cfg.load_from, cfg.resume_from = cfg.resume_from, None
    if cfg.pop("fp16", None) is not None:
        journal.tell("mixed-precision", key="fp16")
        arithmetic.mixed_precision = True
    hook = adjustments.type_name(cfg.get("optimizer_config"))
    if hook in ("Fp16OptimizerHook", "GradientCumulativeFp16OptimizerHook"):
        cfg.optimizer_config = {"grad_clip": cfg.optimizer_config.get("grad_clip")}
        journal.tell("mixed-precision", key="optimizer_config.type")
        arithmetic.mixed_precision = True
    adjustments.accumulate_briefly(cfg.get("optimizer_config"), "cumulative_iters")
    adjustments.drop_trackers(cfg.get("log_config"), "hooks", journal)
    adjustments.keep_local(cfg, journal, (*_HOOKS, "evaluation"))


def _build_model(cfg: Any, build: Any, journal: Journal) -> Any:
    from mmcv.cnn.utils import revert_sync_batchnorm

    journal.enter("building the model", "model")
    outer = {name: cfg.get(name) for name in ("train_cfg", "test_cfg") if name in inspect.signature(build).parameters}
    journal.model = model = build(cfg.model, **outer)
    journal.enter("initialising the weights", "model")
    adjustments.drop_remote_weights(model, journal)
    # Before mmcv's `BaseModule`, constructors did it.
    if hasattr(model, "init_cfg"):
        model.init_weights()
    adjustments.mend_cpu_paths(journal)
    journal.tell("built")
    # SyncBN never runs on a CPU. Whether the real launch suits it is for a rule to say.
    journal.model = revert_sync_batchnorm(model)
    return journal.model


def _build_datasets(cfg: Any, build: Any) -> list[Any]:
    datasets = [build(cfg.data.train)]
    if len(cfg.workflow) == 2:
        train, val = cfg.data.train, copy.deepcopy(cfg.data.val)
        val.pipeline = train.pipeline if "pipeline" in train else train.dataset.pipeline
        datasets.append(build(val))
    return datasets


def _observe(batches: Batches, journal: Journal) -> Any:
    """The toolboxes make their runner and start it in one call, so the observer joins in `call_hook`."""
    from mmcv.runner import BaseRunner, EvalHook, Hook

    class Observer(Hook):  # type: ignore[misc]
        runner: Any = None
        evaluations: tuple[Any, ...] = ()

        def join(self, runner: Any) -> None:
            # Validation comes once, after the last step.
            found = [hook for hook in runner.hooks if isinstance(hook, EvalHook)]
            runner.hooks[:] = [hook for hook in runner.hooks if hook not in found]
            self.runner, self.evaluations = runner, tuple(hook for hook in found if _is_ever_due(hook, runner))
            runner.register_hook(self, "LOWEST")

        def before_run(self, runner: Any) -> None:
            for hook in self.evaluations:
                hook.before_run(runner)
            switches = later_stages(runner, runner, journal) if runner.max_epochs else ()
            batches.begin_training(runner.model, runner.hooks, switches)
            journal.enter(TRAINING, "model", *_HOOKS)

        def after_train_iter(self, runner: Any) -> None:
            batches.finish_step(runner.outputs.get("log_vars") or {"loss": runner.outputs.get("loss")})

    observer, call_hook = Observer(), BaseRunner.call_hook

    def join_and_call(runner: Any, name: str) -> None:
        if observer.runner is None:
            observer.join(runner)
        call_hook(runner, name)

    BaseRunner.call_hook = join_and_call
    BaseRunner.load_checkpoint = journal.staged(BaseRunner.load_checkpoint, "loading the checkpoint", "load_from")
    return observer


def _is_ever_due(hook: Any, runner: Any) -> bool:
    length = runner.max_epochs if hook.by_epoch else runner.max_iters
    return bool(getattr(hook, "use_dynamic_intervals", False) or (hook.start or hook.interval) <= (length or 0))


def _save_checkpoint(runner: Any, journal: Journal) -> None:
    from mmcv.runner import CheckpointHook

    journal.arithmetic.begin_stage()
    journal.enter(SAVING, "checkpoint_config")
    for hook in runner.hooks:
        if isinstance(hook, CheckpointHook) and hook.interval > 0:
            hook._save_checkpoint(runner)
            journal.tell("saved")


def _are_detections(result: Any) -> bool:
    """A list with the boxes of each class, or a pair of those and the masks."""
    return isinstance(result[0] if isinstance(result, tuple) and result else result, list)


def _validate(hook: Any, runner: Any, batches: Batches, journal: Journal) -> None:
    dataset, evaluate = hook.dataloader.dataset, hook.evaluate
    measure, size = dataset.evaluate, len(dataset)
    detected: list[bool] = []

    def evaluate_padded(runner: Any, results: list[Any]) -> Any:
        if first:
            batches.finish_validation()
        if size > _MOST_RESULTS and (_are_detections(results[0]) or size * count_elements(results[0]) > _MOST_SCORES):
            journal.skip("the metric and `save_best`", "the metric takes predictions for the whole validation set")
            raise Finished
        detected.append(not _are_detections(results[0]) or count_elements(results) > 0)
        journal.enter(MEASURING, "evaluation")
        # Datasets insist on one result for each sample.
        return evaluate(runner, list(itertools.islice(itertools.cycle(results), size)))

    def measure_for_hook(*arguments: Any, **keywords: Any) -> Any:
        results = measure(*arguments, **keywords)
        journal.tell("measured", stock=scores.is_stock(measure))
        if not detected[-1]:
            return {}
        journal.enter(READING_SCORES, "evaluation")
        return scores.plausible(results)

    hook.evaluate, hook._should_evaluate, dataset.evaluate = evaluate_padded, lambda runner: True, measure_for_hook
    for first in (True, False):
        batches.begin_validation(hook.dataloader, briefly=not first)
        journal.enter(VALIDATING, "model", "evaluation")
        hook._do_evaluate(runner)
        if not hook.save_best:
            return
        if detected[-1]:
            journal.tell("scores-read")
            return
        if not (first and scores.keep_every_detection(runner.model)):
            break
        journal.tell("thresholds-lowered")
    journal.skip("`save_best`", "the untrained model detects nothing")
