"""An image's format, size and completeness from its first and last bytes, judged as `cv2.imdecode` would.

JPEG and PNG are parsed here, several times faster than Pillow opens them. The rest is left to Pillow.
"""

from __future__ import annotations

import functools
import os
import struct
import zlib

from mmlint.datasets.facts import Cause, Size
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.records import NamedTuple

MAX_SEGMENTS = 200_000
"""The most JPEG segments or PNG chunks that are walked in one file."""
MAX_SEARCH_BYTES = 256 << 20
"""How far the end of a JPEG is looked for, and how much of a PNG has its checksums verified."""

OPENCV_MAX_PIXELS = 1 << 30

_HEAD_BYTES = 2048
_TAIL_BYTES = 12
_BLOCK_BYTES = 1 << 20

_JPEG_END = b"\xff\xd9"
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_PROGRESSIVE_FRAMES = frozenset((0xC2, 0xC6, 0xCA, 0xCE))
_JPEG_BARE_MARKERS = frozenset((0x00, 0x01, *range(0xD0, 0xD9)))
_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_PNG_CHANNELS = {0: 1, 2: 3, 3: 3, 4: 4, 6: 4}
"""By colour type. OpenCV expands a palette, and grey with alpha."""

_SIGNATURES = {
    "JPEG": (b"\xff\xd8\xff",),
    "PNG": (_PNG_START,),
    "BMP": (b"BM",),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "GIF": (b"GIF87a", b"GIF89a"),
    "JPEG2000": (b"\0\0\0\x0cjP  \r\n\x87\n", b"\xff\x4f\xff\x51"),
    "EXR": (b"v/1\x01",),
    "HDR": (b"#?RADIANCE", b"#?RGBE"),
    "SUN": (b"\x59\xa6\x6a\x95",),
}
_BRANDS = {b"avif": "AVIF", b"avis": "AVIF", b"heic": "HEIC", b"heix": "HEIC", b"mif1": "HEIC", b"msf1": "HEIC"}


class Header(NamedTuple):
    size: Size | None
    """As stored. None where what is loaded depends on the decoder's version."""
    orientation: int | None = None
    channels: int | None = None
    """As many as the decoder gives when it leaves them unchanged."""
    blemish: UnreadableFile | None = None
    """What is wrong with a file that loads nevertheless."""


class ImageFile:
    """Random access to an open file, which for most small reads needs no system call."""

    __slots__ = ("_descriptor", "head", "length", "tail")

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.head = self.tail = os.read(descriptor, _HEAD_BYTES)
        self.length = len(self.head)
        if self.length == _HEAD_BYTES:
            self.length = os.lseek(descriptor, -_TAIL_BYTES, os.SEEK_END) + _TAIL_BYTES
            self.tail = os.read(descriptor, _TAIL_BYTES)

    def read(self, offset: int, count: int) -> bytes:
        if offset + count <= len(self.head) or self.length == len(self.head):
            return self.head[offset : offset + count]
        os.lseek(self._descriptor, offset, os.SEEK_SET)
        return os.read(self._descriptor, count)


def sniff_format(head: bytes) -> str | None:
    for name, signatures in _SIGNATURES.items():
        if head.startswith(signatures):
            return name
    if head[:4] == b"RIFF" and head[8:12] == b"WEBP":
        return "WEBP"
    if head[:1] == b"P" and head[2:3].isspace() and head[1] in b"1234567fF":
        return "PPM"
    return _BRANDS.get(head[8:12]) if head[4:8] == b"ftyp" else None


@functools.lru_cache(maxsize=4096)
def plain_jpeg_header(packed_size: int) -> Header | None:
    """From the compiled helper's answer."""
    width, height = divmod(packed_size, 1 << 16)
    return Header((width, height)) if 0 < width * height <= OPENCV_MAX_PIXELS else None


