"""How tensors are computed. This is the plain way, which `skipping/` extends where torch allows."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any, Iterator, Sequence

from .journal import Journal


class Arithmetic:
    may_skip = False
    """Batches keep their size, as a model that is too large will not be computed."""
    skipping = False
    work = 0
    """The multiplications of all forward passes so far."""
    steered = False
    """An invented value may have influenced what the code did."""
    steered_lately = False
    """The same, since `begin_stage`."""
    mixed_precision = False

    def adopt(self, model: Any, hooks: Any) -> None:
        """Called once, before the first step."""

    def begin_stage(self) -> None:
        self.steered_lately = False

    def begin_batch(self, tensors: Sequence[Any]) -> None:
        pass

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        yield

    def memory(self) -> dict[str, int] | None:
        """In bytes; the activations are those since `begin_batch`."""
        return None


def start_arithmetic(may_skip: bool, journal: Journal) -> Arithmetic:
    try:
        # Modes are context managers from torch 1.13 on.
        from torch.utils._python_dispatch import TorchDispatchMode, _pop_mode_temporarily  # noqa: F401
    except ImportError:
        journal.tell("old-torch", version=str(getattr(importlib.import_module("torch"), "__version__", "")))
        return Arithmetic()
    from .skipping.mode import WatchedArithmetic

    return WatchedArithmetic(may_skip)
