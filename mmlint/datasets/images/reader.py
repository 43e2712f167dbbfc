"""Whether images exist, and what `mmcv.imfrombytes` makes of them."""

from __future__ import annotations

import os
import struct
import warnings
from collections import defaultdict
from functools import partial
from typing import Sequence

from mmlint.datasets.facts import Cause, Names, Problem, Size
from mmlint.datasets.images.facts import Decoding, Images
from mmlint.datasets.images.headers import (
    OPENCV_MAX_PIXELS,
    Header,
    ImageFile,
    jpeg_header,
    plain_jpeg_header,
    png_header,
    rotated,
    sniff_format,
)
from mmlint.datasets.scanning.files import PATH_ERRORS, READ_FLAGS, FaultLog, UnreadableFile, os_problem
from mmlint.datasets.scanning.folders import find_files
from mmlint.datasets.scanning.workers import Workers

try:
    from mmlint.datasets.images import _plain_jpeg
except ImportError:
    COMPILED = False
else:
    COMPILED = True

MAX_PROBED = 20_000

_ORIENTATION_TAG = 0x0112
_OPENCV_CHANNELS = {("WEBP", "RGB"): 3, ("WEBP", "RGBA"): 4, ("PPM", "RGB"): 3, ("PPM", "L"): 1}
_STRICT_FORMATS = ("PNG", "BMP", "PPM")
"""In the others, OpenCV decodes past some damage at which Pillow stops."""


def scan_images(folder: str, names: Names, decoding: Decoding, full: bool, workers: Workers) -> Images:
    present, absent = find_files(folder, names, workers)
    chosen = names.pick(present if full else spread_evenly(present, MAX_PROBED))
    prefix = os.path.join(folder, "")

    # os.path.join would take a tenth of the time of a probe.
    paths = [
        prefix + name if name[0] not in "/\\" and ":" not in name else os.path.join(folder, name) for name in chosen
    ]
    # The helper would open files of other formats in vain.
    are_jpegs = bool(chosen) and chosen[0].lower().endswith((".jpg", ".jpeg"))
    probe = partial(_probe, decoding, full, COMPILED and are_jpegs and not (full or decoding.keeps_bands))
    headers = (workers.map_heavy if full else workers.map_light)("images", probe, paths)
    log, probed, unchecked = FaultLog(), 0, 0
    by_size: defaultdict[Size, dict[str, None]] = defaultdict(dict)  # a list may name a file twice
    by_channels: dict[int, list[str]] = {}
    keeps_bands, rotates = decoding.keeps_bands, decoding.rotates
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for header, name in zip(headers, chosen):
            probed += 1
            if isinstance(header, Problem):
                log.add(header)
                unchecked += header.cause.unchecked
                continue
            size, orientation, channels, blemish = header
            if size is not None:
                by_size[rotated(size, orientation) if orientation and rotates else size][name] = None
            if keeps_bands and channels:
                by_channels.setdefault(channels, []).append(name)
            if blemish:
                log.add(blemish.at(os.path.join(folder, name)))
    sizes = {size: list(group) for size, group in sorted(by_size.items(), key=lambda item: -len(item[1]))}
    decoded = probed - unchecked if full else 0
    unreached = len(chosen) - probed + len(names) - len(present) - sum(len(fault.paths) for fault in absent.values())
    return Images(folder, len(names), probed, decoded, unreached, absent, log.faults(), sizes, by_channels)


