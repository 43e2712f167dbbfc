"""The top-level keys of each generation, and which generation a config belongs to."""

from __future__ import annotations

from mmlint.config.values import Table

MMCV_KEYS = frozenset(
    """data runner lr_config momentum_config optimizer_config log_config checkpoint_config evaluation workflow
    dist_params total_epochs total_iters resume_from fp16""".split()
)
MMENGINE_KEYS = frozenset(
    """default_scope train_dataloader val_dataloader test_dataloader val_evaluator test_evaluator optim_wrapper
    param_scheduler default_hooks val_cfg env_cfg visualizer log_processor randomness""".split()
)


def generation_of(values: Table) -> int | None:
    """By majority, since a child config often brings a few keys of the other generation."""
    old, new = len(MMCV_KEYS & values.keys()), len(MMENGINE_KEYS & values.keys())
    old += 3 * _holds(values, "data", "train", "type")
    new += 3 * (_holds(values, "train_dataloader", "dataset", "type") + ("default_scope" in values))
    new += _holds(values, "model", "data_preprocessor")
    return None if old == new else 1 if old > new else 2


def _holds(values: object, *path: str) -> bool:
    for key in path:
        if not isinstance(values, Table) or key not in values:
            return False
        values = values[key].data
    return True
