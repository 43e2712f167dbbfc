"""Variants of data/pets: class folders, label lists and classes files."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Sequence

from PIL import Image

from tests.mmlab.fixture_data.shared import PETS, created, write_lines


def write_class_folders(fixtures: Path) -> None:
    def folders(name: str, classes: Sequence[str] = PETS, split: str = "train") -> Path:
        """One image for each class."""
        root = fixtures / name / split
        for label, folder in enumerate(classes):
            photo = fixtures / f"data/pets/train/{PETS[label % len(PETS)]}/00.jpg"
            shutil.copyfile(photo, created(root / folder / "00.jpg"))
        return root

    def convert(photo: Path, name: str) -> None:
        Image.open(photo).resize((16, 16)).save(photo.with_name(name))

    folders("stray_class_folder/unzipped", (*PETS, "__MACOSX"))
    folders("stray_class_folder/unzipped_val", (*PETS, "__MACOSX"), "val")
    write_lines(folders("stray_class_folder/with_readme") / "README.txt", ["Photos of pets."])
    folders("prefix_too_high/by_breed", [f"{name}/{breed}" for breed in ("common", "rare") for name in PETS])
    folders("splits_number_classes_differently/kitten", ("bird", "kitten", "dog", "fish"), "val")
    folders("splits_number_classes_differently/capitals", [name.title() for name in PETS], "val")

    root = folders("class_without_samples/gif_fish")
    convert(root / "fish/00.jpg", "00.gif")
    (root / "fish/00.jpg").unlink()
    convert(folders("images_left_out/one_tiff") / "cat/00.jpg", "01.tiff")

    photo = folders("image_sizes_differ/mixed") / "dog/00.jpg"
    Image.open(photo).resize((80, 48)).save(photo)

    (folders("unreadable_file/empty_image") / "dog/00.jpg").write_bytes(b"")
    photo = folders("unreadable_file/png_named_jpg") / "dog/00.jpg"
    Image.open(photo).resize((16, 16)).save(photo, "PNG")


def write_label_lists(fixtures: Path) -> None:
    lines = (fixtures / "data/pets/meta/train.txt").read_text().splitlines()
    samples = [(name, int(label)) for name, label in map(str.split, lines)]
    write_lines(fixtures / "label_out_of_range/from_one.txt", (f"{name} {label + 1}" for name, label in samples))
    write_lines(fixtures / "label_out_of_range/val_from_one.txt", (f"{p}/00.jpg {n}" for n, p in enumerate(PETS, 1)))
    write_lines(fixtures / "label_out_of_range/descending.txt", reversed(lines))
    write_lines(fixtures / "malformed_annotation_line/tabs.txt", (line.replace(" ", "\t") for line in lines))
    write_lines(fixtures / "malformed_annotation_line/blank_end.txt", [*lines, ""])
    write_lines(fixtures / "malformed_annotation_line/bom.txt", lines, encoding="utf-8-sig")
    write_lines(fixtures / "malformed_annotation_line/windows.txt", lines, end=" \r\n")
    write_lines(fixtures / "missing_sample_file/deleted_image.txt", [*lines, "fish/04.jpg 3"])
    write_lines(fixtures / "missing_sample_file/every_other.txt", lines[::2])
    write_lines(fixtures / "class_without_samples/one_fish.txt", lines[:-3])


def write_classes_files(fixtures: Path) -> None:
    write_lines(fixtures / "untidy_classes_file/numbered.txt", (f"{n} {name}" for n, name in enumerate(PETS)))
    write_lines(fixtures / "untidy_classes_file/blank_end.txt", [*PETS, ""])
    write_lines(fixtures / "untidy_classes_file/bom.txt", PETS, encoding="utf-8-sig")
    write_lines(fixtures / "untidy_classes_file/windows.txt", PETS, end="\r\n")
    write_lines(fixtures / "unreadable_file/classes_gbk.txt", ["鸟", "猫", "狗", "鱼"], encoding="gbk")


def write_all(fixtures: Path) -> None:
    write_class_folders(fixtures)
    write_label_lists(fixtures)
    write_classes_files(fixtures)
