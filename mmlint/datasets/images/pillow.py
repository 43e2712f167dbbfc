"""Opening and decoding pictures with Pillow, in bounded memory and without changing its global settings."""

from __future__ import annotations

import contextlib
import errno
import importlib
import logging
import threading
from typing import BinaryIO, Iterator

from PIL import Image

from mmlint.datasets.facts import Cause
from mmlint.datasets.scanning.files import UnreadableFile

MAX_PIXELS = 178_956_970
"""Above this, Pillow's `Image.open` raises, and so does mmseg's mask loader."""
MAX_TRANSFORM_CODED_PIXELS = 64 << 20
"""The decoders of JPEG, JPEG 2000 and WebP may need several times the memory of the picture."""
MAX_FILE_BYTES = 512 << 20
MAX_WEBP_BYTES = 64 << 20
"""Its plugin reads the whole file on opening."""
LARGE_PIXELS = 8 << 20
"""Pictures above this are decoded one at a time."""

# Naming the decoder skips the import of the others, and keeps out EPS, for which Pillow would start Ghostscript.
_PLUGINS = {
    "PNG": "Png",
    "JPEG": "Jpeg",
    "BMP": "Bmp",
    "TIFF": "Tiff",
    "GIF": "Gif",
    "WEBP": "WebP",
    "PPM": "Ppm",
    "JPEG2000": "Jpeg2K",
}
_large_picture = threading.Lock()
# Without a handler, what it logs about a file that it refuses would go to stderr.
logging.getLogger("PIL.TiffImagePlugin").addHandler(logging.NullHandler())


def open_picture(file: BinaryIO, picture_format: str) -> Image.Image:
    """Read the header only."""
    plugin = _PLUGINS.get(picture_format)
    if plugin is None:
        raise UnreadableFile(Cause.OPAQUE, f"it is in the {picture_format} format")
    limit = MAX_WEBP_BYTES if picture_format == "WEBP" else MAX_FILE_BYTES
    if file.seek(0, 2) > limit:
        raise UnreadableFile(Cause.OVER_LIMIT, f"larger than {limit:,} bytes")
    module = importlib.import_module(f"PIL.{plugin}ImagePlugin")
    if not getattr(module, "SUPPORTED", True):
        raise UnreadableFile(Cause.OPAQUE, f"this Pillow was built without {picture_format}")
    file.seek(0)
    with _as_causes():
        picture: Image.Image = getattr(module, f"{plugin}ImageFile")(file)
    return picture


def other_format(file: BinaryIO) -> str | None:
    """Pillow's name for a format that has no well-known signature, such as TGA. Nothing is decoded."""
    file.seek(0)
    try:
        return Image.open(file).format
    except Exception:
        return None


@contextlib.contextmanager
def decoded(picture: Image.Image) -> Iterator[None]:
    """Hold the pixels for the length of the block."""
    pixels = picture.width * picture.height
    if pixels > MAX_PIXELS:
        raise UnreadableFile(Cause.TOO_LARGE, f"{picture.width}x{picture.height} is more than {MAX_PIXELS:,} pixels")
    if pixels > MAX_TRANSFORM_CODED_PIXELS and picture.format in ("JPEG", "JPEG2000", "WEBP"):
        raise UnreadableFile(Cause.OVER_LIMIT, f"more than {MAX_TRANSFORM_CODED_PIXELS:,} pixels")
    with _large_picture if pixels > LARGE_PIXELS else contextlib.nullcontext(), contextlib.closing(picture):
        with _as_causes():
            picture.load()
        yield


@contextlib.contextmanager
def _as_causes() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UnreadableFile(Cause.OVER_LIMIT, "there is not enough memory to decode it") from None
    except Image.DecompressionBombError as error:
        raise UnreadableFile(Cause.TOO_LARGE, str(error)) from None
    except Exception as error:  # Pillow's plugins raise a dozen unrelated types on damaged files.
        if isinstance(error, OSError) and error.errno is not None and error.errno != errno.EINVAL:
            raise
        message = str(error) or type(error).__name__
        if "not available" in message:
            raise UnreadableFile(Cause.OPAQUE, message) from None
        raise UnreadableFile(Cause.CUT if "truncated" in message.lower() else Cause.CORRUPT, message) from None
