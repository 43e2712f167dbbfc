"""What each of mmcv's decoders makes of unusual images."""

import itertools
import json
import os
import subprocess

import pytest
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.images.facts import Decoding
from mmlint.datasets.scanner import Scanner
from tests.datasets.tiffs import ZSTD, tiff

COLOUR, UNCHANGED = Decoding(), Decoding("cv2", "unchanged")
PILLOW, TIFFFILE = Decoding("pillow"), Decoding("tifffile")


@pytest.mark.parametrize(
    ("content", "decoding", "causes", "channels"),
    [
        (tiff("float32", 1), COLOUR, [Cause.SAMPLE_FORMAT], []),
        (tiff("float32", 1), UNCHANGED, [], [1]),
        (tiff("float32", 1), Decoding("cv2", None), [], []),
        (tiff("float32", 1), PILLOW, [], []),
        (tiff("float32", 3), PILLOW, [Cause.SAMPLE_FORMAT], []),
        (tiff("int32", 1, order=">"), COLOUR, [Cause.SAMPLE_FORMAT], []),
        (tiff("uint32", 1), UNCHANGED, [Cause.OPAQUE], []),
        (tiff("uint16", 4), COLOUR, [], []),
        (tiff("uint16", 4), UNCHANGED, [], [4]),
        (tiff("uint16", 4, rgb=False), UNCHANGED, [Cause.BANDS_LOST], [1]),
        (tiff("uint16", 13), UNCHANGED, [Cause.SAMPLE_FORMAT], []),
        (tiff("uint16", 13), TIFFFILE, [], [13]),
        (tiff(compression=ZSTD), COLOUR, [Cause.OPTIONAL_CODEC], []),
        (tiff()[:-100], COLOUR, [Cause.CUT], []),
    ],
    ids=range(14),
)
def test_tiffs(scanner, write, content, decoding, causes, channels):
    found = scanner.images("", [write("a.tif", content)], decoding)
    assert (list(found.faults), list(found.by_channels)) == (causes, channels)


def test_pillow_takes_what_opencv_refuses(scanner, write, encode):
    paths = [write("a.tga", encode("TGA")), write("a.gif", encode("GIF")), write("a.png", encode("PNG")[:-12])]
    assert len(scanner.images("", paths).faults) == 3
    assert scanner.images("", paths, PILLOW).faults == {}


def test_unchanged_ignores_the_orientation(scanner, write, encode):
    exif = Image.Exif()
    exif[0x0112] = 6
    path = write("a.jpg", encode("JPEG", exif=exif))
    assert [scanner.images("", [path], decoding).size_by_name()[path] for decoding in (COLOUR, UNCHANGED)] == [
        (40, 64),
        (64, 40),
    ]


READER = """
import json, pathlib, sys, cv2, numpy as np
def channels(path, flag):
    try:
        return np.atleast_3d(cv2.imdecode(np.fromfile(path, np.uint8), flag) + 0).shape[2]
    except (cv2.error, TypeError):
        return None
print(json.dumps({p.name: [channels(p, 1), channels(p, -1)] for p in pathlib.Path(sys.argv[1]).iterdir()}))
"""


@pytest.mark.parametrize("generation", [1, 2])
def test_opencv_agrees(mmlab, write, encode, tmp_path, generation):
    kinds = "uint8 uint16 int16 int32 uint32 float16 float32 float64".split()
    for dtype, bands, rgb, compression in itertools.product(kinds, (1, 2, 3, 4, 5), (False, True), (1, 8)):
        content = tiff(dtype, bands, rgb and bands > 2, compression)
        write(f"{dtype}-{bands}-{rgb}-{compression}.tif", content)
        write(f"{dtype}-{bands}-{rgb}-{compression}-cut.tif", content[:-20])
    for mode in "1", "L", "LA", "P", "RGB", "RGBA":
        write(f"{mode}.png", encode("PNG", Image.new(mode, (8, 8))))
        write(f"{mode}.jpg", encode("JPEG", Image.new({"L": "L", "RGBA": "CMYK"}.get(mode, "RGB"), (8, 8))))
    write("keyed.png", encode("PNG", transparency=(0, 0, 0)))
    ran = subprocess.run([mmlab.python(generation), "-c", READER, tmp_path], capture_output=True, check=True)
    real = json.loads(ran.stdout)
    for column, decoding in enumerate((COLOUR, UNCHANGED)):
        found = Scanner(Cache()).images(str(tmp_path), sorted(real), decoding)
        causes = {os.path.basename(path): cause for cause, fault in found.faults.items() for path in fault.paths}
        judged = {name for name in real if causes.get(name) is not Cause.OPAQUE}
        refused = {name for name in judged if causes.get(name) in (Cause.SAMPLE_FORMAT, Cause.CUT)}
        assert refused == {name for name in judged if real[name][column] is None}
        assert len(judged) > 0.85 * len(real)
        for channels, names in found.by_channels.items():
            assert {real[name][column] for name in names} == {channels}
