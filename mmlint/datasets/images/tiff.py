"""What a TIFF's first page holds, and what OpenCV makes of it. Measured with OpenCV 4.7, 4.10 and 5.1."""

from __future__ import annotations

import struct

from mmlint.datasets.facts import Cause, Size
from mmlint.datasets.images.headers import Header, ImageFile, rotated
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.records import NamedTuple
from mmlint.wording import plural

_MAX_TAGS = 4096
_INTEGERS = {1: "B", 3: "H", 4: "I", 16: "Q"}
_WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC, _ORIENTATION = 256, 257, 258, 259, 262, 274
_BANDS, _PLANAR, _SAMPLE_FORMAT = 277, 284, 339
_PIXEL_DATA = ((273, 279), (324, 325))
"""The offsets and the lengths of strips, and of tiles."""
_GREY, _PALETTE, _LOG_LUMINANCE = (0, 1), 3, (32844, 32845)
_OPTIONAL_CODECS = {
    50000: "ZSTD",
    34925: "LZMA",
    50001: "WebP",
    34887: "LERC",
    50002: "JPEG XL",
    52546: "JPEG XL",
    34933: "PNG",
    **dict.fromkeys((34712, 33003, 33005), "JPEG 2000"),
}


class Page(NamedTuple):
    size: Size
    orientation: int
    bands: int
    bits: int
    is_float: bool
    is_signed: bool
    photometric: int | None
    compression: int
    is_planar: bool
    is_cut: bool
    has_parts: bool
    """Its pixels lie in several strips or tiles."""

    def describe(self) -> str:
        kind = "float" if self.is_float else "int" if self.is_signed else "uint"
        return f"{plural(self.bands, 'band')} of {kind}{self.bits}"


def first_page(source: ImageFile) -> Page:
    try:
        first, last = _read_tags(source)
    except struct.error:
        raise UnreadableFile(Cause.CUT, "it ends before its directory") from None
    if not first.get(_WIDTH) or not first.get(_HEIGHT):
        raise UnreadableFile(Cause.OPAQUE, "its directory gives no size")
    compression = first.get(_COMPRESSION, 1)
    ends = (last[start] + last[length] for start, length in _PIXEL_DATA if start in last and length in last)
    return Page(
        (first[_WIDTH], first[_HEIGHT]),
        first.get(_ORIENTATION, 1),
        first.get(_BANDS, 1),
        first.get(_BITS, 1),
        first.get(_SAMPLE_FORMAT) == 3,
        first.get(_SAMPLE_FORMAT) == 2,
        first.get(_PHOTOMETRIC),
        compression,
        first.get(_PLANAR) == 2,
        any(end > source.length for end in ends),
        any(first.get(start) != last.get(start) for start, _ in _PIXEL_DATA),
    )


def _read_tags(source: ImageFile) -> tuple[dict[int, int], dict[int, int]]:
    """The first and the last value of each tag that holds integers."""
    order = "<" if source.head[:2] == b"II" else ">"
    is_big = b"+" in source.head[2:4]
    word, counter = ("Q", "Q") if is_big else ("I", "H")

    def number(code: str, offset: int) -> int:
        size = struct.calcsize(order + code)
        return int(struct.unpack(order + code, source.read(offset, size) if offset < source.length else b"")[0])

    width = struct.calcsize(order + word)
    directory = number(word, width)
    entry = struct.Struct(f"{order}HH{word}{width}s")
    length = min(number(counter, directory), _MAX_TAGS) * entry.size
    table = source.read(directory + struct.calcsize(order + counter), length)
    first: dict[int, int] = {}
    last: dict[int, int] = {}
    for tag, kind, count, field in entry.iter_unpack(table[: len(table) - len(table) % entry.size]):
        if count and tag <= _SAMPLE_FORMAT and tag not in first and (code := _INTEGERS.get(kind)):
            step = struct.calcsize(order + code)
            if count * step <= width:
                values = struct.unpack_from(f"{order}{count}{code}", field)
                first[tag], last[tag] = values[0], values[-1]
            elif (start := struct.unpack(order + word, field)[0]) + count * step <= source.length:
                first[tag], last[tag] = number(code, start), number(code, start + (count - 1) * step)
            else:
                raise UnreadableFile(Cause.OPAQUE, "a tag lies beyond its end")
    return first, last


def as_opencv_reads(page: Page, unchanged: bool | None) -> Header:
    """`unchanged` is None where the flag is unknown. A TIFF is turned upright whatever the flag."""
    size, deep = rotated(page.size, page.orientation), page.bits > 8 and page.bits != 16
    if (
        page.photometric in _LOG_LUMINANCE
        or page.photometric is None
        or page.bits not in (1, 8, 10, 12, 14, 16, 32, 64)
    ):
        raise UnreadableFile(Cause.OPAQUE, f"it has {page.describe()}")
    if (
        page.bands > (1 if page.bits == 1 else 4)
        or (page.is_float and page.bits == 16)
        or (deep and (unchanged is False or page.bands == 2))
    ):
        raise UnreadableFile(Cause.SAMPLE_FORMAT, page.describe())
    if page.is_cut:
        # libtiff works out anew the length of a lone strip, if the stated one is impossible.
        raise UnreadableFile(Cause.CUT if page.has_parts else Cause.OPAQUE, "it is shorter than its directory says")
    if deep and not _is_read_by_every_version(page):
        raise UnreadableFile(Cause.OPAQUE, f"only some versions of OpenCV decode {page.describe()}")
    channels = 3 if page.photometric == _PALETTE else 1 if page.photometric in _GREY and not deep else page.bands
    blemish = None
    if page.compression in _OPTIONAL_CODECS:
        blemish = UnreadableFile(Cause.OPTIONAL_CODEC, _OPTIONAL_CODECS[page.compression])
    elif channels == 1 and page.bands > 2:
        blemish = UnreadableFile(Cause.BANDS_LOST, f"its {page.describe()} are not marked as RGB")
    return Header(size, None, channels, blemish)


def _is_read_by_every_version(page: Page) -> bool:
    if page.bands > 1:
        return page.is_float and page.bits == 32
    return page.is_float or page.bits < 32 or (page.bits == 32 and page.is_signed)
