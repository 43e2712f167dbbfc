"""Facts about segmentation masks."""

from __future__ import annotations

from collections import defaultdict
from typing import Mapping

from mmlint.datasets.facts import FileFaults, Names, Size, TextLines
from mmlint.records import NamedTuple


class OtherImages(NamedTuple):
    """Pictures in the image folder that the image suffix leaves out."""

    names: Names
    with_mask: int
    """How many of them have a mask under their own stem."""


class SegmentationPairs(NamedTuple):
    image_folder: str
    mask_folder: str | None
    images: Names
    masks: Names
    """One for each image; none without a mask folder."""
    split: TextLines | None
    """With a split file, pair i comes from line i + 1."""
    other_images: Mapping[str, OtherImages]
    """By suffix, in its own case: ".JPG". Empty with a split file. Masks that share the folder are not counted."""
    faults: FileFaults
    """Link loops and folders that cannot be listed, below the image folder."""


class Mask(NamedTuple):
    """A mask as mmseg loads it: `np.array(Image.open(path)).squeeze().astype(np.uint8)`."""

    path: str
    size: Size
    mode: str
    """Pillow's name: "L", "P", "1", "I;16", "RGB"..."""
    format: str
    """Pillow's name, from the content: "PNG", "JPEG"..."""
    channels: int
    values: Mapping[int, int]
    """Pixels by label, in ascending order. Empty with more than one channel."""
    raw_values: Mapping[float, int] | None = None
    """The stored values (the commonest 256) if the cast to 8 bits changed any; otherwise None."""
    grey: bool = False
    """Whether it has several channels whose colours are all equal."""

    @property
    def is_jpeg(self) -> bool:
        return self.format in ("JPEG", "MPO")


class Masks(NamedTuple):
    folder: str
    total: int
    files: tuple[Mask, ...]
    """The masks that load, in the order asked for."""
    absent: FileFaults
    """Names that lead to no regular file."""
    faults: FileFaults
    """Files that do not load."""
    unreached: int

    def pixels(self) -> dict[int, int]:
        """Pixels by label over all the files, in ascending order."""
        totals: dict[int, int] = defaultdict(int)
        for mask in self.files:
            for value, pixels in mask.values.items():
                totals[value] += pixels
        return dict(sorted(totals.items()))


class SizeMismatch(NamedTuple):
    image: str
    image_size: Size
    mask: str
    mask_size: Size
