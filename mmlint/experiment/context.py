"""Where and how a config is run."""

from __future__ import annotations

from typing import Callable, Mapping, Sequence

from mmlint.catalog import Catalog
from mmlint.config import Node
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component
from mmlint.records import Enum, NamedTuple


class SyncBn(Enum):
    """What becomes of SyncBN in a single process."""

    CRASHES = "crashes"
    CONVERTED_BY_SCRIPT = "converted by the stock script only"
    CONVERTED = "converted"


class Launch(NamedTuple):
    distributed: bool = False
    """There is a process group."""
    sync_bn: SyncBn | None = None
    """None if it is not known."""
    processes: int | None = 1
    """None if a launcher starts an unknown number."""
    further_gpus: int = 0
    """Those that a lone process is given beyond its first."""
    uses_further_gpus: bool = False
    syncs_all: bool = False
    """Every BatchNorm is turned into SyncBN."""
    refused_flags: Sequence[tuple[str, str]] = ()
    """Options that the script does not take, each with the reason."""


class Vocabulary(NamedTuple):
    """The words that a toolbox's configs are written in."""

    read_keys: frozenset[str]
    """The top-level keys that the framework reads. All others are mere variables."""
    ignored_keys: Mapping[str, str]
    """Top-level keys of the other generation, and what to write instead."""
    computes_with: Callable[[Component, Node], bool]
    """The argument is certain to be used as a number."""
    sample_keys: frozenset[str]
    """What a pipeline's steps may ask a sample for."""
    respell: Callable[[Component, str | None], str | None]
    """What to write for an argument of the other generation, or with None for such a type."""
    home_of: Callable[[Component], str | None]
    """Advice on a type that another toolbox has."""


class Installed(NamedTuple):
    """The toolbox whose source was read."""

    package: str
    number: str | None
    """Of its release."""
    folder: str | None
    """None where mmlint's snapshot stood in."""
    stand_in: str | None = None
    """The release of that source, if the user has named another."""


class Context(NamedTuple):
    framework: str
    """As `--framework` spells it."""
    title: str
    root: str
    catalog: Catalog
    scanner: Scanner | None
    """None when data is not to be read."""
    vocabulary: Vocabulary
    toolbox: Installed | None = None
    """None if it is not known."""
    script: str | None = None
    python: str | None = None
    """The interpreter whose packages were read, if it is not mmlint's own."""
    environment_known: bool = False
    """The user has named it."""
    script_that_finds: Callable[[Component], str | None] = lambda component: None
    """Another script of the project, under which a type is registered."""
