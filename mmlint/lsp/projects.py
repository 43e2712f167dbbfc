"""The linter for each file. An editor's working directory says little, so training starts in the workspace folder."""

from __future__ import annotations

import os
from typing import Iterable, Mapping, Sequence

from mmlint.datasets.scanning.workers import Progress
from mmlint.engine import Linter, Settings
from mmlint.records import NamedTuple


class _Typing(NamedTuple):
    linter: Linter
    buffers: dict[str, str]
    surroundings: object


class Linters:
    """Keeps the costly catalogs. Make a new one when settings or the user's modules change. For one thread only."""

    def __init__(self, settings: Settings, folders: Sequence[str], progress: Progress | None = None) -> None:
        self._settings, self._folders, self._progress = settings, folders, progress
        self._plain = Linter(settings)
        self._by_root: dict[str, Linter] = {}
        self._typing: _Typing | None = None

    def get(self, path: str, texts: Mapping[str, str]) -> Linter:
        """It sees `texts`, and otherwise the files as they are now."""
        self.forget_bases()
        around = [folder for folder in self._folders if path.startswith(os.path.join(folder, ""))]
        root = self._plain.settings_for(path).root or max(around, key=len, default=os.getcwd())
        if root not in self._by_root:
            self._by_root[root] = Linter(self._settings._replace(root=root), progress=self._progress)
        linter = self._by_root[root]
        linter.buffers = texts
        linter.refresh()
        return linter

    def forget_bases(self) -> None:
        self._typing = None

    def for_edit(self, path: str, texts: Mapping[str, str], bases: Iterable[str]) -> Linter:
        """The same, but bases are not read again while nothing changes except the text at `path`."""
        surroundings = path, {**texts, path: ""}, {base: _stamp(base) for base in bases}
        if self._typing is None or self._typing.surroundings != surroundings:
            buffers = dict(texts)
            self._typing = _Typing(self.get(path, buffers), buffers, surroundings)
        # A loader keeps bases only, and takes the config itself from its buffers each time.
        self._typing.buffers[path] = texts[path]
        return self._typing.linter


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
