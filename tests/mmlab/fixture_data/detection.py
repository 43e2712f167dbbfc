"""Variants of data/fruit, which share its images, and of data/VOC2007."""

from __future__ import annotations

import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from tests.mmlab.fixture_data.shared import SIDE, created, write_lines, write_tables


@contextmanager
def edited(fixtures: Path, name: str, split: str = "train") -> Iterator[dict]:
    coco = json.loads((fixtures / f"data/fruit/annotations/{split}.json").read_text())
    yield coco
    write_tables(fixtures / f"{name}.json", coco)


def write_categories(fixtures: Path) -> None:
    with edited(fixtures, "duplicate_category/parent_like_class") as coco:
        coco["categories"].insert(0, {"id": 0, "name": "apple"})
    with edited(fixtures, "duplicate_category/parent") as coco:
        coco["categories"].insert(0, {"id": 0, "name": "fruit"})
    with edited(fixtures, "splits_number_classes_differently/reversed", "val") as coco:
        coco["categories"].reverse()
    with edited(fixtures, "class_not_in_annotations/capital") as coco:
        coco["categories"][2]["name"] = "Cherry"


def write_annotations(fixtures: Path) -> None:
    with edited(fixtures, "invalid_coco_file/merged") as coco:
        for index, annotation in enumerate(coco["annotations"]):
            annotation["id"] = index % 6 + 1
    with edited(fixtures, "invalid_coco_file/no_iscrowd") as coco:
        for annotation in coco["annotations"]:
            del annotation["iscrowd"]
    with edited(fixtures, "invalid_coco_file/no_area") as coco:
        del coco["annotations"][4]["area"]
    with edited(fixtures, "dropped_annotations/normalised") as coco:
        for annotation in coco["annotations"]:
            annotation["bbox"] = [round(number / SIDE, 3) for number in annotation["bbox"]]
    with edited(fixtures, "dropped_annotations/text_id") as coco:
        coco["annotations"][6]["image_id"] = "3"
    with edited(fixtures, "dropped_annotations/over_the_edge") as coco:
        coco["annotations"][0]["bbox"] = [50, 50, 24, 24]
    with edited(fixtures, "missing_segmentation/boxes_only") as coco:
        for annotation in coco["annotations"]:
            annotation["segmentation"] = []
    with edited(fixtures, "evaluator_file_mismatch/old_val", "val") as coco:
        for image in coco["images"]:
            image["id"] += 100
        for annotation in coco["annotations"]:
            annotation["image_id"] += 100
    shutil.copyfile(fixtures / "data/fruit/annotations/val.json", fixtures / "evaluator_file_mismatch/val_copy.json")


def write_voc(fixtures: Path) -> None:
    voc = fixtures / "data/VOC2007"

    def variant(name: str, without: str | None = None) -> None:
        """Two samples, whose XML lacks one tag."""
        root, stems = fixtures / "invalid_voc_data" / name, ("train_01", "train_02")
        for stem in stems:
            shutil.copyfile(voc / f"JPEGImages/{stem}.jpg", created(root / f"JPEGImages/{stem}.jpg"))
            lines = (voc / f"Annotations/{stem}.xml").read_text().splitlines()
            kept = (line for line in lines if without is None or f"<{without}>" not in line)
            write_lines(root / f"Annotations/{stem}.xml", kept)
        write_lines(root / "train.txt", stems)

    variant("VOC2007_no_box", without="bndbox")
    variant("VOC2007_no_difficult", without="difficult")
    variant("orchard")


def write_all(fixtures: Path) -> None:
    write_categories(fixtures)
    write_annotations(fixtures)
    write_voc(fixtures)
