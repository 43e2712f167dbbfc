"""A few steps of what tools/train.py does with mmengine's `Runner`."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any, Sequence

from . import adjustments, scores
from .arithmetic import Arithmetic
from .batches import Batches
from .journal import BUILDING_DATA, MEASURING, READING_SCORES, SAVING, TRAINING, VALIDATING, Finished, Journal
from .switches import later_stages

_HOOKS = ("default_hooks", "custom_hooks")
_STAGES = {
    "build_visualizer": ("building the visualizer", "visualizer"),
    "build_model": ("building the model", "model", "data_preprocessor"),
    "register_hooks": ("building the hooks", *_HOOKS),
    "build_train_loop": (BUILDING_DATA, "train_dataloader", "train_cfg"),
    "build_optim_wrapper": ("building the optimizer", "optim_wrapper"),
    "build_param_scheduler": ("building the schedule", "param_scheduler"),
    "build_val_loop": ("building the validation set", "val_dataloader", "val_cfg"),
    "build_evaluator": ("building the evaluator", "val_evaluator"),
    "load_or_resume": ("loading the checkpoint", "load_from"),
    "_init_model_weights": ("initialising the weights", "model"),
}


def import_toolbox(toolbox: str) -> None:
    """The registries would do it later, when it is slower. They also report what fails."""
    for module in (f"{toolbox}.models", f"{toolbox}.datasets", "torch._dynamo"):
        with contextlib.suppress(Exception):
            importlib.import_module(module)


def train(cfg: Any, job: dict[str, Any], journal: Journal, arithmetic: Arithmetic) -> None:
    from mmengine.registry import RUNNERS
    from mmengine.runner import Runner

    if cfg.get("strategy") is not None:
        journal.skip("the dry run", "a `strategy` needs its real launch")
        return
    _adjust(cfg, journal, arithmetic)
    for loader in filter(None, map(cfg.get, job["stacked"])):
        loader.setdefault("collate_fn", {"type": "default_collate"})  # as mmpretrain's script does
    for method, stage in _STAGES.items():
        if hasattr(Runner, method):
            setattr(Runner, method, journal.staged(getattr(Runner, method), *stage))
    batches = Batches(journal, arithmetic, "train_dataloader", "val_dataloader")
    journal.enter("setting up the runner")
    runner = RUNNERS.build(cfg) if "runner_type" in cfg else Runner.from_cfg(cfg)
    journal.model = runner.model
    journal.tell("built")
    if not job["data"]:
        return
    adjustments.drop_remote_weights(runner.model, journal)
    adjustments.mend_cpu_paths(journal)
    observer = _observer(batches, journal)
    runner.register_hook(observer, "LOWEST")
    journal.enter("starting to train", *_HOOKS)
    with contextlib.suppress(Finished):
        runner.train()
    _save_checkpoint(runner, journal)
    if observer.validates:
        _move_to_a_validation(runner, observer.epochs)
        _validate(runner, batches, journal)


def _adjust(cfg: Any, journal: Journal, arithmetic: Arithmetic) -> None:
    cfg.launcher, cfg.resume = "none", False
    cfg.pop("compile", None)
    randomness = cfg.get("randomness") or {}
    cfg.randomness = {**randomness, "seed": randomness.get("seed") or 0}
    if adjustments.type_name(cfg.get("optim_wrapper")) in ("AmpOptimWrapper", "ApexOptimWrapper"):
        kept = ("optimizer", "constructor", "paramwise_cfg", "clip_grad", "accumulative_counts", "_scope_")
        cfg.optim_wrapper = {key: value for key, value in cfg.optim_wrapper.items() if key in kept}
        journal.tell("mixed-precision", key="optim_wrapper.type")
        arithmetic.mixed_precision = True
    adjustments.accumulate_briefly(cfg.get("optim_wrapper"), "accumulative_counts")
    if isinstance(cfg.get("val_cfg"), dict):
        cfg.val_cfg.pop("fp16", None)
    adjustments.drop_trackers(cfg.get("visualizer"), "vis_backends", journal)
    adjustments.keep_local(cfg, journal, (*_HOOKS, "visualizer", "val_evaluator"))


def _observer(batches: Batches, journal: Journal) -> Any:
    from mmengine.hooks import Hook

    class Observer(Hook):  # type: ignore[misc]
        validates = False
        epochs: Sequence[int] = (0,)
        """How many have passed at each validation of the real run."""

        def before_train(self, runner: Any) -> None:
            loop = runner.train_loop
            by_epoch = hasattr(loop, "run_epoch")
            length = loop.max_epochs if by_epoch else loop.max_iters
            batches.begin_training(runner.model, runner.hooks, later_stages(runner, loop, journal) if by_epoch else ())
            self.validates = runner.val_loop is not None and getattr(loop, "val_begin", 1) <= length
            if self.validates and by_epoch:
                interval = 1 if len(getattr(loop, "dynamic_milestones", ())) > 1 else getattr(loop, "val_interval", 1)
                self.epochs = [
                    epoch for epoch in range(getattr(loop, "val_begin", 1), length + 1) if epoch % interval == 0
                ] + [length]
            # Validation comes once, after the last step.
            loop.val_begin = float("inf")
            journal.enter(TRAINING, "model", *_HOOKS)

        def after_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None) -> None:
            batches.finish_step(outputs if isinstance(outputs, dict) else {})

        def after_train(self, runner: Any) -> None:
            raise Finished

    return Observer()


def _save_checkpoint(runner: Any, journal: Journal) -> None:
    from mmengine.hooks import CheckpointHook

    journal.arithmetic.begin_stage()
    journal.enter(SAVING, *_HOOKS)
    for hook in runner.hooks:
        if isinstance(hook, CheckpointHook) and (hook.interval > 0 or hook.save_last):
            hook._save_checkpoint(runner)
            journal.tell("saved")


class _NothingDetected(BaseException):
    """Leaves the validation before the hooks."""


def _validate(runner: Any, batches: Batches, journal: Journal) -> None:
    loop = runner.val_loop
    evaluator = loop.evaluator
    detections: list[int] = []
    process, evaluate = evaluator.process, evaluator.evaluate
    stock = all(scores.is_stock(metric.compute_metrics) for metric in getattr(evaluator, "metrics", ()))

    def process_and_count(data_samples: Any, *arguments: Any, **keywords: Any) -> Any:
        detections.extend(len(sample.pred_instances) for sample in data_samples if hasattr(sample, "pred_instances"))
        return process(data_samples, *arguments, **keywords)

    def evaluate_for_hooks(size: int) -> Any:
        if first:
            batches.finish_validation()
        journal.enter(MEASURING, "val_evaluator")
        results = evaluate(size)
        journal.tell("measured", stock=stock)
        if detections and not any(detections):
            raise _NothingDetected
        journal.enter(READING_SCORES, *_HOOKS, "param_scheduler")
        return scores.plausible(results)

    evaluator.process, evaluator.evaluate = process_and_count, evaluate_for_hooks
    for first in (True, False):
        batches.begin_validation(loop.dataloader, briefly=not first)
        journal.enter(VALIDATING, "model", "val_evaluator", *_HOOKS)
        with contextlib.suppress(_NothingDetected):
            loop.run()
            journal.tell("scores-read")
            return
        if not _reads_scores(runner):
            return
        if not (first and scores.keep_every_detection(runner.model)):
            break
        journal.tell("thresholds-lowered")
    journal.skip("the hooks that read the metric", "the untrained model detects nothing")


def _schedulers(runner: Any) -> list[Any]:
    given = runner.param_schedulers or []
    return [each for group in given.values() for each in group] if isinstance(given, dict) else list(given)


def _move_to_a_validation(runner: Any, epochs: Sequence[int]) -> None:
    """A scheduler reads the metric only between its `begin` and its `end`."""
    for scheduler in _schedulers(runner):
        if getattr(scheduler, "need_val_args", False):
            due = (epoch for epoch in epochs if scheduler.begin <= epoch < scheduler.end)
            scheduler._global_step = next(due, scheduler.end)


def _reads_scores(runner: Any) -> bool:
    own = any(not scores.is_stock(hook.after_val_epoch) for hook in runner.hooks)
    readers = (*runner.hooks, *_schedulers(runner))
    return own or any(getattr(reader, key, None) for reader in readers for key in ("save_best", "monitor"))
