"""Validation sets that are sound in themselves."""

from __future__ import annotations

from pathlib import Path

from PIL import Image

from tests.mmlab.fixture_data.detection import edited
from tests.mmlab.fixture_data.shared import COLOURS, created


def write_all(fixtures: Path) -> None:
    with edited(fixtures, "nothing_to_score/images", "val") as coco:
        coco["annotations"] = []
    for name, size in (("tall", (32, 64)), ("wide", (64, 32))):
        mask = Image.new("L", size)
        mask.paste(1, (0, 0, 16, 16))
        mask.save(created(fixtures / f"mixed_sizes_in_scored_batch/masks/{name}.png"))
        Image.new("RGB", size, COLOURS[0]).save(created(fixtures / f"mixed_sizes_in_scored_batch/images/{name}.jpg"))
