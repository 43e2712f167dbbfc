"""The real launch, and one verdict for all of its processes."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
import time
from datetime import timedelta
from typing import Any, NamedTuple

from mmlint.training.prehook.script import flags

# Under Slurm and MPI, `RANK` is set only inside `init_dist`.
_RANK_VARIABLES = {
    "pytorch": ("RANK", "WORLD_SIZE"),
    "slurm": ("SLURM_PROCID", "SLURM_NTASKS"),
    "mpi": ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
}
_FAREWELL_SECONDS = 5.0
_rounds = itertools.count()


class Process(NamedTuple):
    launcher: str
    rank: int
    world_size: int | None


def this_process(configured: object = None, *, final: bool = False) -> Process:
    """`configured` is the config's `launcher`. Unless the config is `final`, the command line may yet replace it."""
    group = _process_group()
    if group:
        return Process("pytorch", group.get_rank(), group.get_world_size())
    launcher = configured
    if not final:
        by_torchrun = "pytorch" if "TORCHELASTIC_RUN_ID" in os.environ else None
        launcher = next(iter(flags().get("--launcher") or ()), None) or configured or by_torchrun
    if not isinstance(launcher, str) or launcher not in _RANK_VARIABLES:
        return Process("none", 0, 1)
    rank, count = (os.environ.get(name, "") for name in _RANK_VARIABLES[launcher])
    return Process(launcher, int(rank) if rank.isdecimal() else 0, int(count) if count.isdecimal() else None)


class Verdict:
    """Goes from rank 0 to the others through the process group's store, since a collective call would touch CUDA.

    Before there is a group the others go on to the rendezvous, where the launcher ends them if rank 0 has stopped.
    They must not stop first: the launcher would kill rank 0 before its report is out.
    """

    def __init__(self) -> None:
        group = _process_group()
        self._store = group.distributed_c10d._get_default_store() if group else None
        self._others = group.get_world_size() - 1 if group else 0
        self._key = f"mmlint/{next(_rounds)}" if group else ""

    def announce(self, *, stop: bool) -> None:
        if self._store is None:
            return
        self._store.set(self._key, "stop" if stop else "go")
        # Rank 0 may host the store, which has to outlive the others' reading.
        give_up = time.monotonic() + _FAREWELL_SECONDS
        while stop and self._store.add(f"{self._key}/read", 0) < self._others and time.monotonic() < give_up:
            time.sleep(0.02)

    def says_stop(self, patience: float) -> bool:
        if self._store is None:
            return False
        stop = False
        with contextlib.suppress(RuntimeError):  # rank 0 is late, or has gone
            self._store.wait([self._key], timedelta(seconds=patience))
            stop = self._store.get(self._key) == b"stop"
            self._store.add(f"{self._key}/read", 1)
        return stop


def _process_group() -> Any:
    """`torch.distributed`, once its default group is up."""
    distributed = sys.modules.get("torch.distributed")
    return distributed if distributed and distributed.is_available() and distributed.is_initialized() else None
