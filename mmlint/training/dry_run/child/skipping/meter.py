"""The memory that the same steps would take on a GPU."""

from __future__ import annotations

from typing import Any, Iterable, Sequence

import torch

from .ledger import Allocation, Ledger, storage_of
from .operations import Operation


class Meter:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._modules: list[Any] = []
        self._optimizers: list[Any] = []
        self._weight_shapes: set[tuple[int, ...]] = set()
        self._gradients = self._batch = 0
        construct = torch.optim.Optimizer.__init__

        def remember(optimizer: Any, *arguments: Any, **keywords: Any) -> None:
            self._optimizers.append(optimizer)
            construct(optimizer, *arguments, **keywords)

        torch.optim.Optimizer.__init__ = remember

    def adopt(self, model: Any, hooks: Iterable[Any]) -> None:
        # A hook may keep a model of its own, such as a moving average.
        held = [value for hook in hooks for value in vars(hook).values() if isinstance(value, torch.nn.Module)]
        self._modules = [model, *held]
        self._weight_shapes = {order for weight in model.parameters() for order in (weight.shape, weight.shape[::-1])}

    def is_like_a_weight(self, shape: Any) -> bool:
        return shape in self._weight_shapes

    def begin_batch(self, tensors: Sequence[Any]) -> None:
        self._ledger.restart()
        self._batch = _bytes(tensors)

    def note_gradients(self) -> None:
        weights = (weight for module in self._modules for weight in module.parameters())
        self._gradients = max(self._gradients, _bytes(weight.grad for weight in weights))

    def note_results(self, operation: Operation, results: Sequence[Any], half: bool) -> None:
        for tensor in results:
            allocation = self._ledger.find(tensor)
            allocation.half = half and tensor.dtype is torch.float32
            allocation.kept_by_maker = operation.keeps_result
            # Gradients and the optimizer's tensors are counted apart, as they do not grow with the batch.
            if not self.is_like_a_weight(tensor.shape):
                self._ledger.count(allocation, storage_of(tensor).nbytes() // (2 if allocation.half else 1))

    def autocast(self, operation: Operation, inputs: Sequence[Any], allocations: Sequence[Allocation]) -> bool:
        """Whether its results would be in half precision. Inputs that autocast converts are counted as converted."""
        floats = [entry for tensor, entry in zip(inputs, allocations) if tensor.dtype is torch.float32 and tensor.dim()]
        if not (operation.is_heavy or operation.needs_full_precision):
            follows_first = "batch_norm" in operation.name or "backward" in operation.name
            return bool(floats) and all(entry.half for entry in floats[: 1 if follows_first else None])
        for entry in floats:
            if entry.size and entry.half != operation.is_heavy:
                share = (1.5 if entry.kept_by_maker else 0.5) if operation.is_heavy else 2
                entry.half = operation.is_heavy
                self._ledger.resize(entry, int(entry.size * share))
        return operation.is_heavy

    def read(self, mixed_precision: bool) -> dict[str, int]:
        weights = [weight for module in self._modules for weight in module.parameters()]
        buffers = [buffer for module in self._modules for buffer in module.buffers()]
        states = [state for optimizer in self._optimizers for state in optimizer.state.values()]
        half_copies = _bytes(self._modules[0].parameters()) // 2 if mixed_precision else 0
        return {
            "weights": _bytes([*weights, *buffers]) + half_copies,
            "gradients": self._gradients,
            "optimizer": _bytes(value for state in states if isinstance(state, dict) for value in state.values()),
            "activations": self._ledger.peak + self._batch,
        }


def _bytes(values: Iterable[Any]) -> int:
    tensors = {id(value): value for value in values if isinstance(value, torch.Tensor)}
    return sum(tensor.numel() * tensor.element_size() for tensor in tensors.values())
