"""What a short real run showed."""

from __future__ import annotations

from typing import Mapping

from mmlint.config import Node
from mmlint.experiment.memory import MemoryUse
from mmlint.records import NamedTuple, dataclass


class CodeLine(NamedTuple):
    path: str
    line: int
    function: str


class Crash(NamedTuple):
    """An exception that the real run would raise too, unless there is a doubt."""

    doing: str
    """Such as "building the model"."""
    error: str
    node: Node | None
    """The part of the config that was being built or run."""
    own_code: CodeLine | None
    """The innermost frame in a file of the user's."""
    raised: CodeLine
    doubt: str | None = None


@dataclass(frozen=True)
class DryRun:
    summary: str
    """What ran, in a few words for the line on what was checked."""
    losses: tuple[Mapping[str, float], ...] = ()
    """For each step that was computed, the terms by name, and their sum as "loss"."""
    mixed_precision: Node | None = None
    """The setting that turns it on. The dry run went without it."""
    lacked_weights: bool = False
    """Pretrained weights would have had to be downloaded."""
    crash: Crash | None = None
    memory: MemoryUse | None = None
    gpu_memory: int | None = None
    """What the settings say that a GPU has, in bytes."""
