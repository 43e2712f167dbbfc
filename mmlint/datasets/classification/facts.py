"""Facts about class folders, label lists and multi-label files."""

from __future__ import annotations

from typing import Mapping

from mmlint.datasets.facts import FileFaults, Names, Tally
from mmlint.records import Enum, NamedTuple


class ClassFolder(NamedTuple):
    name: str
    images: int
    skipped: Mapping[str, int]
    """Pictures left out for their suffix, counted by lower-case suffix: {".webp": 12}."""
    subfolders: tuple[str, ...]
    """Its direct sub-folders, sorted. Their images belong to this class."""


class ClassFolders(NamedTuple):
    root: str
    classes: tuple[ClassFolder, ...]
    """Every direct sub-folder, hidden and empty ones too. The position is the label."""
    images: Names
    """Every sample, relative to the root, in the dataset's order."""
    loose_images: Names
    """Images lying directly in the root, which belong to no class."""
    faults: FileFaults
    """Link loops and folders that cannot be listed. With any, the counts are lower bounds."""


class LabelUse(NamedTuple):
    samples: int
    first: int
    """The first line (from 1) of a label list, or the first index (from 0) in a JSON `data_list`."""


class LineFault(str, Enum):
    """The last two make a file name that does not exist, and OTHER_SPELLING one more class. The rest do not load."""

    BLANK = "is blank"
    TAB = "separates the label with a tab"
    COMMA = "separates the label with a comma"
    SEMICOLON = "separates the label with a semicolon"
    NO_LABEL = "has no label"
    EMPTY_CELL = "has nothing in the label column"
    EXTRA_CELLS = "has more cells than the header"
    TOTAL = "is a row of totals"
    OTHER_SPELLING = "spells the name of a class in a second way"
    HEADER = "is a header row"
    NOT_INTEGER = "has a label that is not an integer"
    BOM = "starts with a byte order mark"
    DOUBLE_SPACE = "has more than one space before the label"


class LabelList(NamedTuple):
    """Lines of "name label"."""

    path: str
    samples: int
    """The lines that parse, which include those with a BOM or a double space."""
    images: Names
    """The names on the lines without any fault."""
    labels: Mapping[int, LabelUse]
    """In ascending order."""
    faults: Mapping[LineFault, Tally]
    column: str | None = None
    """The one that was read, in a table."""
    class_names: tuple[str, ...] = ()
    """Where a table has names for labels: sorted, so that the position is the label."""


class SampleFault(str, Enum):
    NOT_OBJECT = "is not an object"
    NO_IMAGE = "has no `img_path`"
    NO_LABEL = "has no `gt_label`"
    ODD_LABEL = "has a `gt_label` that is not made of integers"


class LabelFile(NamedTuple):
    """The JSON file of a MultiLabelDataset or a MultiTaskDataset."""

    path: str
    has_metainfo: bool
    """MultiLabelDataset demands the key; MultiTaskDataset does not."""
    classes: tuple[str, ...] | None
    samples: int
    images: Names
    labels: Mapping[str | None, Mapping[int, LabelUse]]
    """By task, in ascending order. Labels that are not in a dict of tasks lie under None."""
    faults: Mapping[SampleFault, Tally]
