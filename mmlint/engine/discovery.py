"""Finding the training configs in a folder."""

from __future__ import annotations

import fnmatch
import os
import re
from typing import Iterable, Iterator, Sequence

from mmlint.config import Config
from mmlint.config.bases import CONFIG_SUFFIXES
from mmlint.config.limits import MOST_BYTES
from mmlint.config.source import read_content

_PASSED_OVER = frozenset("_base_ __pycache__ work_dirs node_modules site-packages".split())
_HINTS = {
    ".py": re.compile(rb"^(?:\xef\xbb\xbf)?(?:_base_\s*=|model\s*=\s*(?:dict\b|\{)|with read_base\()", re.MULTILINE),
    ".json": re.compile(rb'"_base_"\s*:|"model"\s*:\s*\{'),
    ".yaml": re.compile(rb"^(?:_base_|model)\s*:", re.MULTILINE),
}
_RUN_KEYS = ("data", "train_dataloader", "val_dataloader", "test_dataloader")


def candidates(top: str, exclude: Sequence[str]) -> Iterator[tuple[str, bytes | None]]:
    """The file, or the files below the folder, whose text looks like a config's, each with its content."""

    def wanted(path: str) -> bool:
        return not os.path.basename(path).startswith(".") and not any(fnmatch.fnmatch(path, glob) for glob in exclude)

    if not os.path.isdir(top) and "_base_" not in top.split(os.sep) and wanted(top):
        yield from _sifted([top])
    for current, folders, files in os.walk(top):
        folders[:] = sorted(
            name for name in folders if name not in _PASSED_OVER and wanted(os.path.join(current, name))
        )
        if "pyvenv.cfg" in files and current != top:
            folders.clear()
        paths = (os.path.join(current, name) for name in sorted(files) if name.endswith(CONFIG_SUFFIXES))
        yield from _sifted(filter(wanted, paths))


def looks_like_config(path: str, content: bytes) -> bool:
    hint = _HINTS.get(os.path.splitext(path)[1].replace(".yml", ".yaml"))
    return hint is not None and hint.search(content) is not None


def _sifted(paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
    for path in paths:
        try:
            is_small = os.path.isfile(path) and (path.endswith(".py") or os.path.getsize(path) <= MOST_BYTES)
            if is_small and looks_like_config(path, content := read_content(path)):
                yield path, content
        except OSError:
            yield path, None  # to be reported as unreadable


def is_fragment(config: Config) -> bool:
    """It loads, but is only a piece for others to inherit."""
    root = config.root
    whole = root["model"].given and any(root[key].given for key in _RUN_KEYS)
    return root.is_complete and not whole and not config.problems
