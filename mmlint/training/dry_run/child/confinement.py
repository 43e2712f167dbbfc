"""Keeping a dry run off the GPU, off the network and inside its folder.

This guards against accidents in Python code. It is no sandbox: native code and subprocesses pass it.
"""

from __future__ import annotations

import builtins
import io
import os
import socket
import sys
from typing import Any, Callable

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Audit events, with the positions of each changed path and of the folder descriptor that it is relative to.
_CHANGES = {
    "os.mkdir": ((0, 2),),
    "os.remove": ((0, 1),),
    "os.rmdir": ((0, 1),),
    "os.rename": ((0, 2), (1, 3)),
    "os.symlink": ((1, 2),),
    "shutil.rmtree": ((0, 9),),
}


class Refused(PermissionError):
    """What a real run may do, and a dry run may not."""


def hide_gpus() -> None:
    """Scripts and plugins set the variable too. The driver reads it once, so it is made to before they can."""
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"  # Windows drops a variable that is empty
    if "torch.cuda" in sys.modules:
        sys.modules["torch.cuda"].is_available()


def confine(scratch: str) -> None:
    hide_gpus()
    os.environ.update(
        MPLBACKEND="agg",
        MPLCONFIGDIR=os.path.join(scratch, "matplotlib"),
        NUMBA_CACHE_DIR=os.path.join(scratch, "numba"),
        TMPDIR=scratch,
        TEMP=scratch,
        TMP=scratch,
        WANDB_MODE="disabled",
    )
    guard = _Guard(scratch)
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(guard)
    else:
        _imitate_audit_events(guard)


class _Guard:
    def __init__(self, scratch: str) -> None:
        self._open = (_resolved(scratch), "/dev/", "/proc/")

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            self._check(arguments[0])
        elif event in _CHANGES and not (event == "os.mkdir" and os.path.isdir(arguments[0])):
            for path, descriptor in _CHANGES[event]:
                if arguments[descriptor : descriptor + 1] in ((), (-1,), (None,)):
                    self._check(arguments[path])
        elif event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(arguments[1], tuple)):
            raise Refused("it needs the network")

    def _check(self, path: Any) -> None:
        if isinstance(path, int) or os.fsdecode(path).lower() == os.devnull:
            return
        if not _resolved(os.fsdecode(path)).startswith(self._open):
            raise Refused(f"it writes to {os.fsdecode(path)}")


def _resolved(path: str) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def _imitate_audit_events(guard: _Guard) -> None:
    """Python 3.7 has none."""

    def announce(owner: Any, name: str, event: str, arguments_of: Callable[..., tuple[Any, ...]]) -> None:
        original = getattr(owner, name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            guard(event, arguments_of(*arguments, **keywords))
            return original(*arguments, **keywords)

        setattr(owner, name, call)

    def opened(file: Any, mode: str = "r", *_: Any, **__: Any) -> tuple[Any, ...]:
        return file, mode, os.O_WRONLY if set(mode) & set("wax+") else os.O_RDONLY

    # pathlib keeps the functions of `os` as class attributes, which works only for the built-in ones.
    __import__("pathlib")
    announce(builtins, "open", "open", opened)
    announce(io, "open", "open", opened)
    announce(os, "mkdir", "os.mkdir", lambda path, *_, **__: (path,))
    announce(os, "remove", "os.remove", lambda path, **_: (path,))
    announce(os, "rename", "os.rename", lambda old, new, **_: (old, new))
    announce(socket, "getaddrinfo", "socket.getaddrinfo", lambda *_, **__: ())
    announce(socket.socket, "connect", "socket.connect", lambda own, address: (own, address))
