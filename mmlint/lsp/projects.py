"""The linter for each file. An editor's working directory says little, so training starts in the workspace folder."""

from __future__ import annotations

import os
from typing import Mapping, Sequence

from mmlint.datasets.workers import Progress
from mmlint.engine import Linter, Settings


class Linters:
    """Keeps the costly catalogs. Make a new one when settings or the user's modules change. For one thread only."""

    def __init__(self, settings: Settings, folders: Sequence[str], progress: Progress | None = None) -> None:
        self._settings, self._folders, self._progress = settings, folders, progress
        self._plain = Linter(settings)
        self._by_root: dict[str, Linter] = {}

    def get(self, path: str, texts: Mapping[str, str]) -> Linter:
        """It sees `texts`, and otherwise the files as they are now."""
        around = [folder for folder in self._folders if path.startswith(os.path.join(folder, ""))]
        root = self._plain.settings_for(path).root or max(around, key=len, default=os.getcwd())
        if root not in self._by_root:
            self._by_root[root] = Linter(self._settings._replace(root=root), progress=self._progress)
        linter = self._by_root[root]
        linter.buffers = texts
        linter.refresh()
        return linter
