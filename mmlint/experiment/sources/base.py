"""What all datasets have: class names, a pipeline, and paths that may or may not lead anywhere."""

from __future__ import annotations

from types import MappingProxyType
from typing import ClassVar, Collection, Iterable, Iterator, Mapping, Sequence, TypeVar

from mmlint.config import Node
from mmlint.datasets.facts import FileFaults, Problem, TextLines
from mmlint.datasets.images.facts import Images
from mmlint.datasets.scanner import Scanner
from mmlint.experiment.components import Component
from mmlint.experiment.pipeline import Pipeline
from mmlint.findings import Place, Span
from mmlint.records import Enum, NamedTuple, cached_property, dataclass

T = TypeVar("T")


class Role(str, Enum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


class DataPath(NamedTuple):
    path: str
    """Absolute."""
    node: Node
    """The setting that names it."""
    root: Node | None = None
    """The `data_root` that was put in front."""

    def place(self, message: str = "", line: int | None = None) -> Place:
        """The file itself. It carries the setting's key, which ties findings in the data to the config."""
        return Place(message, Span(self.path, line, line and 1), self.node.key)


class Naming(Enum):
    WRITTEN = "in the config"
    FILE = "in a file"
    IN_ANNOTATIONS = "in the annotation file"
    BUILT_IN = "by the dataset's type"
    OWN_CLASS = "by the user's dataset class"
    BARE_STRING = "as a string that names no file"


class ClassNames(NamedTuple):
    names: Sequence[str]
    naming: Naming
    node: Node
    file: TextLines | None = None
    problem: Problem | None = None
    """Why the file that was to hold the names gave none."""
    tolerated: bool = False
    """The framework goes on with a bare string, and takes its letters for classes."""
    within: ClassNames | None = None
    """The names of the dataset's type, where these have to be a subset of them."""
    palette: Node | None = None
    """A palette that has to have a colour for each."""

    @property
    def usable(self) -> bool:
        return self.problem is None

    def places(self, message: str) -> tuple[Place, ...]:
        if self.file is None:
            return (self.node.place(message),)
        return Place(message, Span(self.file.path), self.node.key), self.node.place("classes file named here")


class Numbering(NamedTuple):
    """The names that the data itself gives to the labels."""

    names: Sequence[str]
    place: Place


class LabelSeen(NamedTuple):
    samples: int
    first: Place


class FileGroup(NamedTuple):
    """Files of one sort that were read."""

    noun: str
    folder: DataPath
    faults: FileFaults
    total: int = 0
    absent: FileFaults = MappingProxyType({})
    """Those that the dataset lists in vain."""


class Conventions(NamedTuple):
    """How a dataset's class deals with names and with having no samples."""

    naming: str = "classes={}"
    """The argument that gives it names, with a gap for them."""
    plain_type: str | None = None
    """A type of the same format that has no names of its own."""
    names_key: str = "classes"
    """Where it looks for names in `metainfo`."""
    counts_folders: bool = True
    """It refuses class folders whose number is not that of the names."""
    needs_names: bool = False
    """Its metrics count the names."""
    rejects_letters: bool = False
    """A string in place of the names stops it."""
    refuses_empty: bool = False
    """It cannot be built without samples, even as one part of several."""
    names_are_labels: bool = True
    """Each class that it names has its label, even if the files are not seen."""
    overlooked: tuple[Node, str] | None = None
    """Names that stand where it does not look, and the advice."""


@dataclass(frozen=True, eq=False)
class Source:
    """One innermost dataset. By itself this class stands for one whose files mmlint does not read."""

    dataset: Component
    role: Role
    pipeline: Pipeline
    names: ClassNames | None
    nameless: bool
    """It certainly has no names, rather than unknown ones."""
    scanner: Scanner | None
    """None when data is not to be read."""
    unread: str | None
    """Why its files are not read."""
    conventions: Conventions
    is_subset: bool
    repeats: int | None
    """How often an epoch goes through it; None where a wrapper or an option resamples it."""

    one_label_each: ClassVar[bool] = False
    unit: ClassVar[str] = "image"
    """What `amounts` counts."""
    bare: ClassVar[bool] = False
    """It has no config: the user's own code loads it, so no setting may be named."""

    @property
    def title(self) -> str:
        return "the dataset" if self.bare else f"the {self.role.value} set"

    def its(self, noun: str) -> str:
        return noun if self.bare else f"{self.role.value} {noun}"

    @property
    def should_show_every_class(self) -> bool:
        """A class that is missing from its labels is a mistake."""
        return self.one_label_each

    @property
    def caveat(self) -> str:
        """Follows advice on files that make no sense, if mmlint may have misread them."""
        return ""

    @property
    def class_names(self) -> Sequence[str] | None:
        return self.names.names if self.names and self.names.usable else None

    @property
    def relabelled(self) -> str | None:
        """Why labels on their way to the loss may not be those on disk."""
        if self.is_subset:
            return "`indices` picks only some of the samples"
        if self.pipeline.node.unknown:
            return "its pipeline is unknown"
        return self.pipeline.doubt

    def problems(self) -> list[tuple[DataPath, Problem]]:
        """The files and folders that it starts from and cannot read."""
        return []

    def labels(self, task: str | None = None) -> Mapping[int, LabelSeen] | None:
        """The labels that the model gets."""
        return None

    def amounts(self, task: str | None = None) -> Mapping[int, int]:
        return {label: seen.samples for label, seen in (self.labels(task) or {}).items()}

    def files_with(self, labels: Collection[int]) -> Sequence[str]:
        """Where each sample's labels have a file of their own."""
        return ()

    def file_groups(self) -> Iterator[FileGroup]:
        if self.images and (files := self.image_files()):
            yield FileGroup("image", files[0], self.images.faults, self.images.total, self.images.absent)

    def unreached(self) -> int:
        """The files that were left unread when time ran out."""
        return self.images.unreached if self.images else 0

    def size(self) -> int | None:
        return None

    def image_files(self) -> tuple[DataPath, Iterable[str]] | None:
        """The folder and the names of the images that are loaded."""
        return None

    def index(self) -> DataPath | None:
        """The file that lists the samples, if any."""
        return None

    def numbering(self) -> Numbering | None:
        return None

    def locations(self) -> tuple[Place, ...]:
        """The settings that say where the samples are."""
        index, images = self.index(), self.image_files()
        paths = [path for path in (index, images and images[0]) if path]
        return tuple(path.node.place("read from here") for path in paths[:1])

    def why_empty(self) -> tuple[Place, str]:
        """The likely culprit of an empty dataset, and what to do about it."""
        index = self.index()
        return index.place("lists nothing") if index else self.dataset.place(), "check that this is the right file"

    def coverage(self) -> list[tuple[int, str]]:
        """What was read besides images, as counts and nouns."""
        return []

    @cached_property
    def images(self) -> Images | None:
        files = None if self.is_subset else self.image_files()
        if files is None or self.scanner is None or self.pipeline.decoding is None or self.problems():
            return None
        return self.scanner.images(files[0].path, files[1], self.pipeline.decoding)


def fact(scanned: T | Problem | None) -> T | None:
    return None if isinstance(scanned, Problem) else scanned


def problems_of(*scans: tuple[DataPath | None, object]) -> list[tuple[DataPath, Problem]]:
    return [(path, scanned) for path, scanned in scans if path and isinstance(scanned, Problem)]
