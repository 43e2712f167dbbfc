"""Small pictures of masks, in which even one bad pixel can be seen."""

from __future__ import annotations

import colorsys
import io
import math
import warnings
from typing import Mapping, Sequence

from PIL import Image, ImageDraw

from mmlint.datasets.masks.pixels import label_bytes, opened
from mmlint.datasets.scanning.files import UnreadableFile
from mmlint.records import NamedTuple

BAD_COLOUR = (255, 45, 85)
_RING_COLOUR = (255, 224, 70)
_SIDE = 320
_CLOSE_UP_SIDE = 11
_RING_RADIUS = 15
_MOST_RINGED_PIXELS = 100
_MOST_THICKENED_PIXELS = 1000


class Thumbnail(NamedTuple):
    png: bytes
    size: tuple[int, int]
    mode: str
    bad: Mapping[int, int]
    """Pixels by value."""
    first: tuple[int, int] | None = None
    close_up: bytes | None = None


def draw_mask(path: str, values: Sequence[int]) -> Thumbnail | None:
    """None if the file cannot be read any more."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with opened(path) as picture:
                if len(picture.getbands()) > 1:
                    return Thumbnail(_png(_scaled(picture).convert("RGB")), picture.size, picture.mode, {})
                return _draw_labels(label_bytes(picture), picture.size, picture.mode, values)
    except (UnreadableFile, OSError, ValueError):
        return None


def _draw_labels(pixels: bytes, size: tuple[int, int], mode: str, values: Sequence[int]) -> Thumbnail:
    labels = Image.frombytes("L", size, pixels)
    bad = {value: count for value, count in enumerate(labels.histogram()) if count and value in values}
    picture = _coloured(_scaled(labels), bad)
    if not bad:
        return Thumbnail(_png(picture), size, mode, bad)
    marks = _shrunk_without_loss(labels.point([255 * (value in bad) for value in range(256)]), picture.size)
    _mark(picture, marks)
    y, x = divmod(min(map(pixels.find, bad)), labels.width)
    return Thumbnail(_png(picture), size, mode, bad, (x, y), _png(_coloured(_around(labels, x, y), bad)))


def _scaled(picture: Image.Image) -> Image.Image:
    width, height = (max(1, side * _SIDE // max(picture.size)) for side in picture.size)
    return picture.resize((width, height), 0)  # nearest neighbour, whose name differs between Pillow's versions


def _shrunk_without_loss(marks: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A pixel is set if any that it stands for is. Halving keeps an average of one in many from rounding to 0."""
    while marks.width > size[0] or marks.height > size[1]:
        halves = (2 if marks.width > size[0] else 1, 2 if marks.height > size[1] else 1)
        marks = marks.reduce(halves).point([0] + [255] * 255)
    return marks.resize(size, 0)


def _colour(label: int) -> tuple[int, ...]:
    """Muted greens, blues and violets, which leave red to the faults."""
    if label in (0, 255):
        return (150, 155, 165) if label else (30, 36, 48)
    hue, lightness = 0.3 + (label * 0.618 % 1) * 0.45, 0.34 + 0.1 * (label % 3)
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, 0.3))


def _coloured(labels: Image.Image, bad: Mapping[int, int]) -> Image.Image:
    indexed = Image.frombytes("P", labels.size, labels.tobytes())
    indexed.putpalette([part for label in range(256) for part in (BAD_COLOUR if label in bad else _colour(label))])
    return indexed.convert("RGB")


def _mark(picture: Image.Image, marks: Image.Image) -> None:
    picture.paste(BAD_COLOUR, mask=marks)
    if marks.histogram()[255] > _MOST_THICKENED_PIXELS:
        return  # large enough to be seen
    spots = [divmod(offset, marks.width) for offset, mark in enumerate(marks.tobytes()) if mark]
    centres: list[tuple[int, int]] = []
    for spot in spots if len(spots) <= _MOST_RINGED_PIXELS else ():
        if all(math.dist(spot, centre) > _RING_RADIUS for centre in centres):
            centres.append(spot)
    pen = ImageDraw.Draw(picture)
    for y, x in centres:
        box = (x - _RING_RADIUS, y - _RING_RADIUS, x + _RING_RADIUS, y + _RING_RADIUS)
        pen.ellipse(box, outline=_RING_COLOUR, width=3)
    for y, x in spots:
        pen.rectangle((x - 1, y - 1, x + 1, y + 1), fill=BAD_COLOUR)


def _around(labels: Image.Image, x: int, y: int) -> Image.Image:
    width, height = (min(_CLOSE_UP_SIDE, side) for side in labels.size)
    left = min(max(0, x - width // 2), labels.width - width)
    top = min(max(0, y - height // 2), labels.height - height)
    return labels.crop((left, top, left + width, top + height))


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.info.clear()  # a colour profile can be larger than the picture
    picture.save(file, "PNG")
    return file.getvalue()
