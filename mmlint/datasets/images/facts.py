"""What is known of the images of a dataset."""

from __future__ import annotations

from typing import Mapping, Sequence

from mmlint.datasets.facts import FileFaults, Size
from mmlint.records import NamedTuple


class Decoding(NamedTuple):
    """The arguments of `mmcv.imfrombytes`."""

    backend: str = "cv2"
    """cv2, pillow or tifffile."""
    flag: str | None = "color"
    """None if it is unknown."""

    @property
    def keeps_bands(self) -> bool:
        """The file decides how many channels there are."""
        return self.flag == "unchanged" or self.backend == "tifffile"

    @property
    def rotates(self) -> bool:
        """It turns a picture upright as its EXIF data says."""
        return self.backend != "tifffile" and self.flag in ("color", "grayscale", None)


class Images(NamedTuple):
    folder: str
    total: int
    """All of these were checked for existence, if time allowed."""
    probed: int
    """Those whose header and end were read."""
    decoded: int
    """Those that were also decoded, in a full scan."""
    unreached: int
    """Those that were to be looked for or probed when time ran out."""
    absent: FileFaults
    """Names that lead to no regular file."""
    faults: FileFaults
    """Probed files that do not load, and those with a mild cause."""
    sizes: Mapping[Size, Sequence[str]]
    """The names of the probed images by their size as they are loaded, the commonest first."""
    by_channels: Mapping[int, Sequence[str]]
    """The names of the probed images by their number of channels, where the files decide it."""

    def size_by_name(self) -> dict[str, Size]:
        return {name: size for size, names in self.sizes.items() for name in names}
