from __future__ import annotations

import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanner import Scanner


def palette_picture(labels):
    picture = Image.fromarray(labels.astype("uint8"))
    picture.putpalette(list(range(255, -1, -1)) * 3)
    return picture


KINDS = {
    "L": ("PNG", lambda labels: Image.fromarray(labels.astype("uint8"))),
    "P": ("PNG", palette_picture),
    "1": ("PNG", lambda labels: Image.fromarray(labels % 2 == 1)),
    "16-bit": ("PNG", lambda labels: Image.fromarray(labels.astype("uint16"))),
    "32-bit": ("TIFF", lambda labels: Image.fromarray(labels.astype("int32") - 1)),
    "float": ("TIFF", lambda labels: Image.fromarray(labels.astype("float32") + 0.7)),
    "BMP": ("BMP", palette_picture),
    "GIF": ("GIF", palette_picture),
    "JPEG": ("JPEG", lambda labels: Image.fromarray(labels.astype("uint8"))),
}


@pytest.mark.parametrize("kind", KINDS)
@seed(5)
@settings(deadline=None, database=None, max_examples=12)
@given(width=st.integers(1, 700), height=st.integers(1, 700), top=st.sampled_from([2, 5, 600]))
def test_labels_and_positions_are_those_that_mmseg_loads(tmp_path_factory, encode, kind, width, height, top):
    picture_format, make = KINDS[kind]
    path = tmp_path_factory.getbasetemp() / "mask"
    path.write_bytes(encode(picture_format, make(np.random.default_rng(0).integers(top, size=(height, width)))))
    with Image.open(path) as picture:
        loaded = np.array(picture).astype(np.uint8)
    values, firsts, counts = (part.tolist() for part in np.unique(loaded, return_index=True, return_counts=True))

    scanner = Scanner(Cache())
    (mask,) = scanner.masks("", [str(path)]).files
    assert (mask.size, mask.format, mask.channels) == ((width, height), picture_format, 1)
    assert list(mask.values.items()) == list(zip(values, counts))
    positions = {value: (first % width, first // width) for value, first in zip(values, firsts)}
    assert scanner.first_positions(str(path), range(-1, 300)) == positions


def test_a_late_first_position(scanner, write, encode):
    picture = Image.new("L", (1000, 900))
    picture.putpixel((998, 801), 19)
    assert scanner.first_positions(write("a.png", encode("PNG", picture)), [19, 7]) == {19: (998, 801)}


@pytest.mark.parametrize(("stored", "raw"), [([0, 3], None), ([0, 256, 300], {0: 1, 256: 1, 300: 1})])
def test_raw_values_are_kept_if_they_wrap(scanner, write, encode, stored, raw):
    path = write("a.png", encode("PNG", Image.fromarray(np.array([stored], "uint16"))))
    assert scanner.masks("", [path]).files[0].raw_values == raw


@pytest.mark.parametrize(
    ("mode", "colour", "grey"), [("RGB", (1, 1, 1), True), ("RGB", (1, 1, 2), False), ("RGBA", (1, 1, 1, 255), True)]
)
def test_several_channels(scanner, write, encode, mode, colour, grey):
    (mask,) = scanner.masks("", [write("a.png", encode("PNG", Image.new(mode, (4, 4), colour)))]).files
    assert (mask.channels, mask.values, mask.grey) == (len(mode), {}, grey)


def test_broken_masks_are_reported_and_the_rest_is_read(scanner, write, encode):
    good = encode("PNG", Image.new("L", (4, 4), 2))
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + good[24:29]
    huge = good[:12] + header + struct.pack(">I", zlib.crc32(header)) + good[33:]
    contents = [b"", encode("PNG")[:-200], b"text", huge, encode("EPS"), good, good[:-12]]
    found = scanner.masks("", [write(f"{index}.png", content) for index, content in enumerate(contents)])
    assert list(found.faults) == [Cause.EMPTY, Cause.CUT, Cause.NOT_IMAGE, Cause.TOO_LARGE, Cause.OPAQUE]
    assert found.pixels() == {2: 32}


def test_exif_rotates_images_but_not_masks(scanner, write, encode, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    write("a.jpg", encode("JPEG", exif=exif))
    write("b.jpg", encode("JPEG"))
    for name in "ab":
        write(f"{name}.png", encode("PNG", Image.new("L", (64, 40)), exif=exif))
    mismatches = scanner.size_mismatches(scanner.segmentation_pairs(str(tmp_path), str(tmp_path)))
    assert mismatches == ((str(tmp_path / "a.jpg"), (40, 64), str(tmp_path / "a.png"), (64, 40)),)
