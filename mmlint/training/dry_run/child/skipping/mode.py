"""The dispatch mode that sees each operation, and decides whether it is computed."""

from __future__ import annotations

import contextlib
from typing import Any, Iterator, Sequence

import torch
from torch.utils._python_dispatch import TorchDispatchMode, _get_current_dispatch_mode, _pop_mode_temporarily

from ..arithmetic import Arithmetic
from . import kernels
from .layouts import LARGE, invented, layouts_in, layouts_of, untouched
from .ledger import BLANK, DERIVED, REAL, Allocation, Ledger
from .meter import Meter
from .operations import Operation, operation_of, tensors_in

# A model is computed until one forward pass, or what it holds, outgrows these.
_MOST_MULTIPLICATIONS = 5_000_000_000
_MOST_BYTES = 400 * 2**20
# With this many weights and this many values in a batch, that is not waited for.
_MANY_WEIGHTS, _MANY_VALUES = 3_000_000, 1_000_000
# Once skipping has begun: what is still cheap in multiplications, and what is too large even for derived targets.
_CHEAP = 10_000_000
_HUGE = 16 * LARGE
_ENORMOUS = 2**27
_COMPUTE = object()


class WatchedArithmetic(Arithmetic, TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, may_skip: bool) -> None:
        TorchDispatchMode.__init__(self)
        self.may_skip = may_skip
        self.ledger = Ledger()
        self._meter = Meter(self.ledger)
        self._work_before = self._weights = 0
        self._in_backward = False
        self._watch_backward()
        for name in ("numpy", "tolist"):
            setattr(torch.Tensor, name, self.revealing(getattr(torch.Tensor, name)))
        # These make a Python object for a new tensor, which fails if the mode has seen that tensor first.
        torch.Tensor.__new__ = staticmethod(self._unwatched(torch.Tensor.__new__))
        torch.Tensor.as_subclass = self._unwatched(torch.Tensor.as_subclass)
        self.__enter__()

    def adopt(self, model: Any, hooks: Any) -> None:
        self._meter.adopt(model, hooks)
        self._weights = sum(weight.numel() for weight in model.parameters())
        kernels.imitate_gpu_kernels(self)

    def begin_batch(self, tensors: Sequence[Any]) -> None:
        self._meter.begin_batch(tensors)
        if self.may_skip and self._weights > _MANY_WEIGHTS:
            self.skipping |= sum(tensor.numel() for tensor in tensors) > _MANY_VALUES
        self._work_before = self.work

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if _get_current_dispatch_mode() is not self:  # already paused, or in another thread
            yield
            return
        with _pop_mode_temporarily():
            yield

    def memory(self) -> dict[str, int]:
        return self._meter.read(self.mixed_precision)

    def is_invented(self, *values: Any) -> bool:
        return self.skipping and any(self.ledger.find(tensor).values for tensor in _dense(tensors_in(values)))

    def revealing(self, function: Any) -> Any:
        """For a function that reads tensors behind the dispatcher's back."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            if self.is_invented(*arguments, *keywords.values()):
                self._steer()
            return function(*arguments, **keywords)

        return call

    def __torch_dispatch__(self, function: Any, types: Any, arguments: Sequence[Any] = (), keywords: Any = None) -> Any:
        operation, keywords = operation_of(function), keywords or {}
        try:
            if operation.is_view or any(kind is not torch.Tensor for kind in types):
                return function(*arguments, **keywords)
            return self._run(operation, arguments, keywords)
        except Exception:
            if self._may_fail_by_invention(operation, arguments, keywords):
                self._steer()
            raise

    def _run(self, operation: Operation, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        inputs = _dense(tensors_in((*arguments, *keywords.values())))
        allocations = [self.ledger.find(tensor) for tensor in inputs]
        values = REAL if operation.ignores_values else max((entry.values for entry in allocations), default=REAL)
        work = operation.multiplications(inputs, arguments) if operation.is_heavy and len(inputs) > 1 else 0
        self.work += 0 if self._in_backward else work
        if self.may_skip and not self.skipping:
            self.skipping = self.work - self._work_before > _MOST_MULTIPLICATIONS or self.ledger.peak > _MOST_BYTES
        half = self.mixed_precision and self._meter.autocast(operation, inputs, allocations)
        result, made = _COMPUTE, BLANK
        if self.skipping and operation.is_factory:
            result, made = self._allocate(operation, arguments, keywords)
        elif self.skipping and _is_worth_skipping(operation, inputs, values, work):
            result = self._skip(operation, inputs, arguments, keywords)
        if result is _COMPUTE:
            if values and _reveals(operation, inputs, allocations):
                self._steer()
            result, made = operation.function(*arguments, **keywords), min(values, DERIVED)
        results = _dense(tensors_in((result,) if isinstance(result, torch.Tensor) else _listed(result)))
        for tensor in results if made else ():
            entry = self.ledger.find(tensor)
            entry.values = max(entry.values, made)
        if not operation.writes:
            self._meter.note_results(operation, results, half)
        return result

    def _allocate(self, operation: Operation, arguments: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, int]:
        layouts = layouts_in(layouts_of(operation, arguments, keywords))
        if not layouts or layouts[0].shape.numel() < LARGE or str(keywords.get("device") or "cpu") != "cpu":
            return _COMPUTE, REAL
        # Gradients and an optimizer's state are about to be filled with invented values.
        is_blank = self._in_backward or self._meter.is_like_a_weight(layouts[0].shape)
        return untouched(layouts[0]), BLANK if is_blank else REAL

    def _skip(self, operation: Operation, inputs: list[Any], arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        """Labels, indices and mixed types go to the real kernel, which alone can refuse them."""
        if operation.writes and not operation.in_place:
            return _COMPUTE
        types = {tensor.dtype for tensor in inputs if tensor.dim() or operation.is_heavy} - {torch.bool}
        checked = self._in_backward or self._has_only_invented_indices(operation, inputs)
        floats = types - {torch.int64} if checked else types
        if len(floats) > 1 or not all(kind.is_floating_point for kind in floats):
            return _COMPUTE
        if not checked and (operation.sized_by_mask or not floats):
            return _COMPUTE
        result = layouts_of(operation, arguments, keywords)
        layouts = layouts_in(result)
        indices_do = checked or operation.may_invent_indices(arguments)
        if not layouts or not (indices_do or all(layout.dtype.is_floating_point for layout in layouts)):
            return _COMPUTE
        return arguments[0] if operation.in_place else invented(result)

    def _has_only_invented_indices(self, operation: Operation, inputs: list[Any]) -> bool:
        """Such as a tokenizer's. Below a size that no labels have, they may be labels that a prediction picked."""
        indices = [tensor for tensor in inputs[operation.in_place :] if tensor.dtype is torch.int64]
        enormous = any(tensor.numel() >= _ENORMOUS for tensor in inputs)
        return enormous and bool(indices) and all(map(self.is_invented, indices))

    def _may_fail_by_invention(self, operation: Operation, arguments: Sequence[Any], keywords: dict[str, Any]) -> bool:
        inputs = tensors_in((*arguments, *keywords.values()))
        if self.skipping and operation.name.startswith("resize"):  # untouched zeros cannot grow
            return True
        if not self.is_invented(inputs):
            return False
        indices = [tensor for tensor in inputs if tensor.dtype in (torch.int64, torch.int32)]
        if indices:
            return self.is_invented(indices)
        if operation.name == "view":  # it may fail by the strides alone, and those are invented as well
            arguments = (torch.empty(arguments[0].shape, device="meta"), *arguments[1:])
        one_type = len({tensor.dtype for tensor in inputs if tensor.dim()}) == 1
        fails_by_shape = isinstance(layouts_of(operation, arguments, keywords), Exception)
        return not fails_by_shape and (one_type or not operation.is_heavy)

    def _steer(self) -> None:
        self.steered = self.steered_lately = True

    def _unwatched(self, function: Any) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            with self.paused():
                return function(*arguments, **keywords)

        return call

    def _watch_backward(self) -> None:
        backward = torch.autograd.backward

        def watched(*arguments: Any, **keywords: Any) -> None:
            outer, self._in_backward = self._in_backward, True
            try:
                backward(*arguments, **keywords)
            finally:
                self._in_backward = outer
            if not outer:
                self._meter.note_gradients()

        torch.autograd.backward = watched


def _is_worth_skipping(operation: Operation, inputs: list[Any], values: int, work: int) -> bool:
    if operation.is_heavy:
        return bool(values) or work > _CHEAP
    if not values and not operation.is_random_fill:
        return False
    largest: int = max(tensor.numel() for tensor in inputs)
    return operation.enlarges or largest >= (_HUGE if values == DERIVED else LARGE)


def _reveals(operation: Operation, inputs: list[Any], allocations: list[Allocation]) -> bool:
    """Whether invented values become a Python number, or decide a shape."""
    masks = (entry for tensor, entry in zip(inputs, allocations) if tensor.dtype in (torch.bool, torch.uint8))
    return operation.reveals_values or (operation.sized_by_mask and any(entry.values for entry in masks))


def _dense(tensors: list[Any]) -> list[Any]:
    return [tensor for tensor in tensors if tensor.layout is torch.strided]


def _listed(result: Any) -> Sequence[Any]:
    return result if isinstance(result, (list, tuple)) else ()
