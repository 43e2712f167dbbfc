"""The record of one toolbox."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Callable, Mapping, NamedTuple, Protocol, Sequence

from mmlint.config import Config
from mmlint.datasets.coco.facts import BoxFault
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.run import Experiment
from mmlint.project import Project
from mmlint.toolboxes.scripts import Edit, Invocation


class Describes(Protocol):
    def describe(self) -> Experiment: ...


@dataclass(frozen=True, eq=False)
class Toolbox:
    name: str
    """As `--framework` spells it."""
    title: str
    packages: tuple[str, ...]
    generation: int
    """1 on mmcv 1.x, 2 on mmengine."""
    reader: Callable[[Subject], Describes]
    model_keys: tuple[str, ...] = ()
    """Keys of `model` that show a config to be this toolbox's."""
    telltales: tuple[str, ...] = ()
    """Types that show the same beyond doubt, for a toolbox whose classes are in no snapshot."""
    builds_on: str | None = None
    """The package whose models it uses too."""

    # What tools/train.py and the functions that it calls do.
    edits: Sequence[Edit] = ()
    sync_bn: SyncBn | None = None
    persistent_workers: bool = False
    stacks_images: bool = False
    loader_defaults_in: str | None = None
    """The function of the script that sets these two, where the framework does not."""
    drops_last: bool = False
    fills_batches: bool = False
    required_data: tuple[str, ...] = ()
    """The keys that `data` must have."""
    val_keys_consumed: tuple[str, ...] = ()
    """The keys that are taken out of `data.val` before it is built."""
    hooks_in_tuple: bool = True
    """`custom_hooks` may be a tuple."""
    lenient_wrappers: tuple[str, ...] = ()
    """Dataset wrappers whose builder picks the keys that it knows."""

    # What its classes do.
    pipelines: PipelineNeeds = field(default_factory=PipelineNeeds)
    mask_crashes: Mapping[BoxFault, str] = field(default_factory=dict)
    """The faults of a COCO `segmentation` that its loader cannot survive, each with its error."""


class Subject(NamedTuple):
    config: Config
    toolbox: Toolbox
    package: str
    """The one whose registries the run uses."""
    invocation: Invocation
    project: Project
    scanner: Scanner | None
