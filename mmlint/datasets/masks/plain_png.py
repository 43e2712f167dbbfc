"""Counting the labels of a plain, whole PNG with libdeflate and the compiled helper, if both are installed.

It never judges a file: whatever is damaged or unusual is left to Pillow, which mmseg loads masks with.
"""

from __future__ import annotations

import contextlib
import struct
import threading
from typing import BinaryIO

from PIL import Image

from mmlint.datasets.images.pillow import LARGE_PIXELS, MAX_PIXELS

try:
    import deflate

    from mmlint.datasets.masks import _scanlines
except ImportError:
    AVAILABLE = False
else:
    AVAILABLE = True

MAX_FILE_BYTES = 16 << 20

_HEADER = struct.Struct(">8xI4sIIBB3s")
_CHUNK = struct.Struct(">I4s")
_GREY = 0
# Pillow has judged the chunks before the pixels on opening, but it looks at these again on loading.
_LONGEST_BEFORE = {b"PLTE": 768, b"tRNS": 256, b"IHDR": -1, b"acTL": -1, b"fcTL": -1, b"fdAT": -1}
_HARMLESS_AFTER = (b"tEXt", b"tIME")
_large_picture = threading.Lock()


def count_labels(picture: Image.Image, file: BinaryIO) -> dict[int, int] | None:
    """Pixels by label, in ascending order, of a picture that Pillow has opened from `file` and not yet loaded."""
    pixels = picture.width * picture.height
    is_plain = picture.format == "PNG" and picture.mode in ("1", "L", "P") and "interlace" not in picture.info
    if not (AVAILABLE and is_plain) or pixels > MAX_PIXELS or file.seek(0, 2) > MAX_FILE_BYTES:
        return None
    file.seek(0)
    with _large_picture if pixels > LARGE_PIXELS else contextlib.nullcontext():
        try:
            return _count(file.read())
        except (deflate.DeflateError, struct.error, ValueError, MemoryError):
            return None


def _count(content: bytes) -> dict[int, int]:
    length, kind, width, height, depth, colours, methods = _HEADER.unpack_from(content)
    if (length, kind, methods) != (13, b"IHDR", bytes(3)):
        raise ValueError("an unusual header")
    size = height * (1 + (width * depth + 7) // 8)
    lines = deflate.zlib_decompress(_pixel_stream(content), size)
    if len(lines) != size:
        raise ValueError("too few scanlines")
    # deflate 0.7, the last for Python 3.8, gives bytes.
    samples = _scanlines.histogram(lines if isinstance(lines, bytearray) else bytearray(lines), width, depth)
    # Pillow stretches grey of 2 and 4 bits over 0..255.
    scale = 255 // (2**depth - 1) if colours == _GREY and depth > 1 else 1
    return {value * scale: pixels for value, pixels in samples.items()}


def _pixel_stream(content: bytes) -> bytes:
    parts: list[bytes] = []
    position, ended = _HEADER.size + 4, False
    while True:
        length, kind = _CHUNK.unpack_from(content, position)
        position += _CHUNK.size
        if kind == b"IEND":
            return b"".join(parts)
        if kind == b"IDAT" and not ended:
            parts.append(content[position : position + length])
        elif parts and kind in _HARMLESS_AFTER:
            ended = True
        elif parts or length > _LONGEST_BEFORE.get(kind, length):
            raise ValueError("an unusual chunk")
        position += length + 4
