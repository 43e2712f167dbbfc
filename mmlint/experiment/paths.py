"""Looking around a path that does not exist, for the one that was meant."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.experiment.sources.base import DataPath
from mmlint.wording import did_you_mean, near_matches


def first_missing(path: str) -> str:
    """The outermost part of the path that is not there."""
    while (parent := os.path.dirname(path)) != path and not os.path.exists(parent):
        path = parent
    return path


def likely_meant(setting: DataPath, missing: str, root: str, data_roots: Sequence[str]) -> str | None:
    written = setting.node.text or ""
    if setting.root and written and os.path.exists(os.path.join(root, written)) and setting.node is not setting.root:
        return f"`data_root` is put in front of `{setting.node.name}`, so leave it out here"
    if setting.root is None and (
        found := next((r for r in data_roots if os.path.exists(os.path.join(root, r, written))), None)
    ):
        return f"`data_root` is not put in front of this path; write `{os.path.join(found, written)}`"
    if "\\" in setting.path and os.path.exists(setting.path.replace("\\", "/")):
        return "`\\` separates folders on Windows only; write `/`"
    if re.search(r"[\a\b\f\n\r\t\v]", setting.path):
        return "Python took a `\\` in the path for an escape; write `/`"
    if os.name != "nt" and re.search(r"/[A-Za-z]:[\\/]", setting.path):
        return "this is a Windows path; on another machine than the training's, use --no-data"
    try:
        return did_you_mean(near_matches(os.path.basename(missing), os.listdir(os.path.dirname(missing))[:2000]))
    except OSError:
        return None
