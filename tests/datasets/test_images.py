from __future__ import annotations

import os
import struct

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.images import reader as images
from mmlint.datasets.scanner import Scanner

SIZE = (64, 40)


@pytest.fixture
def probe(write, tmp_path):
    def probe_content(content, full=False):
        write("a.jpg", content)
        found = Scanner(Cache(), full).images(str(tmp_path), ["a.jpg"])
        return found.size_by_name().get("a.jpg"), list(found.faults)

    return probe_content


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("picture_format", ["JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "JPEG2000"])
def test_content_counts_and_the_suffix_does_not(probe, encode, picture_format, full):
    assert probe(encode(picture_format), full) == (SIZE, [])


@pytest.mark.parametrize(
    ("picture_format", "cause"),
    [("GIF", Cause.RECENT_FORMAT), ("TGA", Cause.FOREIGN_FORMAT), ("EPS", Cause.FOREIGN_FORMAT)],
)
def test_formats_that_opencv_lacks(probe, encode, picture_format, cause):
    assert probe(encode(picture_format), full=True) == (None, [cause])


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", Cause.EMPTY), (b"<html>404</html>", Cause.NOT_IMAGE), (b"hello", Cause.NOT_IMAGE)]
)
def test_files_that_are_no_image(probe, content, cause):
    assert probe(content) == (None, [cause])


@pytest.mark.parametrize("picture_format", ["PNG", "WEBP", "BMP"])
@pytest.mark.parametrize("lost", [12, 200])
def test_a_cut_file_is_found_without_decoding(probe, encode, picture_format, lost):
    assert probe(encode(picture_format)[:-lost]) == (None, [Cause.CUT])


def test_a_cut_jpeg_is_mild_unless_it_is_progressive_or_lacks_its_header(probe, encode):
    assert probe(encode("JPEG")[:-200]) == probe(encode("JPEG")[:-200], full=True) == (SIZE, [Cause.CUT_JPEG])
    assert probe(encode("JPEG", progressive=True)[:-200]) == (None, [Cause.CUT])
    assert probe(encode("JPEG")[:300]) == (None, [Cause.CUT])


@pytest.mark.parametrize("picture_format", ["JPEG", "PNG"])
def test_data_after_the_end_is_fine(probe, encode, picture_format):
    assert probe(encode(picture_format) + b"camera notes" * 500) == (SIZE, [])


def test_only_a_full_scan_finds_damage_in_the_middle(probe, encode):
    content = bytearray(encode("PNG"))
    content[-13] ^= 1
    assert probe(bytes(content)) == (SIZE, [])
    assert probe(bytes(content), full=True) == (None, [Cause.CORRUPT])


@pytest.mark.parametrize("picture_format", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize(("orientation", "size"), [(3, SIZE), (6, SIZE[::-1])])
def test_exif_rotation_applies(probe, encode, picture_format, orientation, size):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert probe(encode(picture_format, exif=exif, tiffinfo=dict(exif))) == (size, [])


def test_more_pixels_than_opencv_takes(probe, encode):
    content = encode("PNG")
    assert probe(content[:16] + struct.pack(">II", 40_000, 40_000) + content[24:]) == (None, [Cause.TOO_LARGE])


def test_the_sample_runs_from_first_to_last(write, tmp_path, encode, monkeypatch):
    monkeypatch.setattr(images, "MAX_PROBED", 3)
    names = [os.path.basename(write(f"{number}.png", encode("PNG"))) for number in range(9)]
    found = Scanner(Cache()).images(str(tmp_path), names)
    assert (found.total, found.probed, found.decoded) == (9, 3, 0)
    assert found.sizes == {SIZE: ["0.png", "4.png", "8.png"]}
    assert Scanner(Cache(), full=True).images(str(tmp_path), names).decoded == 9


def test_a_file_that_is_listed_twice_counts_once_for_its_size_and_keeps_its_places(scanner, write, tmp_path, encode):
    for name, content in {"whole.png": encode("PNG"), "a.png": b"", "b.png": b""}.items():
        write(name, content)
    found = scanner.images(str(tmp_path), ["whole.png", "a.png", "b.png", "whole.png", "a.png"])
    assert found.sizes == {SIZE: ["whole.png"]}
    assert list(map(os.path.basename, found.faults[Cause.EMPTY].paths)) == ["a.png", "b.png", "a.png"]


def test_a_file_that_vanishes_after_the_listing_is_not_clean(scanner, write, tmp_path):
    path = write("cat/a.jpg")
    listed = scanner.class_folders(str(tmp_path))
    os.remove(path)
    assert list(scanner.images(listed.root, listed.images).faults) == [Cause.MISSING]


@seed(3)
@settings(deadline=None, database=None)
@given(
    size=st.tuples(st.integers(1, 300), st.integers(1, 300)),
    mode=st.sampled_from(["L", "RGB", "CMYK"]),
    progressive=st.booleans(),
    profile=st.integers(0, 70_000),
)
def test_jpeg_sizes_are_right(tmp_path_factory, encode, size, mode, progressive, profile):
    path = tmp_path_factory.getbasetemp() / "sized.jpg"
    path.write_bytes(encode("JPEG", Image.new(mode, size), progressive=progressive, icc_profile=b"\xff" * profile))
    found = Scanner(Cache()).images("", [str(path)])
    assert (found.size_by_name(), found.faults) == ({str(path): size}, {})


@seed(4)
@settings(deadline=None, database=None, max_examples=150)
@given(
    picture_format=st.sampled_from(["JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF"]),
    changes=st.dictionaries(st.integers(0, 160), st.integers(0, 255), max_size=4),
    length=st.none() | st.integers(0, 3000),
    full=st.booleans(),
)
def test_damage_gives_a_fact_and_never_an_exception(tmp_path_factory, encode, picture_format, changes, length, full):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = bytearray(encode(picture_format, exif=exif.tobytes()))
    for offset, value in changes.items():
        content[offset] = value
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content[:length])
    scanner = Scanner(Cache(), full)
    assert scanner.images("", [str(path)]).probed == 1
    masks = scanner.masks("", [str(path)])
    assert len(masks.files) + len(masks.faults) == 1
