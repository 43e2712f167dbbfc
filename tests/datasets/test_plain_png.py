"""The compiled path against Pillow, on PNG files that are written here so that any part can be odd or damaged."""

import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from PIL import Image

from mmlint.datasets.masks import pixels, plain_png
from mmlint.datasets.scanning.files import attempt
from tests.datasets.sanitizers import OFTEN, needs_gcc, run_sanitized, write_examples

READ_ALL = """
import sys, _scanlines
from mmlint.datasets.masks import pixels, plain_png
from mmlint.datasets.scanning.files import attempt
plain_png._scanlines = _scanlines
for path in sys.argv[1:]:
    print(repr(attempt(pixels.read_mask, path)))
"""

pytestmark = [
    pytest.mark.skipif(not plain_png.AVAILABLE, reason="the helper is not compiled"),
    pytest.mark.filterwarnings("ignore:Invalid APNG"),
]


def filtered(rows, filters):
    """Scanlines as the PNG specification defines them."""
    padded = np.pad(rows.astype(int), ((1, 0), (1, 0)))
    left, above, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    neighbours = np.stack([left, above, corner])
    paeth = np.choose(abs(left + above - corner - neighbours).argmin(0), neighbours)
    predicted = np.choose(filters[:, None], [0, left, above, (left + above) // 2, paeth])
    return np.column_stack([filters, rows - predicted]).astype(np.uint8).tobytes()


def png(chunks):
    parts = (
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)) for kind, body in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


@st.composite
def masks(draw):
    """The chunks before the pixels, and the scanlines: rectangles, from a few large ones to noise."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    depth, colours = random.choice([1, 2, 4, 8, 8]), random.choice([0, 3])
    width, height = random.integers(1, [1000 // depth, 24])
    rows = np.full((height, (width * depth + 7) // 8), random.choice([0, 1, 255]))
    for _ in range(random.choice([0, 3, 20, 200])):
        (top, bottom), (start, end) = (np.sort(random.integers(side + 1, size=2)) for side in rows.shape)
        rows[top:bottom, start:end] = random.integers(random.choice([3, 256]))
    head = [(b"IHDR", struct.pack(">IIBB3x", width, height, depth, colours))]
    head += [(b"PLTE", bytes(3 << depth))] if colours else []
    return head, filtered(rows, random.integers(5, size=height))


def chunks_of(draw, head, stream):
    cut = draw(st.integers(0, len(stream)))
    return [*head, (b"IDAT", stream[:cut]), (b"IDAT", stream[cut:]), (b"IEND", b"")]


@st.composite
def sound_files(draw):
    head, lines = draw(masks())
    chunks = chunks_of(draw, head, zlib.compress(lines))
    chunks.insert(draw(st.sampled_from([1, -1])), (b"tEXt", b"Software\0a painter"))
    return png(chunks)


def spoil(draw, content):
    start = draw(st.integers(0, len(content)))
    end = start + draw(st.sampled_from([0, 1, 1, 4, len(content)]))
    return content[:start] + draw(st.binary(max_size=4) | st.binary(min_size=1, max_size=1)) + content[end:]


@st.composite
def damaged_files(draw):
    """Damage at one layer, with the checksums of the layers around it made right."""
    head, lines = draw(masks())
    layer = draw(st.sampled_from(["header", "lines", "filter", "stream", "chunks", "chunks", "file"]))
    if layer == "header":
        place, header = draw(st.sampled_from([2, 3, 6, 7, 8, 9, 10, 11, 12])), bytearray(head[0][1])
        header[place] = draw(st.integers(0, 16))
        head[0] = (b"IHDR", bytes(header))
    if layer == "lines":
        lines = spoil(draw, lines)
    if layer == "filter":
        lines = bytes([draw(st.integers(0, 255))]) + lines[1:]
    stream = zlib.compress(lines, draw(st.sampled_from([0, 1, 9])))
    chunks = chunks_of(draw, head, spoil(draw, stream) if layer == "stream" else stream)
    if layer == "chunks":
        kinds = b"IHDR PLTE tRNS IDAT IEND tEXt zTXt iTXt tIME iCCP gAMA pHYs eXIf acTL fcTL fdAT abCd".split()
        bodies = [
            b"",
            b"\0",
            b"interlace\0yes",
            b"transparency\0x",
            bytes(26),
            bytes(769),
            b"\xff" * 300 + b"\0",
            head[0][1],
        ]
        place = draw(st.integers(0, len(chunks)))
        chunks[place : place + draw(st.integers(0, 1))] = draw(
            st.lists(st.tuples(st.sampled_from(kinds), st.sampled_from(bodies)), max_size=2)
        )
    return spoil(draw, png(chunks)) if layer == "file" else png(chunks)


def read_by_pillow(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_png, "AVAILABLE", False)
        return attempt(pixels.read_mask, path)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("png") / "mask.png"


@seed(1)
@OFTEN
@given(content=sound_files())
def test_a_sound_file_is_counted_by_the_helper_as_mmseg_loads_it(path, content):
    path.write_bytes(content)
    with Image.open(path) as picture:
        values, counts = np.unique(np.array(picture).astype(np.uint8), return_counts=True)
    with path.open("rb") as file:
        assert list(plain_png.count_labels(Image.open(file), file).items()) == list(zip(values, counts))


@seed(1)
@OFTEN
@given(content=damaged_files())
def test_a_damaged_file_reads_the_same_with_and_without_the_helper(path, content):
    path.write_bytes(content)
    assert attempt(pixels.read_mask, str(path)) == read_by_pillow(str(path))


@pytest.mark.parametrize(
    ("size", "width", "depth"), [(0, 1, 8), (4, 0, 8), (4, -1, 8), (4, 1, 3), (4, 1, 0), (4, 2, 8), (4, sys.maxsize, 8)]
)
def test_the_helper_refuses_sizes_that_do_not_fit(size, width, depth):
    with pytest.raises(ValueError, match=r"PNG|whole"):
        plain_png._scanlines.histogram(bytearray(size), width, depth)


@needs_gcc
def test_the_helper_is_clean_under_the_sanitizers(tmp_path):
    paths = write_examples(sound_files() | damaged_files(), tmp_path)
    lines = run_sanitized(Path(plain_png.__file__).with_name("_scanlines.c"), READ_ALL, paths, tmp_path)
    assert lines == [repr(read_by_pillow(path)) for path in paths]
