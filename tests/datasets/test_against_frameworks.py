"""The scanners against OpenCV, torch, torchvision, mmpretrain and mmdet, on the same generated files."""

from __future__ import annotations

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from mmlint.cache import Cache
from mmlint.datasets.facts import Cause
from mmlint.datasets.scanner import Scanner


def write_images(folder, encode, chance):
    folder.mkdir()
    exif = Image.Exif()
    exif[0x0112] = 6
    originals = [(name, encode(name)) for name in ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF", "TGA")]
    originals += [(name, encode(name, exif=exif.tobytes())) for name in ("JPEG", "PNG", "TIFF", "WEBP")]
    originals.append(("JPEG", encode("JPEG", progressive=True)))
    for number, (name, content) in enumerate(originals):
        (folder / f"whole-{number}.{name}").write_bytes(content)
        for length in {*chance.sample(range(len(content)), 30), *range(len(content) - 13, len(content))}:
            (folder / f"cut-{number}-{length}.{name}").write_bytes(content[:length])
        for offset in chance.sample(range(len(content)), 30) + chance.sample(range(200), 50):
            changed = content[:offset] + bytes([chance.randrange(256)]) + content[offset + 1 :]
            (folder / f"changed-{number}-{offset}.{name}").write_bytes(changed)


def write_classes(folder, chance):
    for name in "a", "B", ".c", "10", "2":
        for inner in "", "x", "x-y", "x/y", ".z":
            (folder / name / inner).mkdir(parents=True, exist_ok=True)
            for file in ["z.jpg", *chance.sample(["1.JPG", "._1.jpg", "2.webp", "3.tiff", "x.png", "4.txt"], 3)]:
                (folder / name / inner / file).touch()


def write_coco(path, chance):
    def numbers():
        return chance.choices([-50, -1, 0, 0.5, 1, 20.5, 31, 64], k=4)

    images = [
        dict(id=chance.randrange(400), file_name=str(n), width=chance.choice([31, 64]), height=40) for n in range(300)
    ]
    annotations = [
        dict(
            id=number,
            image_id=chance.choice([int, int, float, str])(chance.randrange(400)),
            category_id=chance.randrange(5),
            bbox=numbers(),
            area=chance.choice([0, 9, 9, 9]),
            iscrowd=chance.choice([0, 0, 0, 1]),
            ignore=chance.choice([0, 0, 0, 1]),
        )
        for number in range(3000)
    ]
    categories = [dict(id=3, name="c"), dict(id=0, name="a"), dict(id=1, name="b")]
    path.write_text(json.dumps(dict(images=images, annotations=annotations, categories=categories)))


@pytest.fixture(scope="module")
def folder(mmlab, tmp_path_factory, encode):
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    write_images(folder / "images", encode, chance)
    write_classes(folder / "classes", chance)
    write_coco(folder / "coco.json", chance)
    subprocess.run(
        [mmlab.python(2), Path(__file__).with_name("framework_reader.py"), folder], check=True, env=mmlab.env()
    )
    return folder


@pytest.fixture(scope="module")
def real(folder):
    return json.loads((folder / "facts.json").read_text())


@pytest.mark.parametrize("full", [False, True])
def test_no_image_that_opencv_loads_is_called_broken(folder, real, full):
    found = Scanner(Cache(), full).images(str(folder / "images"), sorted(real["sizes"]))
    causes = {os.path.basename(path): cause for cause, fault in found.faults.items() for path in fault.paths}
    broken = {name: cause for name, cause in causes.items() if not cause.unchecked and cause is not Cause.CUT_JPEG}
    assert {name: cause for name, cause in broken.items() if real["sizes"][name]} == {}
    whole = {name: list(size) for name, size in found.size_by_name().items() if name.startswith("whole")}
    assert whole.items() <= real["sizes"].items()


def test_every_cut_image_that_opencv_refuses_is_noticed_in_a_full_scan(folder, real):
    refused = [name for name, size in real["sizes"].items() if size is None and name.startswith("cut")]
    found = Scanner(Cache(), full=True).images(str(folder / "images"), refused)
    assert sum(len(fault.paths) for fault in found.faults.values()) == len(refused)


@pytest.mark.parametrize("reader", ["custom_dataset", "image_folder"])
def test_class_folders_give_the_same_samples_in_the_same_order(scanner, folder, real, reader):
    found = scanner.class_folders(str(folder / "classes"), torchvision=reader == "image_folder")
    assert [os.path.join(found.root, name) for name in found.images] == real[reader]


def test_coco_keeps_the_same_boxes_and_images(scanner, folder, real):
    coco = scanner.coco(str(folder / "coco.json"))
    ids = coco.category_ids(["a", "c"])
    assert {str(key): coco.uses[key].boxes for key in ids} == real["coco"]["boxes"]
    assert coco.file_names.pick(coco.surviving_images(ids, True, 32)) == real["coco"]["images"]


@pytest.mark.parametrize("name", ["zip.pth", "legacy.pth"])
def test_checkpoints_have_the_same_weights(scanner, folder, real, name):
    assert {key: list(shape) for key, shape in scanner.checkpoint(str(folder / name)).weights.items()} == real[
        "weights"
    ]
