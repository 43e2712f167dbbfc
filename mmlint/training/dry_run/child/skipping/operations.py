"""What kind of operation each of torch's is."""

from __future__ import annotations

import functools
from typing import Any, Sequence

import torch


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PRODUCTS = _names("mm bmm addmm baddbmm")
_FACTORIES = _names("zeros new_zeros zeros_like empty new_empty empty_like empty_strided new_empty_strided")
_IGNORING_VALUES = _FACTORIES | _names("new_ones new_full ones_like full_like rand_like randn_like")
_RANDOM_FILLS = _names("normal_ uniform_")
_SIZED_BY_VALUES = _names("nonzero _unique _unique2 unique_dim unique_consecutive bincount repeat_interleave")
_SIZED_BY_MASK = _names("index index_put index_put_ _index_put_impl_ masked_select masked_scatter masked_scatter_")
_ZERO_INDICES_DO = _names(
    """max min argmax argmin cummax native_dropout max_pool2d_with_indices max_pool3d_with_indices adaptive_max_pool2d
    _scaled_dot_product_flash_attention"""
)
_KEEPING_RESULT = _names("_softmax _log_softmax exp")
_AUTOCAST_TO_FULL = _KEEPING_RESULT | _names(
    """native_layer_norm native_group_norm sum prod cumsum pow log rsqrt reciprocal norm linalg_vector_norm softplus
    binary_cross_entropy_with_logits smooth_l1_loss mse_loss nll_loss_forward nll_loss2d_forward grid_sampler_2d"""
)


class Operation:
    def __init__(self, function: Any) -> None:
        schema = function._schema
        space, _, name = schema.name.partition("::")
        aliases = [result.alias_info for result in schema.returns if result.alias_info]
        self.function = function
        self.name = name
        self.is_view = any(not alias.is_write for alias in aliases) or name in ("_unsafe_view", "set_")
        self.in_place = name.endswith("_") and len(aliases) == 1
        self.writes = any(argument.alias_info and argument.alias_info.is_write for argument in schema.arguments)
        self.is_heavy = name in _PRODUCTS or name == "convolution" or name.startswith("_scaled_dot_product")
        self.is_factory = name in _FACTORIES and not self.writes
        self.is_random_fill = name in _RANDOM_FILLS
        self.enlarges = name.startswith("upsample")
        self.ignores_values = name in _IGNORING_VALUES
        self.sized_by_mask = name in _SIZED_BY_MASK
        self.reveals_values = (
            name in _SIZED_BY_VALUES
            or space not in ("aten", "prims", "profiler")
            or any(str(result.type) in ("bool", "number", "Scalar", "float") for result in schema.returns)
        )
        self.keeps_result = name in _KEEPING_RESULT
        self.needs_full_precision = name in _AUTOCAST_TO_FULL

    def may_invent_indices(self, arguments: Sequence[Any]) -> bool:
        """Whether all zeros is a fair answer for its integer results."""
        return self.name in _ZERO_INDICES_DO or (self.name == "topk" and arguments[1] == 1)

    def multiplications(self, inputs: Sequence[Any], arguments: Sequence[Any]) -> int:
        """Roughly, for a heavy operation."""
        if self.name in _PRODUCTS:
            return int(inputs[-2].numel() * inputs[-1].shape[-1])
        if self.name != "convolution":
            return int(2 * inputs[0].numel() * inputs[1].shape[-2])
        places = inputs[0].numel() // max(inputs[0].shape[1], 1)
        strides = 1 if arguments[6] else torch.Size(arguments[3]).numel()
        return int(places * inputs[1].numel() // max(strides, 1))


operation_of = functools.lru_cache(maxsize=None)(Operation)


def tensors_in(values: Sequence[Any]) -> list[Any]:
    found = []
    for value in values:
        if isinstance(value, torch.Tensor):
            found.append(value)
        elif isinstance(value, (list, tuple)):
            found += [item for item in value if isinstance(item, torch.Tensor)]
    return found
