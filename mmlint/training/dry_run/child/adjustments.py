"""Changes that both generations need before they run on a CPU, offline and without leaving traces."""

from __future__ import annotations

import os
import re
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
