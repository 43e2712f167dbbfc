"""The length of a `class_weight` that is given as a file."""

from __future__ import annotations

from typing import Any

from mmlint.datasets.arrays.npy import read_header
from mmlint.datasets.arrays.pickles import Call, read_pickle
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import (
    UnreadableFile,
    open_file,
    read_bytes,
    require_file,
)
from mmlint.datasets.scanning.json_stream import JsonStream
from mmlint.datasets.scanning.text import decode

MAX_YAML_BYTES = 256 << 10

_NOT_A_LIST = "it does not hold a list of weights"


def read_length(path: str) -> int:
    """mmseg's `get_class_weight` goes by the suffix, case and all."""
    suffix = path.rpartition(".")[2]
    if suffix in ("yaml", "yml"):
        return _yaml_length(decode(read_bytes(path, MAX_YAML_BYTES)))
    if suffix == "json":
        with open_file(path) as file:
            return _length(JsonStream(file).whole())
    if suffix not in ("npy", "pkl", "pickle"):
        require_file(path)
        raise UnreadableFile(Cause.STRUCTURE, "it does not end in .npy, .json, .yaml or .pkl")
    with open_file(path) as file:
        return _vector_length(read_header(file)[1]) if suffix == "npy" else _length(read_pickle(file))


def _vector_length(shape: Any) -> int:
    if type(shape) is not tuple or len(shape) != 1 or type(shape[0]) is not int:
        raise UnreadableFile(Cause.OPAQUE, "it holds an array that is not one row of weights")
    return shape[0]


def _length(weights: Any) -> int:
    if type(weights) in (list, tuple):
        return len(weights)
    if not isinstance(weights, Call):
        raise UnreadableFile(Cause.STRUCTURE, _NOT_A_LIST)
    if weights.function.endswith("multiarray._reconstruct") and type(weights.state) is tuple and weights.state[1:]:
        return _vector_length(weights.state[1])
    if weights.function.endswith(("numeric._frombuffer", "._rebuild_tensor_v2")) and weights.arguments[2:]:
        return _vector_length(weights.arguments[2])
    raise UnreadableFile(Cause.OPAQUE, f"it holds an object made by {weights.function or 'unknown code'}")


def _yaml_length(text: str) -> int:
    import yaml

    try:
        # Composing stops short of building objects, so tags run nothing and aliases are not expanded.
        node = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        detail = getattr(error, "problem", None) or str(error)
        raise UnreadableFile(Cause.SYNTAX, detail, mark and mark.line + 1, mark and mark.column + 1) from None
    except RecursionError:
        raise UnreadableFile(Cause.OVER_LIMIT, "it is nested too deeply") from None
    if node is not None and "python/" in node.tag and not node.tag.endswith(("python/tuple", "python/list")):
        raise UnreadableFile(Cause.OPAQUE, "it holds a Python object")
    return _length(node.value if isinstance(node, yaml.SequenceNode) else None)
