"""The record of one toolbox."""

from __future__ import annotations

from typing import Callable, Generator, Mapping, Protocol, Sequence, TypeVar

from mmlint.config import Config, Node
from mmlint.config.node import shared
from mmlint.datasets.coco.facts import BoxFault
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds, Shape
from mmlint.experiment.run import Experiment
from mmlint.project import Project
from mmlint.records import NamedTuple, dataclass, field, replace
from mmlint.toolboxes.behaviour.shapes import HOOK_LIST_OR_DICT
from mmlint.toolboxes.behaviour.transforms import SAMPLE_KEYS
from mmlint.toolboxes.releases import Limit, Releases
from mmlint.toolboxes.script_flags import StockScripts
from mmlint.toolboxes.scripts import Edit, Invocation

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Work that pauses between its steps, so that each can be taken for many configs in turn."""


class Describes(Protocol):
    def describe(self) -> Steps[Experiment]: ...


@dataclass(frozen=True, eq=False)
class Toolbox:
    """What its last release does."""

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
    releases: Releases | None = None
    """None if they are all taken to be alike."""

    # What tools/train.py and the functions that it calls do.
    edits: Sequence[Edit] = ()
    scripts: StockScripts = StockScripts()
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
    loader_keys: tuple[str, ...] | None = None
    """Those of `data` that reach a loader, besides the batch size and the workers. None for all, and for sub-dicts."""
    length_keys: tuple[str, ...] = ("runner", "total_epochs", "total_iters")
    """One of them must say how long the run is."""
    custom_hooks: Shape | None = HOOK_LIST_OR_DICT
    """None if they are never built."""
    spreads_over_gpus: bool = False
    """Several GPUs without a launcher go to one `MMDataParallel`, rather than all but one being left out."""
    limits: Sequence[Limit] = ()
    lenient_wrappers: tuple[str, ...] = ()
    """Dataset wrappers whose builder picks the keys that it knows."""

    # What its classes do.
    pipelines: PipelineNeeds = field(default_factory=PipelineNeeds)
    sample_keys: frozenset[str] = SAMPLE_KEYS
    mask_crashes: Mapping[BoxFault, str] = field(default_factory=dict)
    """The faults of a COCO `segmentation` that its loader cannot survive, each with its error."""
    names_key: str = "classes"
    """In `metainfo`."""
    lists_in_locale: bool = False
    """A label list or a split file is opened in the system's encoding."""
    expands_home: bool = True
    """A classifier's dataset takes `~` in a path."""
    mixing_keys: Mapping[str, str] = field(default_factory=dict)
    """Keys of `train_cfg` that each stand for one batch augment, and its type."""
    augments_count_classes: bool = False
    """Each batch augment has its own `num_classes`, and the data preprocessor has none."""
    needs_class_names: Callable[[Node], bool] = lambda config: True
    """To validate a segmentor."""
    takes_one_logit: bool = True
    """A segmentor's head with one sigmoid output learns two classes."""
    focal_spare_labels: int = 0
    """How many labels beyond the classes a segmentor's focal loss survives."""
    weights_indexed_by_label: bool = False
    """The cross-entropy looks a class weight up for every pixel, the ignored ones too."""
    maps_before_reducing: bool = True
    """Masks are renumbered for a subset of the classes first, and `reduce_zero_label` acts afterwards."""
    replaces_suffix_everywhere: bool = True
    """A mask's name comes from `str.replace` on the image's."""
    needs_split_file: bool = True
    """Without this, a split file that is not there means all the images."""
    switches_catch_up: bool = True
    """A hook whose epoch has passed switches at once, rather than never."""
    settings_in_model: bool = True
    """A detector's `train_cfg` and `test_cfg` are handed to its heads' constructors."""
    background_classes: int = 0
    """How many of a detector's `num_classes` are not objects."""

    @shared
    def at(self, release: str | None) -> Toolbox:
        """The record as it is for one release. None is the last."""
        record = self
        for quirk in self.releases.quirks_of(release) if self.releases and release else ():
            record = replace(record, **quirk.changes, limits=(*record.limits, *filter(None, [quirk.limit])))
        return record


class Subject(NamedTuple):
    config: Config
    toolbox: Toolbox
    package: str
    """The one whose registries the run uses."""
    invocation: Invocation
    project: Project
    scanner: Scanner | None
    release: str | None = None
    """Of the toolbox, if the user has named it."""
