"""A few steps of what tools/train.py does with mmengine's `Runner`."""

from __future__ import annotations

import contextlib
from typing import Any

from . import adjustments
from .batches import Batches
from .journal import BUILDING_DATA, MEASURING, TRAINING, VALIDATING, Finished, Journal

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


def train(cfg: Any, job: dict[str, Any], journal: Journal) -> None:
    from mmengine.registry import RUNNERS
    from mmengine.runner import Runner

    if cfg.get("strategy") is not None:
        journal.skip("the dry run", "a `strategy` needs its real launch")
        return
    _adjust(cfg, journal)
    for method, stage in _STAGES.items():
        if hasattr(Runner, method):
            setattr(Runner, method, journal.staged(getattr(Runner, method), *stage))
    batches = Batches(journal, ("train_dataloader",), ("val_dataloader",))
    journal.enter("setting up the runner")
    runner = RUNNERS.build(cfg) if "runner_type" in cfg else Runner.from_cfg(cfg)
    journal.model = runner.model
    journal.tell("built")
    if not job["data"]:
        return
    adjustments.drop_remote_weights(runner.model, journal)
    observer = _observer(batches, journal)
    runner.register_hook(observer, "LOWEST")
    journal.enter("starting to train", *_HOOKS)
    with contextlib.suppress(Finished):
        runner.train()
    if observer.validates:
        _validate(runner.val_loop, batches, journal)


def _adjust(cfg: Any, journal: Journal) -> None:
    cfg.launcher, cfg.resume = "none", False
    cfg.pop("compile", None)
    randomness = cfg.get("randomness") or {}
    cfg.randomness = {**randomness, "seed": randomness.get("seed") or 0}
    if adjustments.type_name(cfg.get("optim_wrapper")) in ("AmpOptimWrapper", "ApexOptimWrapper"):
        kept = ("optimizer", "constructor", "paramwise_cfg", "clip_grad", "accumulative_counts", "_scope_")
        cfg.optim_wrapper = {key: value for key, value in cfg.optim_wrapper.items() if key in kept}
        journal.tell("mixed-precision", key="optim_wrapper.type")
    if isinstance(cfg.get("val_cfg"), dict):
        cfg.val_cfg.pop("fp16", None)
    adjustments.drop_trackers(cfg.get("visualizer"), "vis_backends", journal)
    adjustments.keep_local(cfg, journal, (*_HOOKS, "visualizer", "val_evaluator"))


def _observer(batches: Batches, journal: Journal) -> Any:
    from mmengine.hooks import Hook

    class Observer(Hook):  # type: ignore[misc]
        validates = False

        def before_train(self, runner: Any) -> None:
            loop = runner.train_loop
            length = loop.max_epochs if hasattr(loop, "run_epoch") else loop.max_iters
            self.validates = runner.val_loop is not None and getattr(loop, "val_begin", 1) <= length
            # Validation comes once, after the last step.
            loop.val_begin = float("inf")
            journal.enter(TRAINING, "model", *_HOOKS)

        def after_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None) -> None:
            batches.finish_step(outputs if isinstance(outputs, dict) else {})

        def after_train(self, runner: Any) -> None:
            raise Finished

    return Observer()


def _validate(loop: Any, batches: Batches, journal: Journal) -> None:
    evaluate = loop.evaluator.evaluate

    def evaluate_and_stop(size: int) -> None:
        batches.finish_validation()
        journal.enter(MEASURING, "val_evaluator")
        evaluate(size)
        journal.tell("measured")
        # Hooks such as `save_best` look for scores, which an untrained detector may not have.
        raise Finished

    loop.evaluator.evaluate = evaluate_and_stop
    batches.begin_validation(loop.dataloader)
    journal.enter(VALIDATING, "model", "val_evaluator", *_HOOKS)
    loop.run()
