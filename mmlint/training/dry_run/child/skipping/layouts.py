"""The results of an operation without their values."""

from __future__ import annotations

import contextlib
import mmap
from typing import Any, NamedTuple, Sequence

import torch

from .ledger import storage_of
from .operations import Operation

LARGE = 2**17
"""In elements. Below this, computing takes no longer than working out the shapes."""

_known: dict[object, Any] = {}
_generator = torch.Generator().manual_seed(0)


class TensorLayout(NamedTuple):
    shape: Any
    strides: tuple[int, ...]
    dtype: Any


def layouts_of(operation: Operation, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Its result with a layout for each tensor, or the exception. None if only computing it can tell."""
    key = (operation, _signature(arguments, operation.in_place), _signature(list(keywords.items()), operation.in_place))
    if key not in _known:
        try:
            _known[key] = _described(_INFERRED.get(operation.name, _on_meta)(operation.function, arguments, keywords))
        except NotImplementedError:
            _known[key] = None
        except Exception as error:
            _known[key] = error.with_traceback(None)
    return _known[key]


def layouts_in(result: Any) -> list[TensorLayout]:
    entries = [result] if isinstance(result, TensorLayout) else result if isinstance(result, (list, tuple)) else []
    return [entry for entry in entries if isinstance(entry, TensorLayout)]


def invented(result: Any) -> Any:
    """Small tensors get values that suit a probability, a divisor and the offset of a box. Large ones read as zeros."""
    if isinstance(result, (list, tuple)) and not isinstance(result, TensorLayout):
        return type(result)(map(invented, result))
    if not isinstance(result, TensorLayout):
        return result
    if result.shape.numel() >= LARGE:
        return untouched(result)
    tensor = torch.empty_strided(result.shape, result.strides, dtype=result.dtype)
    return tensor.uniform_(0.005, 0.05, generator=_generator) if tensor.is_floating_point() else tensor.zero_()


def untouched(layout: TensorLayout) -> Any:
    """Zeros that take no RAM until they are written to."""
    tensor = torch.empty(0, dtype=layout.dtype)
    length = 1 + sum((size - 1) * stride for size, stride in zip(layout.shape, layout.strides))
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    pages: Any = mmap.mmap(-1, length * tensor.element_size(), **private)
    with contextlib.suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)  # so that reading them causes few page faults
    return tensor.set_(storage_of(torch.frombuffer(pages, dtype=torch.uint8)), 0, layout.shape, layout.strides)


def _signature(value: Any, without_floats: bool) -> object:
    if isinstance(value, torch.Tensor):
        return value.shape, value.stride(), value.dtype
    if isinstance(value, (list, tuple)):
        return tuple([_signature(item, without_floats) for item in value])
    return type(value), None if without_floats and isinstance(value, float) else value


def _described(result: Any) -> Any:
    if isinstance(result, torch.Tensor):
        return TensorLayout(result.shape, result.stride(), result.dtype)
    return type(result)(map(_described, result)) if isinstance(result, (list, tuple)) else result


def _meta(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return torch.empty_strided(value.shape, value.stride(), dtype=value.dtype, device="meta")
    return type(value)(map(_meta, value)) if isinstance(value, (list, tuple)) else value


def _like(tensor: Any) -> Any:
    return None if tensor is None else torch.empty_like(tensor, device="meta")


def _on_meta(function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    keywords = {name: _meta(value) for name, value in keywords.items()}
    if any(argument.name == "device" and argument.kwarg_only for argument in function._schema.arguments):
        keywords["device"] = torch.device("meta")
    return function(*_meta(arguments), **keywords)


def _convolution(function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """The real kernel, given no samples, checks more than the one for shapes does."""
    images = arguments[0]
    shape = (len(images), *function(images[:0], *arguments[1:], **keywords).shape[1:])
    last = images.is_contiguous(memory_format=torch.channels_last) and not images.is_contiguous()
    order = torch.channels_last if last else torch.contiguous_format
    return torch.empty(shape, dtype=images.dtype, device="meta", memory_format=order)


def _convolution_backward(function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    gradient, images, weight = arguments[:3]
    results = (_like(images), _like(weight), _like(gradient.new_empty(gradient.shape[1])))
    return tuple(result if wanted else None for result, wanted in zip(results, arguments[-1]))


# torch 1.13 has no kernel for the shapes of these, or a slow or lenient one.
_INFERRED = {
    "convolution": _convolution,
    "convolution_backward": _convolution_backward,
}