def jpeg_header(source: ImageFile) -> Header:
    head = source.head
    offset, size, progressive, orientation, channels = 2, None, False, None, 3
    for _ in range(MAX_SEGMENTS):
        segment = head[offset : offset + 10]
        if len(segment) < 10:
            segment = source.read(offset, 10)
            if len(segment) < 10:
                raise UnreadableFile(Cause.CUT, "it ends inside its header")
        marker = segment[1]
        if segment[0] != 0xFF or marker == 0xFF or marker in _JPEG_BARE_MARKERS:
            offset += 1  # libjpeg passes over stray bytes between segments.
            continue
        if marker == 0xDA or marker == 0xD9:
            break
        length = segment[2] << 8 | segment[3]
        if marker in _JPEG_FRAMES:
            size = (segment[7] << 8 | segment[8], segment[5] << 8 | segment[6])
            progressive, channels = marker in _JPEG_PROGRESSIVE_FRAMES, 1 if segment[9] == 1 else 3
        elif marker == 0xE1 and orientation is None and segment[4:10] == b"Exif\0\0":
            orientation = _exif_orientation(source, offset + 10, length - 8)
        offset += 2 + length
    else:
        raise UnreadableFile(Cause.OVER_LIMIT, "its header is too long")
    if size is None or 0 in size or marker == 0xD9:
        raise UnreadableFile(Cause.CORRUPT, "it has no picture")
    ends_early = not source.tail.endswith(_JPEG_END) and not _has_jpeg_end(source, offset)
    if ends_early and progressive:
        # Every scan is read before the first row is given out, so OpenCV 4.7 and 4.10 return None.
        raise UnreadableFile(Cause.CUT, "it is a progressive JPEG without its end")
    return Header(size, orientation, channels, UnreadableFile(Cause.CUT_JPEG) if ends_early else None)


def _has_jpeg_end(source: ImageFile, scan_start: int) -> bool:
    """Cameras append data after the end marker, which cannot occur inside the compressed picture."""
    for offset in range(scan_start, source.length, _BLOCK_BYTES):
        if offset > MAX_SEARCH_BYTES:
            raise UnreadableFile(Cause.OVER_LIMIT, f"no end within {MAX_SEARCH_BYTES:,} bytes")
        if _JPEG_END in source.read(offset, _BLOCK_BYTES + 1):
            return True
    return False


def png_header(source: ImageFile, verify: bool = False) -> Header:
    """`verify` walks every chunk and checks the checksums that libpng insists on, which Pillow does not."""
    if len(source.head) < 33:
        raise UnreadableFile(Cause.CUT, "it ends inside its header")
    kind, width, height = struct.unpack_from(">4sII", source.head, 12)
    if kind == b"CgBI":
        raise UnreadableFile(Cause.FOREIGN_FORMAT, hint="Apple's variant of PNG")
    if kind != b"IHDR" or not width or not height:
        raise UnreadableFile(Cause.CORRUPT, "its header is not valid")
    if verify and source.length > MAX_SEARCH_BYTES:
        raise UnreadableFile(Cause.OVER_LIMIT, f"larger than {MAX_SEARCH_BYTES:,} bytes")
    trust_end = not verify and source.tail.endswith(_PNG_END)
    offset, orientation, channels = 8, None, _PNG_CHANNELS.get(source.head[25])
    for _ in range(MAX_SEGMENTS):
        chunk = source.read(offset, 8)
        length, kind = int.from_bytes(chunk[:4], "big"), chunk[4:]
        if offset + length + 12 > source.length:
            raise UnreadableFile(Cause.CUT, "it ends before its last chunk")
        if kind == b"IEND" or (kind == b"IDAT" and trust_end):
            return Header((width, height), orientation, channels)
        if kind == b"tRNS" and channels == 3:
            channels = 4
        elif kind == b"eXIf":
            orientation = _exif_orientation(source, offset + 8, length)
        elif verify and kind in (b"IHDR", b"IDAT") and not _checksum_holds(source, offset + 4, length + 4):
            raise UnreadableFile(Cause.CORRUPT, f"the checksum of an {kind.decode()} chunk is wrong")
        offset += length + 12
    raise UnreadableFile(Cause.OVER_LIMIT, "it has too many chunks")


def _checksum_holds(source: ImageFile, start: int, length: int) -> bool:
    checksum, end = 0, start + length
    for offset in range(start, end, _BLOCK_BYTES):
        checksum = zlib.crc32(source.read(offset, min(_BLOCK_BYTES, end - offset)), checksum)
    return source.read(end, 4) == checksum.to_bytes(4, "big")


def _exif_orientation(source: ImageFile, start: int, length: int) -> int:
    """Tag 0x0112 of the first directory; 1, upright, if there is none."""
    head = source.read(start, 8)
    order = {b"II": "<", b"MM": ">"}.get(head[:2])
    if order is None or len(head) < 8:
        return 1
    (directory,) = struct.unpack_from(order + "I", head, 4)
    table = source.read(start + directory, max(0, min(length - directory, _HEAD_BYTES)))
    entries = struct.unpack_from(order + "H", table)[0] if len(table) >= 2 else 0
    for offset in range(2, min(2 + 12 * entries, len(table) - 11), 12):
        tag, value = struct.unpack_from(order + "H6xH", table, offset)
        if tag == 0x0112:
            return int(value)
    return 1


def rotated(size: Size, orientation: object) -> Size:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size
