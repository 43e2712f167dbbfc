"""Variants of data/street: a few of its images, with other masks."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Callable

from PIL import Image

from tests.mmlab.fixture_data.shared import COLOURS, created, write_lines

Repaint = Callable[[Image.Image], Image.Image]

SAMPLES = {"train": 4, "val": 1}  # one batch


def relabel(*values: int) -> Repaint:
    """Give background, road and car these values."""
    return lambda mask: mask.point([*values, *[0] * (256 - len(values))])


def corner(value: int) -> Repaint:
    def repaint(mask: Image.Image) -> Image.Image:
        mask.paste(value, (0, 0, 2, 2))
        return mask

    return repaint


def with_palette(mask: Image.Image) -> Image.Image:
    mask.putpalette([channel for colour in COLOURS for channel in colour])
    return mask


def sixteen_bit(*values: int) -> Repaint:
    def repaint(mask: Image.Image) -> Image.Image:
        pixels = b"".join(values[label].to_bytes(2, "little") for label in mask.tobytes())
        return Image.frombytes("I;16", mask.size, pixels)

    return repaint


def doubled(mask: Image.Image) -> Image.Image:
    return mask.resize((2 * mask.width, 2 * mask.height), Image.NEAREST)


def write_all(fixtures: Path) -> None:
    street = fixtures / "data/street"

    def variant(name: str, repaint: Repaint = Image.Image.copy, splits: str = "train", suffix: str = ".png") -> Path:
        root = fixtures / name
        for split in splits.split():
            for stem in (f"{split}_{n:02}" for n in range(SAMPLES[split])):
                shutil.copyfile(street / f"images/{split}/{stem}.jpg", created(root / f"images/{split}/{stem}.jpg"))
                mask = Image.open(street / f"masks/{split}/{stem}.png").copy()
                repaint(mask).save(created(root / f"masks/{split}/{stem}{suffix}"))
        return root

    stray = variant("mask_value_out_of_range/stray") / "masks/train/train_02.png"
    corner(7)(Image.open(stray).copy()).save(stray)
    variant("mask_value_out_of_range/stray_val", corner(7), "val")
    variant("mask_value_out_of_range/unlabelled", corner(255))
    variant("foreground_is_ignored/zero_255", relabel(0, 0, 255), "train val")
    variant("foreground_is_ignored/zero_one", relabel(0, 0, 1), "train val")
    variant("multi_channel_mask/rgb", lambda mask: mask.convert("RGB"))
    variant("multi_channel_mask/palette", with_palette)
    variant("lossy_mask/wide_values", sixteen_bit(0, 256, 512))
    variant("lossy_mask/sixteen_bit", sixteen_bit(0, 1, 2))
    variant("lossy_mask/jpeg", relabel(0, 128, 255), suffix=".jpg")
    variant("mask_size_mismatch/doubled", doubled, "train val")
    variant("reduce_zero_label_mismatch/from_one", lambda mask: corner(0)(relabel(1, 2, 3)(mask)), "train val")
    (variant("missing_sample_file/lost_mask") / "masks/train/train_02.png").unlink()

    root = variant("images_left_out/upper_case")
    shutil.copyfile(street / "images/train/train_04.jpg", root / "images/train/train_04.JPG")
    shutil.copyfile(street / "masks/train/train_04.png", root / "masks/train/train_04.png")

    names = (street / "splits/train.txt").read_text().split()
    write_lines(fixtures / "malformed_annotation_line/with_suffix.txt", (f"{name}.jpg" for name in names))
