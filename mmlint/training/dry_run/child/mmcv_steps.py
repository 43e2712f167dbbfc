"""A few steps of what tools/train.py does in the toolboxes that are built on mmcv 1.x."""

from __future__ import annotations

import contextlib
import copy
import importlib
import inspect
import itertools
import os
from typing import Any

from . import adjustments
from .batches import Batches
from .journal import BUILDING_DATA, MEASURING, TRAINING, VALIDATING, Finished, Journal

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


def with_references_replaced(cfg: Any) -> Any:
    """mmdet's script resolves `${...}` and MMDET_DATASETS, since 2.25."""
    tools = importlib.import_module("mmdet.utils")
    if hasattr(tools, "replace_cfg_vals"):
        cfg = tools.replace_cfg_vals(cfg)
        tools.update_data_root(cfg)
    return cfg


def train(cfg: Any, job: dict[str, Any], journal: Journal) -> None:
    from mmcv.runner import set_random_seed

    toolbox = job["toolbox"]
    if toolbox not in _ENTRY_POINTS:
        journal.skip("the dry run", "mmlint does not know this toolbox's training script")
        return
    _adjust(cfg, journal)
    set_random_seed(cfg.seed)
    model = _build_model(cfg, toolbox, journal)
    if not job["data"]:
        return
    journal.enter(BUILDING_DATA, "data.train")
    datasets = _build_datasets(cfg, toolbox)
    if toolbox != "mmcls":
        model.CLASSES = datasets[0].CLASSES
    api = importlib.import_module(f"{toolbox}.apis.train")
    for name, stage in _STAGES.items():
        if hasattr(api, name):
            setattr(api, name, journal.staged(getattr(api, name), *stage))
    batches = Batches(journal, ("data.train",), ("data.val",))
    observer = _observe(batches, journal)
    run = getattr(api, _ENTRY_POINTS[toolbox][1])
    device = {"device": "cpu"} if "device" in inspect.signature(run).parameters else {}
    journal.enter("starting to train", *_HOOKS, "evaluation")
    with contextlib.suppress(Finished):
        run(model, datasets, cfg, distributed=False, validate=True, timestamp="dry_run", meta={}, **device)
    for hook in observer.evaluations:
        _validate(hook, observer.runner, batches, journal)


def _adjust(cfg: Any, journal: Journal) -> None:
    os.makedirs(cfg.work_dir)
    cfg.gpu_ids, cfg.device, cfg.seed, cfg.auto_resume = [0], "cpu", 0, False
    if cfg.get("resume_from"):
        cfg.load_from, cfg.resume_from = cfg.resume_from, None
    if cfg.pop("fp16", None) is not None:
        journal.tell("mixed-precision", key="fp16")
    hook = adjustments.type_name(cfg.get("optimizer_config"))
    if hook in ("Fp16OptimizerHook", "GradientCumulativeFp16OptimizerHook"):
        cfg.optimizer_config = {"grad_clip": cfg.optimizer_config.get("grad_clip")}
        journal.tell("mixed-precision", key="optimizer_config.type")
    adjustments.drop_trackers(cfg.get("log_config"), "hooks", journal)
    adjustments.keep_local(cfg, journal, (*_HOOKS, "evaluation"))


def _build_model(cfg: Any, toolbox: str, journal: Journal) -> Any:
    from mmcv.cnn.utils import revert_sync_batchnorm

    build = getattr(importlib.import_module(f"{toolbox}.models"), _ENTRY_POINTS[toolbox][0])
    journal.enter("building the model", "model")
    outer = {} if toolbox == "mmcls" else {"train_cfg": cfg.get("train_cfg"), "test_cfg": cfg.get("test_cfg")}
    journal.model = model = build(cfg.model, **outer)
    journal.enter("initialising the weights", "model")
    adjustments.drop_remote_weights(model, journal)
    model.init_weights()
    journal.tell("built")
    # SyncBN never runs on a CPU. Whether the real launch suits it is for a rule to say.
    journal.model = revert_sync_batchnorm(model)
    return journal.model


def _build_datasets(cfg: Any, toolbox: str) -> list[Any]:
    build = importlib.import_module(f"{toolbox}.datasets").build_dataset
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


def _validate(hook: Any, runner: Any, batches: Batches, journal: Journal) -> None:
    evaluate, size = hook.evaluate, len(hook.dataloader.dataset)

    def evaluate_padded(runner: Any, results: list[Any]) -> None:
        batches.finish_validation()
        if size > _MOST_RESULTS:
            journal.skip("the metric", "it takes predictions for the whole validation set")
            return
        journal.enter(MEASURING, "evaluation")
        # Datasets insist on one result for each sample.
        evaluate(runner, results if batches.validated_all else list(itertools.islice(itertools.cycle(results), size)))
        journal.tell("measured")

    # `save_best` looks for scores, which an untrained detector may not have.
    hook.evaluate, hook.save_best, hook._should_evaluate = evaluate_padded, None, lambda runner: True
    batches.begin_validation(hook.dataloader)
    journal.enter(VALIDATING, "model", "evaluation")
    hook._do_evaluate(runner)
