"""Finding the script that trains a config, and the facts that are kept of it."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.catalog.interpreter import folders_above, read_source
from mmlint.flags import MMCV_TRAINER as MMCV_TRAINER
from mmlint.project.assignments import Assignment
from mmlint.project.environments import is_repository
from mmlint.records import NamedTuple

_USUAL_NAMES = (os.path.join("tools", "train.py"), "train.py")
_MOST_LEVELS = 8


class Script(NamedTuple):
    path: str | None
    names: frozenset[str]
    """The names and attributes that it uses."""
    origins: dict[str, str]
    """The module that each imported name comes from."""
    converts_sync_bn: bool | None
    """None where the model is built or trained out of sight."""
    validates: bool
    assignments: Sequence[Assignment] = ()
    """What it does to the config."""

    @property
    def packages(self) -> list[str]:
        return list(dict.fromkeys(module.partition(".")[0] for module in self.origins.values()))

    @property
    def trainer_module(self) -> str | None:
        """On mmcv 1.x, where the function that trains comes from."""
        return next((self.origins[name] for name in filter(MMCV_TRAINER.match, self.origins)), None)


def find_script(folder: str, root: str, seen: dict[str, str | None] | None = None) -> str | None:
    """The nearest one above a config's folder, up to the top of its project; else the one where training starts.

    `seen` remembers what each folder holds, from one call to the next.
    """
    seen = {} if seen is None else seen
    for level in (folder, *folders_above(folder))[:_MOST_LEVELS]:
        if level not in seen:
            seen[level] = _script_in(level)
        if seen[level]:
            return seen[level]
        if level == root or is_repository(level):
            break
    return _script_in(root)


def _script_in(folder: str) -> str | None:
    return next(filter(is_training_script, (os.path.join(folder, name) for name in _USUAL_NAMES)), None)


def is_training_script(path: str) -> bool:
    source = read_source(path) if os.path.isfile(path) else None
    return bool(source and re.search(rb"(?m)fromfile|^\s*(from|import) mm", source) and b"read_base" not in source)


def converts_sync_bn(function: str) -> bool:
    return bool(re.search(r"(?i)sync_?(bn|batch_?norm)|(revert|convert)\w*(bn|norm)", function))
