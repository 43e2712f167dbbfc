"""What scans return: frozen data, free of verdicts. Names and paths may hold lone surrogates, as from `os.fsdecode`."""

from __future__ import annotations

from bisect import bisect
from itertools import accumulate, chain, islice
from operator import eq
from typing import Iterable, Iterator, Mapping, Sequence, Tuple, overload

from mmlint.records import Enum, NamedTuple

MAX_EXAMPLES = 5
_USUAL_PACK = 1024

Size = Tuple[int, int]
"""Width and height, in pixels."""


class Cause(str, Enum):
    """Why a file could not be read. Each value completes the sentence "the file ..."."""

    MISSING = "does not exist"
    IS_FOLDER = "is a folder"
    NOT_FOLDER = "is not a folder"
    NOT_REGULAR = "is not a regular file"
    DANGLING_LINK = "is a link to nothing"
    LINK_LOOP = "is a link that leads back to itself"
    UNREADABLE = "cannot be read"
    EMPTY = "is empty"
    ENCODING = "is not UTF-8"
    """`hint` is the likely encoding: "UTF-16", "UTF-32", "GBK", "cp1252" or None."""
    LOCALE = "is not in this system's encoding, in which the framework opens it"
    BOM = "starts with a byte order mark"
    SYNTAX = "cannot be parsed"
    STRUCTURE = "does not have the expected structure"
    WHICH_COLUMN = "has no column that is clearly the label"
    """`detail` tells which there are."""
    NOT_IMAGE = "is not an image"
    FOREIGN_FORMAT = "has a format that OpenCV cannot decode"
    """`hint` is the format."""
    RECENT_FORMAT = "has a format that only recent OpenCV builds decode"
    """GIF or AVIF, named in `hint`. OpenCV 4.10 decodes neither."""
    SAMPLE_FORMAT = "has pixels that the loader's decoder rejects"
    """`detail` describes them."""
    OPTIONAL_CODEC = "has a compression that OpenCV's wheels lack"
    """Mild: other builds of OpenCV have it."""
    BANDS_LOST = "loses bands in OpenCV"
    """Mild: it loads, as a grey picture."""
    CUT = "is cut short"
    CUT_JPEG = "is a JPEG that ends early"
    """Mild: OpenCV decodes what is there, while Pillow raises."""
    CORRUPT = "is damaged"
    TOO_LARGE = "has more pixels than the loader accepts"
    REMOTE = "is on remote storage"
    OVER_LIMIT = "is beyond what mmlint reads"
    OPAQUE = "is in a form that mmlint does not read"
    OUT_OF_TIME = "was not reached in time"

    @property
    def unchecked(self) -> bool:
        """Whether this is mmlint's own limit, which says nothing about the training run."""
        return self in (Cause.REMOTE, Cause.OVER_LIMIT, Cause.OPAQUE, Cause.OUT_OF_TIME)


class Problem(NamedTuple):
    """A file or folder that could not be read. Lines and columns count from 1."""

    path: str
    cause: Cause
    detail: str = ""
    line: int | None = None
    column: int | None = None
    hint: str | None = None
    """For a missing file, the path of one that differs only in case or suffix; otherwise see the cause."""


class Pack(NamedTuple):
    """File names in one string, which takes a third of the memory of a tuple."""

    prefix: str
    length: int
    text: str | tuple[str, ...]

    @staticmethod
    def of(names: Sequence[str], prefix: str = "") -> Pack:
        text = "\0".join(names)
        is_clear = text.count("\0") < len(names)  # a name in an annotation may hold anything
        return Pack(prefix, len(names), text if is_clear else tuple(names))

    def rests(self) -> Sequence[str]:
        """The names without the prefix."""
        return self.text.split("\0") if isinstance(self.text, str) else self.text


class Names(Sequence[str]):
    """An immutable list of file names. Each index opens a whole pack, so iterate over it or use `pick`."""

    __slots__ = ("_packs", "_starts", "listed_in")

    def __init__(self, names: Iterable[str] = (), listed_in: str | None = None, packs: Iterable[Pack] = ()) -> None:
        self.listed_in = listed_in
        """The folder whose listing gave these names, which proves that they exist there."""
        self._packs, rest = list(packs), iter(names)
        while batch := list(islice(rest, _USUAL_PACK)):
            self._packs.append(Pack.of(batch))
        self._starts = list(accumulate((pack.length for pack in self._packs), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        whole = (map(pack.prefix.__add__, pack.rests()) if pack.prefix else pack.rests() for pack in self._packs)
        return chain.from_iterable(whole)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[str, ...]: ...
    def __getitem__(self, index: int | slice) -> str | tuple[str, ...]:
        places = range(len(self))
        return tuple(self.pick(places[index])) if isinstance(index, slice) else self.pick([places[index]])[0]

    def pick(self, indices: Iterable[int]) -> list[str]:
        """Fastest for indices that are in order."""
        picked, start, end = [], 0, 0
        for index in indices:
            if not start <= index < end:
                place = bisect(self._starts, index) - 1
                start, end = self._starts[place : place + 2]
                prefix, rests = self._packs[place].prefix, self._packs[place].rests()
            picked.append(prefix + rests[index - start])
        return picked

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Names) and len(self) == len(other) and all(map(eq, self, other))

    def __hash__(self) -> int:
        return hash((len(self), self[:1]))

    def __repr__(self) -> str:
        return f"<{len(self)} names, first {self[:3]}>"


class FileFault(NamedTuple):
    """All the files that share one cause: every path, and the first few in detail."""

    paths: Names
    examples: tuple[Problem, ...]


FileFaults = Mapping[Cause, FileFault]
"""Only the causes that occurred are keys."""


class Example(NamedTuple):
    position: int
    """A line number (from 1) in a text file, or an index (from 0) in a JSON list."""
    text: str
    """The line itself, or a few words on the entry."""


class Tally(NamedTuple):
    """How often something occurred, never zero, and the first few times."""

    total: int
    examples: tuple[Example, ...]


class TextLines(NamedTuple):
    """A file as `list_from_file` gives it: blank lines and spaces are kept, and a BOM stays in the first line."""

    path: str
    lines: tuple[str, ...]
    bom: bool


class Listing(NamedTuple):
    """Files below a folder, relative to it and sorted, and the sub-folders that could not be walked."""

    folder: str
    names: Names
    faults: FileFaults


def large_enough(indices: Iterable[int], sizes: Sequence[Size | None], min_size: float) -> list[int]:
    small = {size for size in set(sizes) if size is not None and min(size) < min_size}
    return [index for index in indices if sizes[index] not in small] if small else list(indices)
