"""Choosing the files to fix, and replacing one without ever leaving it half written."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from pathlib import Path
from typing import Sequence

from mmlint.config import Config
from mmlint.fixes.apply import Declined


def to_fix(configs: Sequence[Config], paths: Sequence[str]) -> list[Config]:
    """Each file once, bases before their children. A base that was merely found in a folder is left out."""
    spared = {os.path.realpath(base) for config in configs for base in config.bases.values()}
    spared -= set(map(os.path.realpath, paths))
    by_file: dict[str, Config] = {}
    for config in sorted(configs, key=lambda config: len(config.bases)):
        by_file.setdefault(os.path.realpath(config.path), config)
    return [config for file, config in by_file.items() if file not in spared]


def read(path: str) -> str:
    try:
        return Path(path).read_bytes().decode()
    except UnicodeDecodeError as error:
        raise Declined("the file is not UTF-8") from error
    except OSError as error:
        raise Declined(f"the file cannot be read: {error.strerror}") from error


def replace(path: str, old: str, new: str) -> None:
    """Writes `new` if the file still holds `old`. A symbolic link stays one, and its target changes."""
    target = os.path.realpath(path)
    try:
        status = os.stat(target)
        if not status.st_mode & stat.S_IWUSR or not os.access(target, os.W_OK):
            raise Declined("the file is read-only")
        handle, temporary = tempfile.mkstemp(prefix=".mmlint-", dir=os.path.dirname(target))
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(new.encode())
                file.flush()
                os.fsync(handle)
            _take_over_access(target, status, temporary)
            if read(target) != old:
                raise Declined("the file has changed since it was read")
            os.replace(temporary, target)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.remove(temporary)
    except OSError as error:
        raise Declined(f"the file cannot be written: {error.strerror}") from error


def _take_over_access(target: str, status: os.stat_result, temporary: str) -> None:
    # Only root may give a file away, but its group can be kept by any member.
    for owner in (-1, status.st_uid) if hasattr(os, "chown") else ():
        with contextlib.suppress(OSError):
            os.chown(temporary, owner, status.st_gid)
    shutil.copystat(target, temporary)
    os.utime(temporary)
