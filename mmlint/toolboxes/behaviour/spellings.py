"""What the two generations call the same things."""

from __future__ import annotations

from mmlint.catalog import toolboxes_defining
from mmlint.experiment.components import Component
from mmlint.toolboxes.behaviour.datasets import SELECTS_CLASSES

COMMON_KEYS = frozenset(
    "model train_cfg test_cfg custom_hooks custom_imports load_from log_level work_dir auto_scale_lr".split()
)


OLD_KEYS_IN_NEW_CONFIGS = {
    "data": "`train_dataloader`, `val_dataloader` and `test_dataloader`",
    "runner": "`train_cfg = dict(max_epochs=...)`, or `max_iters`",
    "total_epochs": "`train_cfg = dict(max_epochs=...)`",
    "total_iters": "`train_cfg = dict(max_iters=...)`",
    "optimizer": "`optim_wrapper = dict(optimizer=...)`",
    "optimizer_config": "`optim_wrapper = dict(clip_grad=...)`",
    "lr_config": "`param_scheduler`",
    "momentum_config": "`param_scheduler`",
    "evaluation": "`val_evaluator`, and `train_cfg = dict(val_interval=...)`",
    "checkpoint_config": "`default_hooks = dict(checkpoint=...)`",
    "log_config": "`default_hooks = dict(logger=...)`",
    "fp16": "`optim_wrapper = dict(type='AmpOptimWrapper')`",
    "resume_from": "`load_from` with `resume = True`",
}
NEW_KEYS_IN_OLD_CONFIGS = {
    "train_dataloader": "`data = dict(samples_per_gpu=..., train=...)`",
    "val_dataloader": "`data = dict(val=...)`",
    "val_evaluator": "`evaluation`",
    "optim_wrapper": "`optimizer`",
    "param_scheduler": "`lr_config`",
    "default_hooks": "`checkpoint_config` and `log_config`",
}

_TYPES = {
    "BatchMixup": "`Mixup`, without `num_classes` and `prob`",
    "BatchCutMix": "`CutMix`, without `num_classes` and `prob`",
    "BatchResizeMix": "`ResizeMix`, without `num_classes` and `prob`",
    "CustomDataset": "`BaseSegDataset` in mmseg and `BaseDetDataset` in mmdet",
    "DefaultFormatBundle": "`PackInputs`, `PackSegInputs` or `PackDetInputs`",
    "Collect": "`PackInputs`, `PackSegInputs` or `PackDetInputs`",
    "TextLoggerHook": "`LoggerHook` in `default_hooks`",
    "EpochBasedRunner": "`EpochBasedTrainLoop`",
    "IterBasedRunner": "`IterBasedTrainLoop`",
    "PackClsInputs": "`PackInputs`",
}
_ARGUMENTS = {
    "transform": {
        "img_scale": "`scale`",
        "size": "`scale`",
        "ratio_range": "the transform `RandomResize`",
        "multiscale_mode": "the transform `RandomChoiceResize` or `RandomResize`",
        "flip_prob": "`prob`",
        "flip_ratio": "`prob`",
        "seg_pad_val": "`seg_pad_val` on the data preprocessor",
    },
    "dataset": {
        "classes": "`metainfo=dict(classes=...)`",
        "palette": "`metainfo=dict(palette=...)`",
        "img_dir": "`data_prefix=dict(img_path=...)`",
        "ann_dir": "`data_prefix=dict(seg_map_path=...)`",
        "img_prefix": "`data_prefix=dict(img=...)`",
        "seg_prefix": "`data_prefix=dict(seg=...)`",
        "filter_empty_gt": "`filter_cfg=dict(filter_empty_gt=...)`",
    },
    "batch_augment": {
        "num_classes": "`num_classes` on the data preprocessor",
        "prob": "`probs=[...]` beside `augments`",
    },
}


def new_spelling(component: Component, argument: str | None) -> str | None:
    if component.catalog.generation == 1:
        return None
    if argument is None:
        return _TYPES.get(component.name)
    if argument == "split" and component in SELECTS_CLASSES:
        return "`ann_file`"
    return _ARGUMENTS.get(component.registry, {}).get(argument)


def home_of(component: Component) -> str | None:
    catalog, name = component.catalog, component.type_name or ""
    homes = (package for package, generation in toolboxes_defining(name) if generation == catalog.generation)
    home = next((package for package in homes if package != catalog.toolbox), None)
    return home and f"it belongs to {home}" + (f"; write `{home}.{name}`" if catalog.generation == 2 else "")