def spread_evenly(indices: Sequence[int], limit: int) -> Sequence[int]:
    """At most `limit` of them, from the first to the last."""
    if len(indices) <= limit:
        return indices
    last, gaps = len(indices) - 1, limit - 1
    places = [share // gaps for share in range(0, last * limit, last)]
    return places if indices == range(len(indices)) else [indices[place] for place in places]


def _probe(decoding: Decoding, decode: bool, try_helper: bool, path: str) -> Header | Problem:
    try:
        if try_helper and (header := plain_jpeg_header(_plain_jpeg.packed_size(path))):
            return header
        descriptor = os.open(path, READ_FLAGS)
        try:
            return _BACKENDS[decoding.backend](descriptor, ImageFile(descriptor), decoding, decode)
        finally:
            os.close(descriptor)
    except UnreadableFile as error:
        return error.at(path)
    except PATH_ERRORS as error:
        return os_problem(path, error)


def _by_opencv(descriptor: int, source: ImageFile, decoding: Decoding, decode: bool) -> Header:
    picture_format = sniff_format(source.head)
    if picture_format == "JPEG":
        header = jpeg_header(source)
    elif picture_format == "PNG":
        header = png_header(source, verify=decode)
    elif picture_format == "TIFF":
        from mmlint.datasets.images.tiff import as_opencv_reads, first_page

        header = as_opencv_reads(first_page(source), None if decoding.flag is None else decoding.keeps_bands)
    elif picture_format is None:
        raise _unknown_content(descriptor, source.head)
    elif picture_format in ("GIF", "AVIF"):
        raise UnreadableFile(Cause.RECENT_FORMAT, hint=picture_format)
    elif picture_format == "HEIC":
        raise UnreadableFile(Cause.FOREIGN_FORMAT, hint=picture_format)
    else:
        header = _other_header(descriptor, source, picture_format)
    if header.size and header.size[0] * header.size[1] > OPENCV_MAX_PIXELS:
        raise UnreadableFile(Cause.TOO_LARGE, f"OpenCV refuses more than {OPENCV_MAX_PIXELS:,} pixels")
    if decode and not header.blemish:
        _decode(descriptor, picture_format)
    return header


def _by_pillow(descriptor: int, source: ImageFile, decoding: Decoding, decode: bool) -> Header:
    picture_format = sniff_format(source.head)
    if picture_format in ("JPEG", "PNG") and not (decode or decoding.keeps_bands):
        try:
            return jpeg_header(source) if picture_format == "JPEG" else png_header(source)
        except UnreadableFile:
            decode = True  # Pillow lets some of it pass, such as a PNG without its last chunk.
    if picture_format is None:
        error = _unknown_content(descriptor, source.head)
        if error.cause is Cause.FOREIGN_FORMAT:
            return Header(None)
        raise error
    from mmlint.datasets.images.pillow import decoded, open_picture

    with open(descriptor, "rb", closefd=False) as file:
        try:
            picture = open_picture(file, picture_format)
        except UnreadableFile as error:
            raise (
                _pillow_refuses(source) if picture_format == "TIFF" and error.cause is Cause.CORRUPT else error
            ) from None
        # Its versions differ in where they apply the orientation.
        is_upright = "exif" not in picture.info and _ORIENTATION_TAG not in getattr(picture, "tag_v2", ())
        header = Header(picture.size if is_upright else None, None, len(picture.getbands()))
        if decode or (picture_format == "BMP" and _is_cut_bmp(source, picture.size)):
            if picture_format == "JPEG" and (whole := jpeg_header(source)).blemish:
                return whole
            try:
                with decoded(picture):
                    pass
            except UnreadableFile as error:
                # The codecs of TIFF differ from one build of Pillow to the next.
                is_own_limit = picture_format == "TIFF" and error.cause is Cause.CORRUPT
                raise (UnreadableFile(Cause.OPAQUE, error.detail) if is_own_limit else error) from None
    return header


def _pillow_refuses(source: ImageFile) -> UnreadableFile:
    from mmlint.datasets.images.tiff import first_page

    page = first_page(source)
    if page.bits == 8 and page.bands in (2, 5, 6):
        return UnreadableFile(Cause.OPAQUE, f"only some versions of Pillow decode {page.describe()}")
    if page.bits > 8 or page.bands > 2:
        return UnreadableFile(Cause.SAMPLE_FORMAT, page.describe())
    return UnreadableFile(Cause.OPAQUE, "this Pillow cannot open it")


def _by_tifffile(descriptor: int, source: ImageFile, decoding: Decoding, decode: bool) -> Header:
    """It gives whatever the file holds: bands last or first, or a stack of pages."""
    picture_format = sniff_format(source.head)
    if picture_format is None:
        raise _unknown_content(descriptor, source.head)
    if picture_format != "TIFF":
        raise UnreadableFile(Cause.SAMPLE_FORMAT, f"it is a {picture_format}, and tifffile reads only TIFF")
    from mmlint.datasets.images.tiff import first_page

    page = first_page(source)
    return Header(page.size, None, page.bands) if page.bands > 1 and not page.is_planar else Header(None)


_BACKENDS = {"cv2": _by_opencv, "pillow": _by_pillow, "tifffile": _by_tifffile}


def _unknown_content(descriptor: int, head: bytes) -> UnreadableFile:
    if not head:
        return UnreadableFile(Cause.EMPTY)
    if head.startswith(b"version https://git-lfs"):
        return UnreadableFile(Cause.NOT_IMAGE, "it is a Git LFS pointer")
    if head.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        return UnreadableFile(Cause.NOT_IMAGE, "it is a web page")
    from mmlint.datasets.images.pillow import other_format

    with open(descriptor, "rb", closefd=False) as file:
        name = other_format(file)
    return UnreadableFile(Cause.FOREIGN_FORMAT, hint=name) if name else UnreadableFile(Cause.NOT_IMAGE)


def _other_header(descriptor: int, source: ImageFile, picture_format: str) -> Header:
    from mmlint.datasets.images.pillow import open_picture

    if picture_format == "WEBP" and int.from_bytes(source.head[4:8], "little") + 7 > source.length:
        raise UnreadableFile(Cause.CUT, "it is shorter than its header says")
    with open(descriptor, "rb", closefd=False) as file:
        try:
            picture = open_picture(file, picture_format)
        except UnreadableFile as error:
            raise _only_pillow_fails(error) from None
        if picture_format == "BMP" and _is_cut_bmp(source, picture.size):
            raise UnreadableFile(Cause.CUT, "it is shorter than its rows need")
        # OpenCV 4.10 ignores the EXIF data of a WebP file, and later versions apply it.
        size = None if "exif" in picture.info else picture.size
        return Header(size, None, _OPENCV_CHANNELS.get((picture_format, picture.mode)))


def _is_cut_bmp(source: ImageFile, size: Size) -> bool:
    start, header_length, bits, compression = struct.unpack_from("<II10xHI", source.head.ljust(34), 10)
    row_bytes = (size[0] * bits + 31) // 32 * 4
    # The last row's padding is left out of the sum, since some writers leave it out of the file.
    return bool(header_length >= 40 and compression == 0 and source.length < start + row_bytes * size[1] - 3)


def _decode(descriptor: int, picture_format: str) -> None:
    from mmlint.datasets.images.pillow import decoded, open_picture

    with open(descriptor, "rb", closefd=False) as file:
        try:
            picture = open_picture(file, picture_format)
        except UnreadableFile as error:
            raise _only_pillow_fails(error) from None
        try:
            with decoded(picture):
                return
        except UnreadableFile as error:
            if error.cause is Cause.TOO_LARGE:
                raise UnreadableFile(Cause.OVER_LIMIT, error.detail) from None
            raise (error if picture_format in _STRICT_FORMATS else _only_pillow_fails(error)) from None


def _only_pillow_fails(error: UnreadableFile) -> UnreadableFile:
    """OpenCV accepts files that Pillow rejects: many kinds of TIFF, and bad checksums on a PNG's notes."""
    if error.cause.unchecked:
        return error
    return UnreadableFile(Cause.OPAQUE, f"Pillow cannot decode it ({error.detail}), though OpenCV may")
