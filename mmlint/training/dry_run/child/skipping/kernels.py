"""Stand-ins for work that the dispatcher does not see, or that a GPU does with other tensors than a CPU."""

from __future__ import annotations

import functools
import io
import pickle
import re
import sys
from typing import Any, Callable

import torch

from .ledger import BLANK
from .operations import tensors_in

# mmcv's compiled layers write into tensors that they are given.
_FILLS_ITS_ARGUMENTS = re.compile(r"\w+_(forward|backward\w*)\(.*-> None")


def imitate_gpu_kernels(mode: Any) -> None:
    compiled = sys.modules.get("mmcv._ext")
    for name, function in list(vars(compiled).items()) if compiled else ():
        if callable(function):
            skips = _FILLS_ITS_ARGUMENTS.match(function.__doc__ or "")
            setattr(compiled, name, functools.partial(_compiled, mode, function) if skips else mode.revealing(function))
    for module, name, stand_in in _STAND_INS:
        original = getattr(sys.modules.get(module), name, None)
        if original:
            setattr(sys.modules[module], name, functools.partial(stand_in, mode, original))


def _compiled(mode: Any, original: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
    if not mode.is_invented(*arguments, *keywords.values()):
        return original(*arguments, **keywords)
    for tensor in tensors_in((*arguments, *keywords.values())):
        if tensor.is_floating_point():
            mode.ledger.find(tensor).values = BLANK
    return None


def _dropout(mode: Any, original: Any, input: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
    """A GPU keeps a mask of bytes for the backward pass, where a CPU keeps floats."""
    if training and not inplace and 0 < p < 1 and mode.is_invented(input):
        return torch.native_dropout(input, p, True)[0]
    return original(input, p, training, inplace)


def _focal_loss(mode: Any, original: Any, scores: Any, target: Any, *arguments: Any, **keywords: Any) -> Any:
    """For the CPU, mmdet has one-hot encoded the labels, which has checked them."""
    if target.dtype is not torch.int64 or target.shape != scores.shape or not mode.is_invented(scores):
        return original(scores, target, *arguments, **keywords)
    mode.ledger.resize(mode.ledger.find(target), 1)
    fused = sys.modules[original.__module__].sigmoid_focal_loss
    return fused(scores, target.new_zeros(len(target)), *arguments, **keywords)


def _deformable_attention(mode: Any, original: Any, value: Any, shapes: Any, places: Any, weights: Any) -> Any:
    if not mode.is_invented(value):
        return original(value, shapes, places, weights)
    fused = sys.modules[original.__module__].MultiScaleDeformableAttnFunction
    return fused.apply(value, shapes, shapes[:, 0], places, weights, 64)


def _attention_kernel(mode: Any, original: Any, value: Any, *arguments: Any, **keywords: Any) -> Any:
    if not mode.is_invented(value):
        return original(value, *arguments, **keywords)
    result = value.new_zeros(len(value), arguments[2].shape[1], value.shape[2] * value.shape[3])
    mode.ledger.find(result).values = BLANK
    return result


class _WithoutTensors(pickle.Pickler):
    def persistent_id(self, value: Any) -> int | None:
        return 0 if isinstance(value, torch.Tensor) else None


def _save(mode: Any, original: Any, content: Any, *arguments: Any, **keywords: Any) -> Any:
    """All but the tensors is pickled, as that is what can fail. The file gets none of it."""
    if not mode.skipping or len(arguments) > 1 or "pickle_module" in keywords:
        return original(content, *arguments, **keywords)
    _WithoutTensors(io.BytesIO(), 2).dump(content)
    mode.steered = True  # for whoever reads the file
    return original({}, *arguments, **keywords)


_STAND_INS: tuple[tuple[str, str, Callable[..., Any]], ...] = (
    ("torch", "save", _save),
    ("torch.nn.functional", "dropout", _dropout),
    ("mmdet.models.losses.focal_loss", "py_sigmoid_focal_loss", _focal_loss),
    ("mmcv.ops.multi_scale_deform_attn", "multi_scale_deformable_attn_pytorch", _deformable_attention),
    ("mmcv._ext", "ms_deform_attn_forward", _attention_kernel),
)
