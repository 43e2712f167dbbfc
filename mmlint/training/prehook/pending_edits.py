"""What the stock scripts do to a config after the point at which mmlint sees it. All edits go to a copy."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from mmlint.config import Unknown
from mmlint.training.prehook.script import MmcvScript, option

_RESUMED = Unknown("resuming may replace it", computed=False)


def anticipate_mmengine(values: dict[str, Any]) -> None:
    if option("--no-validate") is not None:
        values.update(val_cfg=None, val_dataloader=None, val_evaluator=None)
    if option("--amp") is not None and isinstance(values.get("optim_wrapper"), dict):
        values["optim_wrapper"]["type"] = "AmpOptimWrapper"
    # mmdet and mmpretrain replace `load_from` on `--resume`; mmseg keeps it.
    if option("--resume") is not None and values.get("load_from") and not values.get("resume"):
        values["load_from"] = _RESUMED
    if option("--no-persistent-workers") is not None:
        for loader in _loaders(values):
            loader["persistent_workers"] = False


def use_runner_defaults(values: dict[str, Any]) -> None:
    """mmlint otherwise assumes those that `merge_args` in mmpretrain's tools/train.py fills in."""
    for loader in _loaders(values):
        loader.setdefault("persistent_workers", False)
        loader.setdefault("collate_fn", {"type": "pseudo_collate"})


def anticipate_mmcv(values: dict[str, Any]) -> None:
    for key, flag in (("load_from", "--load-from"), ("resume_from", "--resume-from"), ("work_dir", "--work-dir")):
        if given := option(flag):
            values[key] = given[0]
    if option("--auto-resume") is not None:
        values["auto_resume"] = True
    # mmdet 2 fills in `${key}` references, and moves the data to MMDET_DATASETS.
    values.update(_without_references(values))
    old_root, new_root = values.get("data_root"), os.environ.get("MMDET_DATASETS")
    if isinstance(old_root, str) and new_root and "data" in values and _is_detector(values.get("model")):
        values["data"] = _moved(values["data"], old_root, new_root)


def leave_out_unused(values: dict[str, Any], script: MmcvScript) -> None:
    """mmcv 1.x scripts leave validation and `load_from` in the config even where they will not use them."""
    if script.skips_validation and isinstance(values.get("data"), dict):
        in_workflow = isinstance(values.get("workflow"), (list, tuple)) and len(values["workflow"]) == 2
        values["data"]["val"] = Unknown("`workflow` builds it in its own way", computed=False) if in_workflow else None
        values.pop("evaluation", None)
    folder = values.get("work_dir")
    resumes = values.get("auto_resume") and isinstance(folder, str) and any(Path(folder).glob("*.pth"))
    if resumes and values.get("load_from"):
        values["load_from"] = _RESUMED


def _loaders(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [values[name] for name in ("train_dataloader", "val_dataloader") if isinstance(values.get(name), dict)]


def _is_detector(model: object) -> bool:
    return isinstance(model, dict) and not {"head", "decode_head"} & model.keys()


def _without_references(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_references(entry) for key, entry in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(map(_without_references, value))
    is_reference = isinstance(value, str) and "${" in value
    return Unknown("the script has yet to fill it in", computed=False) if is_reference else value


def _moved(value: Any, old_root: str, new_root: str) -> Any:
    if isinstance(value, dict):
        return {key: _moved(entry, old_root, new_root) for key, entry in value.items()}
    return value.replace(old_root, new_root) if isinstance(value, str) else value
