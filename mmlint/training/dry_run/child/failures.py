"""What an exception says about where it came from."""

from __future__ import annotations

import itertools
import os
import re
import sys
import traceback
from types import FrameType
from typing import Any, Iterator

from .confinement import Refused

FRAMEWORKS = frozenset(
    "mmlint_child mmcv mmengine mmcls mmpretrain mmseg mmdet mmdet3d mmyolo mmrotate torch torchvision".split()
)
_CONFIG_READERS = ("_file2dict", "_parse_lazy_import")
_RUNNER = re.compile(r"\.runner\.(\w*runner|loops)$")
_LONGEST_MESSAGE = 2000


def describe_failure(error: BaseException, model: Any, scratch: str) -> dict[str, object]:
    chain = _chain(error)
    frames = [frame for link in chain if _is_retold(link, error) for frame in _frames(link)]
    names = {id(module): name for name, module in model.named_modules()} if hasattr(model, "named_modules") else {}
    # A training function of the user's only started the runner.
    running = [number for number, (frame, _) in enumerate(frames) if _RUNNER.search(_module(frame))]
    own = [(frame, line) for frame, line in frames[running[0] if running else 0 :] if _is_users(frame)]
    return {
        "kind": type(error).__name__,
        "message": _text(error)[:_LONGEST_MESSAGE],
        "refused": next((str(link) for link in chain if isinstance(link, Refused)), None),
        "raised": _code_line(*frames[-1]),
        "own": _code_line(*own[-1]) if own else None,
        "ours": _package(frames[-1][0]) == "mmlint_child",
        "in_mode": _is_fault_of_mode(error),
        "asks_for_device": any(_asks_for_device(frame) for frame, _ in own),
        "in_config": _config_line(frames, scratch),
        "parts": [part for frame, _ in frames for part in _parts(frame, names)],
    }


def _frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Without those of the dispatch mode, so that they end where they would without it."""
    frames = traceback.walk_tb(error.__traceback__)
    kept = list(itertools.takewhile(lambda entry: entry[0].f_code.co_name != "__torch_dispatch__", frames))
    return [entry for entry in kept if not _is_wrapper(entry[0])] or kept


def _is_fault_of_mode(error: BaseException) -> bool:
    """What a kernel raises passes through the mode too, but comes from torch's call of the operation."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(frame.f_code.co_name == "__torch_dispatch__" for frame in frames) and _is_wrapper(frames[-1])


def _code_line(frame: FrameType, line: int) -> list[object]:
    return [frame.f_code.co_filename, line, frame.f_code.co_name]


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _package(frame: FrameType) -> str:
    return _module(frame).partition(".")[0]


def _is_wrapper(frame: FrameType) -> bool:
    return _module(frame).startswith("mmlint_child.skipping.")


def _asks_for_device(frame: FrameType) -> bool:
    names = set(frame.f_code.co_names)
    return "is_cuda" in names or {"cuda", "is_available"} <= names or "cuda" in frame.f_code.co_consts


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while True:
        earlier = chain[-1].__cause__ or chain[-1].__context__
        if earlier is None or earlier in chain:
            return chain
        chain.append(earlier)


def _is_retold(link: BaseException, error: BaseException) -> bool:
    """mmcv's builders raise an error anew, with the class's name in front."""
    return link is error or link is error.__cause__ or type(link) is type(error)


def _text(error: BaseException) -> str:
    if isinstance(error, KeyError) and len(error.args) == 1 and " " in str(error.args[0]):
        return str(error.args[0])
    try:
        return str(error)
    except Exception:
        return ""


def _is_users(frame: FrameType) -> bool:
    path = frame.f_code.co_filename
    library = path.startswith(os.path.dirname(os.__file__)) or "site-packages" in path or "dist-packages" in path
    return not library and _package(frame) not in FRAMEWORKS and os.path.isfile(path)


def _config_line(frames: list[tuple[FrameType, int]], scratch: str) -> list[object] | None:
    """The loaders run a nameless or temporary copy of each file, which has the same lines."""
    found: list[object] | None = None
    reading = None
    for frame, line in frames:
        path = frame.f_code.co_filename
        if frame.f_code.co_name in _CONFIG_READERS and "filename" in frame.f_locals:
            reading = str(frame.f_locals["filename"])
            found = [os.path.abspath(reading), None]
        elif reading and (path in ("", reading) or path.startswith(scratch)):
            found = [os.path.abspath(reading), line]
    return found


def _parts(frame: FrameType, module_names: dict[int, str]) -> Iterator[dict[str, object]]:
    """The component that a frame builds or runs."""
    local = frame.f_locals
    settings = local.get("cfg")
    if frame.f_code.co_name == "build_from_cfg" and isinstance(settings, dict):
        kind = settings.get("type")
        scalars = {str(key): value for key, value in settings.items() if type(value) in (bool, int, float, str)}
        yield {"type": str(getattr(kind, "__name__", kind)), "arguments": scalars}
    elif "self" in local and id(local["self"]) in module_names:
        yield {"module": module_names[id(local["self"])]}
    elif "self" in local and not _is_module(local["self"]):
        yield {"type": type(local["self"]).__name__, "arguments": {}}


def _is_module(value: object) -> bool:
    return "torch.nn" in sys.modules and isinstance(value, sys.modules["torch.nn"].Module)
