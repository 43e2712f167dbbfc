"""The labels in one mask, as `np.array(Image.open(path)).squeeze().astype(np.uint8)` gives them."""

from __future__ import annotations

import contextlib
import math
import operator
import warnings
from array import array
from collections import Counter
from typing import Any, BinaryIO, Iterator

from PIL import Image

from mmlint.datasets.facts import Cause
from mmlint.datasets.images.headers import sniff_format
from mmlint.datasets.images.pillow import decoded, open_picture, other_format
from mmlint.datasets.masks import plain_png
from mmlint.datasets.scanning.files import UnreadableFile, open_file

MAX_DISTINCT_VALUES = 1 << 16
MAX_RAW_VALUES = 256

_STRIP_PIXELS = 1 << 18
_MAX_DISTINCT_QUADS = 1024


def read_mask(path: str) -> tuple[Any, ...]:
    """The fields of a `Mask` after its path, as built-in types for the cache."""
    with open_file(path) as file:
        picture = _open(file)
        if labels := plain_png.count_labels(picture, file):
            return (picture.size, picture.mode, picture.format, 1, labels, None, False)
        with decoded(picture):
            description = (picture.size, picture.mode, picture.format, len(picture.getbands()))
            if len(picture.getbands()) > 1:
                return (*description, {}, None, _is_grey(picture))
            return (*description, *_count_labels(picture), False)


def first_positions(path: str, values: frozenset[int]) -> dict[int, tuple[int, int]]:
    positions: dict[int, tuple[int, int]] = {}
    wanted = sorted(value for value in values if 0 <= value <= 255)
    with contextlib.suppress(UnreadableFile, OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with opened(path) as picture:
            for top, strip in _strips(picture) if len(picture.getbands()) == 1 else ():
                labels = label_bytes(strip)
                for value in wanted:
                    if value not in positions and (offset := labels.find(value)) >= 0:
                        positions[value] = (offset % picture.width, top + offset // picture.width)
                if len(positions) == len(wanted):
                    break
    return positions


@contextlib.contextmanager
def opened(path: str) -> Iterator[Image.Image]:
    with open_file(path) as file:
        picture = _open(file)
        with decoded(picture):
            yield picture


def _open(file: BinaryIO) -> Image.Image:
    head = file.read(16)
    if not head:
        raise UnreadableFile(Cause.EMPTY)
    picture_format = sniff_format(head) or other_format(file)
    if picture_format is None:
        raise UnreadableFile(Cause.NOT_IMAGE)
    return open_picture(file, picture_format)


def _strips(picture: Image.Image) -> Iterator[tuple[int, Image.Image]]:
    rows = max(1, _STRIP_PIXELS // picture.width // 4) * 4
    for top in range(0, picture.height, rows):
        yield top, picture.crop((0, top, picture.width, min(top + rows, picture.height)))


def _count_labels(picture: Image.Image) -> tuple[dict[int, int], dict[float, int] | None]:
    if picture.mode in ("L", "P"):
        return {value: pixels for value, pixels in enumerate(_histogram(picture)) if pixels}, None
    if picture.mode == "1":
        zeros = picture.histogram()[0]
        both = {0: zeros, 1: picture.width * picture.height - zeros}
        return {value: pixels for value, pixels in both.items() if pixels}, None
    stored = _count_wide_values(picture)
    labels: Counter[int] = Counter()
    for value, pixels in stored.items():
        labels[_as_label(value)] += pixels
    is_exact = all(_as_label(value) == value for value in stored)
    return dict(sorted(labels.items())), None if is_exact else dict(sorted(stored.most_common(MAX_RAW_VALUES)))


def _histogram(picture: Image.Image) -> list[int]:
    """Twice as fast as `histogram()`, where each pixel of a flat region waits for the last one's increment.

    Four neighbours are counted at once, as one RGBA colour. A mask has few such colours; noise has too many.
    """
    totals = [0] * 256
    for _, strip in _strips(picture):
        labels = strip.tobytes()
        whole, rest = divmod(len(labels), 4)
        quads: Any = None
        if whole and not rest:
            quads = Image.frombuffer("RGBA", (whole, 1), labels, "raw", "RGBA", 0, 1).getcolors(_MAX_DISTINCT_QUADS)
        if quads is None:
            totals = list(map(operator.add, totals, strip.histogram()))
            continue
        for pixels, quad in quads:
            for value in quad:
                totals[value] += pixels
    return totals


def _count_wide_values(picture: Image.Image) -> Counter[float]:
    stored: Counter[float] = Counter()
    for _, strip in _strips(picture):
        colours: Any = _widened(strip).getcolors(MAX_DISTINCT_VALUES)
        for pixels, value in colours or ():
            stored[math.nan if math.isnan(value) else value] += pixels
        if colours is None or len(stored) > MAX_DISTINCT_VALUES:
            raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_DISTINCT_VALUES:,} different values")
    return stored


def _widened(strip: Image.Image) -> Image.Image:
    """On 16-bit modes `getcolors` raises and `histogram` counts bytes."""
    return strip if strip.mode in ("I", "F") else strip.convert("I")


def _as_label(value: float) -> int:
    return int(value) & 0xFF if math.isfinite(value) else 0


def label_bytes(strip: Image.Image) -> bytes:
    if strip.mode in ("L", "P"):
        return strip.tobytes()
    if strip.mode == "1":
        return strip.convert("L").tobytes().replace(b"\xff", b"\x01")
    if strip.mode == "F":
        return bytes(map(_as_label, array("f", strip.tobytes())))
    return _widened(strip).tobytes("raw", "I;32S")[::4]


def _is_grey(picture: Image.Image) -> bool:
    if picture.mode not in ("RGB", "RGBA"):
        return picture.mode == "LA"
    return all(
        strip.tobytes("raw", "R") == strip.tobytes("raw", "G") == strip.tobytes("raw", "B")
        for _, strip in _strips(picture)
    )
