"""How another tool starts this mmlint. Editors and Git hooks often run without the environment activated."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from mmlint.findings import shown_path


def find_launcher(project: Path) -> list[str]:
    """The command's first words, in the most portable form that works: a path in the project starts with "./"."""
    own = shutil.which("mmlint", path=sysconfig.get_path("scripts"))
    program, *arguments = [own] if own else [sys.executable, "-m", "mmlint"]
    inside = shown_path(program, str(project))
    if inside != program:
        return [f"./{Path(inside).as_posix()}", *arguments]
    on_path = shutil.which("mmlint")
    if on_path and not _needs_activation(on_path):
        return ["mmlint"]
    return [Path(program).as_posix(), *arguments]


def _needs_activation(program: str) -> bool:
    environment = Path(os.path.abspath(program)).parent.parent
    return (environment / "pyvenv.cfg").exists() or (environment / "conda-meta").exists()
