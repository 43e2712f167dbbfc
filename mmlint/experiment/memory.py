"""How much memory one GPU needs for a run."""

from __future__ import annotations

import re

from mmlint.records import NamedTuple

# tests/benchmark/dry_run holds these against published figures. Tune them on its calibration families alone.
_WORKSPACE = 0.1
_LOW, _HIGH = 0.8, 1.35
_USABLE = 0.92
"""The CUDA context and the allocator's gaps take the rest of a GPU."""
_UNITS = {"K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
_SIZE = r"(?a)(\d{1,15}(?:\.\d+)?)\s*(?:([KMGT])(?:I?B)?|B)?"


class MemoryUse(NamedTuple):
    """In bytes, as `torch.cuda.max_memory_allocated` would count them."""

    weights: int
    gradients: int
    optimizer: int
    training: int
    """The activations of a training step, at their peak."""
    batch_size: int
    distributed: bool = False
    validation: int = 0
    """The activations of a validation batch."""
    image: tuple[int, ...] = ()
    """The height and width of the largest training batch."""
    mixed_precision: bool = False

    @property
    def parts(self) -> dict[str, int]:
        """They add up to the peak. The overhead is the kernels' workspaces and DDP's copy of the gradients."""
        activations = max(self.training, self.validation)
        return {
            "weights": self.weights,
            "gradients": self.gradients,
            "optimizer": self.optimizer,
            "activations": activations,
            "overhead": int(_WORKSPACE * activations) + self.gradients * self.distributed,
        }

    @property
    def peak(self) -> int:
        return sum(self.parts.values())

    @property
    def low(self) -> int:
        return int(_LOW * self.peak)

    @property
    def high(self) -> int:
        return int(_HIGH * self.peak)

    def with_batch(self, size: int) -> MemoryUse:
        return self._replace(training=self.training * size // self.batch_size, batch_size=size)

    def fits(self, gpu: int) -> bool:
        return self.peak <= _USABLE * gpu

    def largest_batch(self, gpu: int) -> int:
        """Up to the present one; 0 if none fits."""
        fitting, too_large = 0, self.batch_size + 1
        while too_large - fitting > 1:
            size = (fitting + too_large) // 2
            fitting, too_large = (size, too_large) if self.with_batch(size).fits(gpu) else (fitting, size)
        return fitting


def parse_size(text: str) -> int | None:
    """Units are binary, as on a GPU's box. A bare number counts bytes, so a small one has lost its unit."""
    match = re.fullmatch(_SIZE, text.strip().upper())
    size = int(float(match[1]) * _UNITS.get(match[2], 1)) if match else 0
    return size if match and size >= _UNITS["K" if match[2] else "M"] else None


def shown_size(size: int, like: int | None = None) -> str:
    """In the unit that suits `like`."""
    unit = "G" if (like or size) >= _UNITS["G"] else "M"
    return f"{size / _UNITS[unit]:,.1f} {unit}B"
