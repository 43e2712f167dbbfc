"""Images and annotations as exporters and instruments write them."""

import json
import shutil

import pytest
from PIL import Image

from tests.command import FIXTURES, child_of, mmlint
from tests.datasets.tiffs import ZSTD, tiff

ERROR, WARNING = "error", "warning"


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(FIXTURES / "data", tmp_path / "data")


def verdicts(data, base, text=""):
    return mmlint(child_of(base, data.parent, text), "--format", "json", cwd=data.parent).verdicts


def loading(step, **arguments):
    lines = [f"_base_.train_dataloader.dataset.pipeline[{step}].update({arguments})"]
    return "\n".join(lines) + "\n"


def overwrite(folder, write):
    path = sorted(folder.iterdir())[0]
    with Image.open(path) as picture:
        picture.load()
    write(path, picture)


@pytest.mark.parametrize(
    ("kind", "loader", "expected"),
    [
        (dict(dtype="float32", bands=1), {}, [(ERROR, "unreadable-file")]),
        (dict(dtype="float32", bands=3), dict(color_type="unchanged"), []),
        (dict(compression=ZSTD), {}, [(WARNING, "unreadable-file")]),
        (dict(bands=4), {}, []),
        (dict(bands=4), dict(color_type="unchanged"), [(ERROR, "input-channel-mismatch")]),
        (dict(bands=4, rgb=False), {}, [(WARNING, "unreadable-file")]),
    ],
)
def test_one_odd_tiff_among_the_images(data, kind, loader, expected):
    overwrite(data / "street/images/train", lambda path, picture: path.write_bytes(tiff(**kind, size=picture.size)))
    assert verdicts(data, "mmseg1", loading(0, **loader)) == expected


def test_tifffile_gives_every_band_whatever_the_colour_type(data):
    for path in (data / "street/images/train").iterdir():
        with Image.open(path) as picture:
            size = picture.size
        path.write_bytes(tiff("uint16", 6, size=size))
    loader = loading(0, imdecode_backend="tifffile")
    assert verdicts(data, "mmseg1", loader) == [(ERROR, "input-channel-mismatch")]
    model = "model = dict(backbone=dict(in_channels=6), data_preprocessor=dict(mean=[0] * 6, std=[1] * 6))"
    assert verdicts(data, "mmseg1", loader + model) == []


@pytest.mark.parametrize(("swaps", "expected"), [(True, []), (False, [(ERROR, "input-channel-mismatch")])])
def test_a_detector_that_swaps_the_colours_drops_a_fourth_channel(data, swaps, expected):
    overwrite(data / "fruit/train", lambda path, picture: picture.convert("RGBA").save(path, "PNG"))
    text = loading(0, color_type="unchanged") + f"model = dict(data_preprocessor=dict(bgr_to_rgb={swaps}))"
    assert verdicts(data, "mmdet3", text) == expected


@pytest.mark.parametrize(
    ("base", "folder", "model", "severity"),
    [
        ("mmdet3", "fruit/train", "dict(bgr_to_rgb=True, mean=[0], std=[1])", ERROR),
        ("mmdet3", "fruit/train", "dict(bgr_to_rgb=False)", ERROR),
        ("mmseg1", "street/images/train", "dict()", WARNING),
    ],
)
def test_a_grey_file_among_colour_ones(data, base, folder, model, severity):
    overwrite(data / folder, lambda path, picture: picture.convert("L").save(path, "PNG"))
    text = loading(0, color_type="unchanged") + f"model = dict(data_preprocessor={model})"
    assert verdicts(data, base, text) == [(severity, "input-channel-mismatch")]


def test_opencv_turns_a_palette_mask_into_colours(data):
    for path in (data / "street/masks/train").iterdir():
        with Image.open(path) as picture:
            picture.convert("P").save(path)
    assert verdicts(data, "mmseg1") == []
    assert verdicts(data, "mmseg1", loading(1, imdecode_backend="cv2")) == [(ERROR, "multi-channel-mask")]


@pytest.mark.parametrize(
    ("split", "value", "expected"),
    [
        ("train", None, []),
        ("val", None, [(ERROR, "invalid-coco-file")]),
        ("val", "no", [(ERROR, "invalid-coco-file"), (WARNING, "dropped-annotations")]),
        ("val", False, []),
        ("train", "0", [(WARNING, "dropped-annotations")]),
    ],
)
def test_iscrowd(data, split, value, expected):
    path = data / f"fruit/annotations/{split}.json"
    content = json.loads(path.read_text())
    content["annotations"][0]["iscrowd"] = value
    path.write_text(json.dumps(content))
    assert verdicts(data, "mmdet3") == expected
