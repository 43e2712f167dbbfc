"""Finding the training environment unasked, from its folders alone."""

from __future__ import annotations

import contextlib
import os
from typing import Iterable, Iterator

from mmlint.catalog import Environment, InterpreterError
from mmlint.catalog.interpreter import folders_above

_IN_PROJECT = (".venv", "venv", "env")


def find_interpreter(root: str) -> str | None:
    """The first of the likely ones that has OpenMMLab installed."""
    for python in dict.fromkeys(filter(None, _likely_interpreters(root))):
        with contextlib.suppress(InterpreterError):
            if Environment(root, python, ask=False).has_installed("mmcv", "mmengine"):
                return python
    return None


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _likely_interpreters(root: str) -> Iterator[str | None]:
    active = filter(None, (os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")))
    repository = next(filter(is_repository, folders_above(root)), root)
    beside = (os.path.join(folder, name) for folder in (root, repository) for name in _IN_PROJECT)
    for prefix in filter(os.path.isdir, (*active, *beside)):
        yield _first_in(os.path.join(prefix, folder) for folder in ("bin", "Scripts", ""))
    yield _first_in(os.get_exec_path())


def _first_in(folders: Iterable[str]) -> str | None:
    paths = (os.path.join(folder, name) for folder in folders for name in ("python", "python3", "python.exe"))
    return next(filter(os.path.isfile, paths), None)
