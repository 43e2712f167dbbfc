"""The compiled probe of JPEG headers against Pillow, and against the probe in Python on damaged files."""

import io
import itertools
import os
from pathlib import Path

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.images import reader
from mmlint.datasets.images.facts import Decoding
from mmlint.datasets.images.headers import plain_jpeg_header
from mmlint.datasets.scanner import Scanner
from tests.datasets.sanitizers import OFTEN, needs_gcc, run_sanitized, write_examples

READ_ALL = """
import sys, _plain_jpeg
for path in sys.argv[1:]:
    print(_plain_jpeg.packed_size(path))
"""
TURNED = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0"

pytestmark = pytest.mark.skipif(not reader.COMPILED, reason="the helper is not compiled")


@st.composite
def sound_files(draw):
    """A profile moves the frame to any place around the end of the helper's first read, or far beyond."""
    size, mode = draw(st.tuples(st.integers(1, 300), st.integers(1, 300))), draw(st.sampled_from(["L", "RGB", "CMYK"]))
    profile = b"\xff" * draw(st.just(0) | st.integers(300, 1100) | st.integers(0, 70_000))
    output = io.BytesIO()
    Image.new(mode, size).save(output, "JPEG", progressive=draw(st.booleans()), icc_profile=profile)
    return output.getvalue()


@st.composite
def damaged_files(draw):
    """Bytes are changed, added or lost at a marker, or the file is cut there."""
    content = draw(sound_files())
    markers = [at for at in range(len(content) - 1) if content[at] == 0xFF and content[at + 1] not in (0, 0xFF)]
    start = draw(st.sampled_from(markers)) + draw(st.sampled_from([0, 0, 0, 1, 1, 1, *range(2, 12)]))
    segments = st.builds(
        lambda marker, body: bytes([0xFF, marker, 0, len(body) + 2]) + body,
        st.integers(0xBF, 0xFF) | st.sampled_from([0, 1, 0xC0, 0xC3, 0xD9, 0xDA, 0xE1]),
        st.binary(max_size=8) | st.sampled_from([TURNED, b"\x08\xff\xff\xff\xff\x03", b"\x08\0\0\0\1\3"]),
    )
    added = draw(segments | st.binary(max_size=2) | st.sampled_from([b"\0", b"\0\0", b"\xff"]))
    return content[:start] + added + content[start + draw(st.sampled_from([0, 0, 1, len(added), len(content)])) :]


def probe(path, backend="cv2", compiled=True):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "COMPILED", compiled)
        return Scanner(Cache()).images("", [str(path)], Decoding(backend))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("jpeg") / "image.jpg"


@seed(1)
@OFTEN
@given(content=sound_files())
def test_a_sound_file_is_measured_by_the_helper_as_pillow_opens_it(path, content):
    path.write_bytes(content)
    assert plain_jpeg_header(reader._plain_jpeg.packed_size(str(path))).size == Image.open(io.BytesIO(content)).size


@seed(1)
@OFTEN
@given(content=damaged_files(), backend=st.sampled_from(["cv2", "pillow"]))
def test_a_damaged_file_reads_the_same_with_and_without_the_helper(path, content, backend):
    path.write_bytes(content)
    assert probe(path, backend) == probe(path, backend, compiled=False)


def test_every_marker_reads_the_same_with_and_without_the_helper(path, encode):
    start, scan, rest = encode("JPEG").partition(b"\xff\xda")
    for marker in range(256):
        path.write_bytes(start + bytes([0xFF, marker, 0, len(TURNED) + 2]) + TURNED + scan + rest)
        assert probe(path) == probe(path, compiled=False), hex(marker)


def test_a_whole_jpeg_needs_no_second_look(write, encode, monkeypatch):
    monkeypatch.setattr(reader, "ImageFile", None)
    assert list(probe(write("a.JPEG", encode("JPEG"))).sizes) == [(64, 40)]


def test_other_files_among_plain_ones_keep_their_places(tmp_path, write, encode, monkeypatch):
    contents = [encode("PNG"), encode("JPEG"), b"", encode("JPEG"), encode("PNG"), b"text"]
    names = [Path(write(f"{number}.jpg", content)).name for number, content in enumerate(contents)]
    names[3] = str(tmp_path / names[3])
    quick = Scanner(Cache()).images(str(tmp_path), names)
    assert quick.sizes == {(64, 40): [names[0], names[1], names[3], names[4]]}
    monkeypatch.setattr(reader, "COMPILED", False)
    assert quick == Scanner(Cache()).images(str(tmp_path), names)


def test_a_broken_file_that_was_reached_is_told_when_time_runs_out(tmp_path, write, encode, monkeypatch):
    names = [Path(write(f"{number:02}.jpg", encode("JPEG") if number != 1 else b"")).name for number in range(40)]
    looks = itertools.count()
    monkeypatch.setattr("mmlint.datasets.scanning.workers.Workers.out_of_time", lambda self: next(looks) > 3)
    images = Scanner(Cache()).images(str(tmp_path), names)
    assert images.unreached
    assert list(images.faults) == [Cause.EMPTY]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs FIFOs")
def test_a_file_that_changed_since_its_listing_is_left_to_python(tmp_path, write, encode):
    scanner = Scanner(Cache())
    fifo, folder = (Path(write(f"root/cat/{name}.jpg", encode("JPEG"))) for name in "ab")
    listed = scanner.class_folders(str(tmp_path / "root"))
    for replaced, make in ((fifo, os.mkfifo), (folder, os.mkdir)):
        replaced.unlink()
        make(replaced)
    assert list(scanner.images(listed.root, listed.images).faults) == [Cause.EMPTY, Cause.IS_FOLDER]


@needs_gcc
def test_the_helper_is_clean_under_the_sanitizers(tmp_path):
    paths = write_examples(sound_files() | damaged_files(), tmp_path)
    lines = run_sanitized(Path(reader.__file__).with_name("_plain_jpeg.c"), READ_ALL, paths, tmp_path)
    assert lines == [str(reader._plain_jpeg.packed_size(path)) for path in paths]
