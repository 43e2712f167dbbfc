"""`mmlint data` on the root of a dataset, and on splits that overlap."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.command import FIXTURES, child_of, mmlint
from tests.datasets.tiffs import tiff

STREET = FIXTURES / "data/street"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def survey(*words):
    return mmlint("data", *words, "--format", "json")


def lay_out(images, masks, splits=("train", "val"), mask_name="{}"):
    for split in splits:
        shutil.copytree(STREET / "images" / split, Path("set", images.format(split)))
        Path("set", masks.format(split)).mkdir(parents=True)
        for mask in (STREET / "masks" / split).iterdir():
            shutil.copy(mask, Path("set", masks.format(split), mask_name.format(mask.stem) + ".png"))


@pytest.mark.parametrize(
    ("images", "masks"),
    [("img/{}", "ann/{}"), ("{}/images", "{}/labels"), ("{}_imgs", "{}_masks"), ("drone/{}", "truth/{}")],
)
def test_a_segmentation_root_has_the_tables_of_its_config(images, masks):
    lay_out(images, masks)
    ran = survey("set", "--num-classes", 3)
    configured = survey(FIXTURES / "_base_/mmseg1.py", "--root", FIXTURES).report

    def tables(report):
        return {split["name"]: [row["count"] for row in split["classes"]] for split in report["splits"]}

    assert (ran.report["checked"][0]["framework"], ran.verdicts) == ("segmentation", [])
    assert tables(ran.report) == tables(configured)
    assert ran.report["checked"][0]["class_count"] is configured["checked"][0]["class_count"] is None


@pytest.mark.parametrize("mask_name", ["{}", "{}_mask", "gt-{}"])
def test_images_are_held_against_their_masks(mask_name):
    lay_out("img_dir", "ann_dir", ["train"], mask_name)
    first, second, *_ = sorted(Path("set/ann_dir").iterdir())
    first.unlink()
    Image.new("L", (5, 5)).save(second)
    findings = {finding["rule"]: finding["path"] for finding in survey("set").report["findings"]}
    assert Path(findings.pop("images-left-out")).stem == "train_00"
    assert findings == {"mask-size-mismatch": str(second)}


def test_images_of_many_bands_need_a_loader_that_reads_them():
    lay_out("img", "ann", ["train"])
    min(Path("set/img").iterdir()).write_bytes(tiff("float32", 6, size=(64, 64)))
    assert survey("set").verdicts == [("warning", "unreadable-file")]


def test_classes_called_mask_are_classes():
    shutil.copytree(FIXTURES / "data/pets/train/cat", "set/mask")
    shutil.copytree(FIXTURES / "data/pets/train/dog", "set/no_mask")
    assert survey("set").report["checked"][0]["framework"] == "folders"
    assert "no folders like" in survey("set", "--kind", "segmentation").err


@pytest.mark.parametrize(("root", "example"), [("fruit", "train.json"), ("VOC2007", ".xml")])
def test_the_folders_of_a_detection_dataset_are_no_classes(root, example):
    ran = survey(FIXTURES / "data" / root)
    assert (ran.status, f"{example}`; name a COCO file" in ran.err) == (2, True)


def test_a_copy_under_another_name_stands_in_both_splits():
    shutil.copytree(FIXTURES / "data/pets", "data/pets")
    config = child_of("mmpretrain1", Path.cwd(), "")
    assert survey(config).verdicts == []
    original = min(Path("data/pets/train/cat").iterdir())
    shutil.copy(original, "data/pets/val/cat/new.jpg")
    for path in config, "data/pets":
        (finding,) = [found for found in survey(path).report["findings"] if found["rule"] == "samples-in-both-splits"]
        assert finding["files"] == [os.path.join("data", "pets", "val", "cat", "new.jpg")]
        assert finding["related"][0]["path"] == str(original)
    assert mmlint(config, "--format", "json").verdicts == []
    assert mmlint(config, "--select", "samples-in-both-splits", "--strict").status == 1


def test_files_that_only_start_alike_and_blank_tiles_are_no_overlap():
    lay_out("img/{}", "ann/{}")
    for split, shade in ("train", 1), ("val", 2):
        first, *others = sorted(Path("set/img", split).iterdir())
        picture = Image.new("RGB", (64, 64))
        picture.save(others[0], "BMP")
        picture.save(first, "BMP")
        picture.putpixel((0, 0), (shade, 0, 0))  # the last row of a BMP
        picture.save(others[-1].with_name("alike.bmp"))
    assert "samples-in-both-splits" not in [rule for _, rule in survey("set").verdicts]


@pytest.mark.parametrize("path", [STREET, FIXTURES / "_base_/mmseg1.py"])
def test_the_page_has_the_charts_and_the_weights(path):
    page = mmlint("data", path, "--format", "html", "--class-weight", cwd=FIXTURES).out
    assert page.startswith("<!doctype html>")
    assert all(words in page for words in ("Class balance: train", "Class balance: val", "[0.4664, 2.37, 2.304]"))
    assert "--cfg-options" not in page
