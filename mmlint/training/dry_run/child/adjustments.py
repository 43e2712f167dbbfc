"""Changes that both generations need before they run on a CPU, offline and without leaving traces."""

from __future__ import annotations

import os
import re
import sys
import time
from typing import Any, Sequence

from .journal import Journal

_REMOTE = re.compile(r"(\w+:)?[\w-]{2,}://")
_OUTPUT_KEYS = frozenset(
    """out_dir output_dir save_dir log_dir collect_dir tmpdir out_file_path outfile_prefix jsonfile_prefix
    imgfile_prefix pklfile_prefix submission_prefix json_trace_path""".split()
)
_TRACKERS = re.compile(r"(?i)wandb|mlflow|clearml|neptune|pavi|dvclive|segmind|^aim")


def keep_local(cfg: Any, journal: Journal, output_keys: Sequence[str]) -> None:
    """`output_keys` are the settings in which a path for output may stand."""
    # The runners sleep between epochs, for the sake of worker processes.
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(min(float(seconds), 0.01))
    if _is_remote(cfg.get("load_from")):
        journal.tell("unloaded", checkpoint=cfg.load_from)
        cfg.load_from = None
    drop_trackers(cfg, "custom_hooks", journal)
    for key in output_keys:
        _redirect_outputs(cfg.get(key), cfg.work_dir)


def _is_remote(path: object) -> bool:
    return isinstance(path, str) and _REMOTE.match(path) is not None


def type_name(settings: Any) -> str:
    kind = settings.get("type", "") if isinstance(settings, dict) else ""
    return str(getattr(kind, "__name__", kind)).rpartition(".")[2]


def _redirect_outputs(settings: Any, folder: str) -> None:
    if isinstance(settings, dict):
        for key, value in list(settings.items()):
            if key in _OUTPUT_KEYS and isinstance(value, str):
                settings[key] = os.path.join(folder, key, os.path.basename(value))
            _redirect_outputs(value, folder)
    elif isinstance(settings, (list, tuple)):
        for value in settings:
            _redirect_outputs(value, folder)


def drop_trackers(owner: Any, key: str, journal: Journal) -> None:
    """Experiment trackers would open a run on their servers."""
    entries = owner.get(key) if hasattr(owner, "get") else None
    if isinstance(entries, (list, tuple)):
        for name in filter(_TRACKERS.search, map(type_name, entries)):
            journal.skip(f"`{name}`", "a dry run reports to no tracker")
        owner[key] = [entry for entry in entries if not _TRACKERS.search(type_name(entry))]


def drop_remote_weights(model: Any, journal: Journal) -> None:
    """Done on the built model, where `pretrained=` and classes' defaults have become `init_cfg` too."""
    for module in model.modules():
        given = getattr(module, "init_cfg", None)
        entries = given if isinstance(given, list) else [given]
        remote = [entry for entry in entries if isinstance(entry, dict) and _is_remote(entry.get("checkpoint"))]
        for entry in remote:
            journal.tell("unloaded", checkpoint=entry["checkpoint"])
        if remote:
            module.init_cfg = [entry for entry in entries if entry not in remote] or None
        if _is_remote(getattr(module, "pretrained", None)):
            journal.tell("unloaded", checkpoint=module.pretrained)
            module.pretrained = None


def skip_remote_loads(journal: Journal) -> None:
    """Teachers, and the backbones of old releases, are loaded in constructors."""

    def patch(module: Any) -> None:
        fetch, load = module._load_checkpoint, module.load_state_dict

        def fetch_if_local(name: Any, *arguments: Any, **keywords: Any) -> Any:
            # Other callers go on to look for their keys.
            if not _is_remote(name) or sys._getframe(1).f_code is not module.load_checkpoint.__code__:
                return fetch(name, *arguments, **keywords)
            journal.tell("unloaded", checkpoint=name)
            return {}

        module._load_checkpoint = fetch_if_local
        module.load_state_dict = lambda model, state, *rest, **named: state and load(model, state, *rest, **named)

    for name in ("mmcv.runner.checkpoint", "mmengine.runner.checkpoint"):
        if name in sys.modules:
            patch(sys.modules[name])


def skip_laying_out(library: Any) -> None:
    """yapf takes seconds for each copy of the config in a log or a checkpoint."""
    module: Any = sys.modules[library.Config.__module__]
    lay_out = getattr(module, "FormatCode", None)

    def keep_layout(text: str, **options: Any) -> Any:
        try:
            compile(text, "config", "exec")
        except SyntaxError:
            return lay_out(text, **options)  # type: ignore[misc]  # a real way to crash
        return text, False

    module.FormatCode = keep_layout


def stay_on_cpu(journal: Journal) -> None:
    """Research code and old releases call `.cuda()` without asking."""
    import torch

    def stay(tensor: Any, *arguments: Any, **keywords: Any) -> Any:
        if not told:
            told.append(True)
            journal.skip("the devices of tensors", "`.cuda()` needs a GPU, so the dry run passed over it")
        return tensor

    told: list[bool] = []
    torch.Tensor.cuda = stay


def mend_cpu_paths(journal: Journal) -> None:
    """From mmseg 1.1 on, `FocalLoss` keeps one column of its one-hot labels on a CPU, and then fails."""
    module: Any = sys.modules.get("mmseg.models.losses.focal_loss")
    original = getattr(module, "py_sigmoid_focal_loss", None)

    def with_every_column(scores: Any, target: Any, *arguments: Any, **keywords: Any) -> Any:
        if target.dim() == 1 and scores.shape[1] > 1:
            journal.skip("the value of `FocalLoss`", "this release computes it only on a GPU")
            target = target[:, None].expand_as(scores)
        return original(scores, target, *arguments, **keywords)  # type: ignore[misc]

    if original:
        module.py_sigmoid_focal_loss = with_every_column


def accumulate_briefly(settings: Any, key: str) -> None:
    """So that the optimizer steps, and makes its state, within the dry run."""
    if isinstance(settings, dict) and type(settings.get(key)) is int and settings[key] > 2:
        settings[key] = 2
