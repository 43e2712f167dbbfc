"""The length of a `class_weight` that is given as a file."""

from __future__ import annotations

from typing import Any, BinaryIO

from mmlint.datasets.arrays.npy import read_header
from mmlint.datasets.arrays.pickles import Call, read_pickle
from mmlint.datasets.facts import Cause, Problem
from mmlint.datasets.scanning.files import UnreadableFile, file_problem, parse_file, read_bytes, with_hint
from mmlint.datasets.scanning.text import decode, read_json

MAX_YAML_BYTES = 256 << 10

_NOT_A_LIST = "it does not hold a list of weights"


def read_length(path: str) -> int | Problem:
    """mmseg's `get_class_weight` goes by the suffix, case and all."""
    suffix = path.rpartition(".")[2]
    if suffix == "npy":
        return parse_file(path, lambda file: _vector_length(read_header(file)[1]))
    if suffix in ("pkl", "pickle"):
        return parse_file(path, _pickled_length)
    if suffix in ("yaml", "yml"):
        return _yaml_length(path)
    if suffix == "json":
        weights = read_json(path)
        if isinstance(weights, Problem):
            return weights
        return len(weights) if isinstance(weights, list) else Problem(path, Cause.STRUCTURE, _NOT_A_LIST)
    return file_problem(path) or Problem(path, Cause.STRUCTURE, "it does not end in .npy, .json, .yaml or .pkl")


def _vector_length(shape: Any) -> int:
    if type(shape) is not tuple or len(shape) != 1 or type(shape[0]) is not int:
        raise UnreadableFile(Cause.OPAQUE, "it holds an array that is not one row of weights")
    return shape[0]


def _pickled_length(file: BinaryIO) -> int:
    weights = read_pickle(file)
    if type(weights) in (list, tuple):
        return len(weights)
    if not isinstance(weights, Call):
        raise UnreadableFile(Cause.STRUCTURE, _NOT_A_LIST)
    if weights.function.endswith("multiarray._reconstruct") and type(weights.state) is tuple and weights.state[1:]:
        return _vector_length(weights.state[1])
    if weights.function.endswith(("numeric._frombuffer", "._rebuild_tensor_v2")) and weights.arguments[2:]:
        return _vector_length(weights.arguments[2])
    raise UnreadableFile(Cause.OPAQUE, f"it holds an object made by {weights.function or 'unknown code'}")


def _yaml_length(path: str) -> int | Problem:
    import yaml

    content = read_bytes(path, MAX_YAML_BYTES)
    text = with_hint(content) if isinstance(content, Problem) else decode(path, content)
    if isinstance(text, Problem):
        return text
    try:
        # Composing stops short of building objects, so tags run nothing and aliases are not expanded.
        node = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        detail = getattr(error, "problem", None) or str(error)
        return Problem(path, Cause.SYNTAX, detail, mark and mark.line + 1, mark and mark.column + 1)
    except RecursionError:
        return Problem(path, Cause.OVER_LIMIT, "it is nested too deeply")
    if node is not None and "python/" in node.tag and not node.tag.endswith(("python/tuple", "python/list")):
        return Problem(path, Cause.OPAQUE, "it holds a Python object")
    return len(node.value) if isinstance(node, yaml.SequenceNode) else Problem(path, Cause.STRUCTURE, _NOT_A_LIST)
