"""The sound datasets in configs_fixtures/data, which the bases train on."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Iterable, NamedTuple

from PIL import Image, ImageDraw

SIDE = 64
PETS = ("bird", "cat", "dog", "fish")
STREET = ("background", "road", "car")
FRUIT = ("apple", "banana", "cherry")
COLOURS = ((200, 60, 50), (230, 200, 60), (110, 40, 130), (50, 120, 200))


class Box(NamedTuple):
    label: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom


def place_boxes(rng: random.Random, labels: Iterable[int]) -> list[Box]:
    """One box to a quarter of the image, so that none hides another."""
    half = SIDE // 2
    quarters = rng.sample([(0, 0), (half, 0), (0, half), (half, half)], 4)
    return [
        Box(label, x + rng.randint(2, 6), y + rng.randint(2, 6), x + rng.randint(24, 30), y + rng.randint(24, 30))
        for label, (x, y) in zip(labels, quarters)
    ]


def created(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_lines(path: Path, lines: Iterable[str], end: str = "\n", encoding: str = "utf-8") -> None:
    created(path).write_bytes("".join(line + end for line in lines).encode(encoding))


def write_photo(path: Path, rng: random.Random, boxes: list[Box]) -> None:
    photo = Image.new("RGB", (SIDE, SIDE), tuple(rng.randint(90, 150) for _ in range(3)))
    for box in boxes:
        ImageDraw.Draw(photo).rectangle(box.corners, fill=COLOURS[box.label])
    photo.save(created(path), quality=70, optimize=True)


def write_classification(root: Path, rng: random.Random) -> None:
    for split, per_class in (("train", 4), ("val", 2)):
        samples = [(f"{name}/{n:02}.jpg", label) for label, name in enumerate(PETS) for n in range(per_class)]
        for name, label in samples:
            write_photo(root / split / name, rng, place_boxes(rng, [label]))
        write_lines(root / f"meta/{split}.txt", (f"{name} {label}" for name, label in samples))
    write_lines(root / "meta/classes.txt", PETS)


def write_segmentation(root: Path, rng: random.Random) -> None:
    for split, count in (("train", 8), ("val", 2)):
        names = [f"{split}_{n:02}" for n in range(count)]
        for name in names:
            boxes = place_boxes(rng, range(1, len(STREET)))
            write_photo(root / f"images/{split}/{name}.jpg", rng, boxes)
            mask = Image.new("L", (SIDE, SIDE))
            for box in boxes:
                ImageDraw.Draw(mask).rectangle(box.corners, fill=box.label)
            mask.save(created(root / f"masks/{split}/{name}.png"))
        write_lines(root / f"splits/{split}.txt", names)
    write_lines(root / "classes.txt", STREET)


def coco_annotation(box: Box, number: int, image_id: int) -> dict[str, object]:
    width, height = box.right - box.left, box.bottom - box.top
    return {
        "id": number,
        "image_id": image_id,
        "category_id": box.label + 1,
        "bbox": [box.left, box.top, width, height],
        "area": width * height,
        "iscrowd": 0,
        "segmentation": [[box.left, box.top, box.right, box.top, box.right, box.bottom, box.left, box.bottom]],
    }


def write_tables(path: Path, tables: dict[str, list[dict]]) -> None:
    one_record_a_line = (
        f'  "{key}": [\n' + ",\n".join(f"    {json.dumps(record)}" for record in records) + "\n  ]"
        for key, records in tables.items()
    )
    write_lines(path, ["{", ",\n".join(one_record_a_line), "}"])


def write_coco(root: Path, rng: random.Random) -> None:
    categories = [{"id": number, "name": name} for number, name in enumerate(FRUIT, 1)]
    for split, count in (("train", 4), ("val", 2)):
        images, annotations = [], []
        for image_id in range(1, count + 1):
            name, boxes = f"{split}_{image_id:02}.jpg", place_boxes(rng, range(len(FRUIT)))
            write_photo(root / split / name, rng, boxes)
            images.append({"id": image_id, "file_name": name, "width": SIDE, "height": SIDE})
            for box in boxes:
                annotations.append(coco_annotation(box, len(annotations) + 1, image_id))
        tables = {"categories": categories, "images": images, "annotations": annotations}
        write_tables(root / f"annotations/{split}.json", tables)
    write_lines(root / "classes.txt", FRUIT)


def voc_annotation(name: str, boxes: list[Box]) -> Iterable[str]:
    yield "<annotation>"
    yield f"  <filename>{name}.jpg</filename>"
    yield f"  <size><width>{SIDE}</width><height>{SIDE}</height><depth>3</depth></size>"
    for box in boxes:
        edges = "".join(f"<{tag}>{at}</{tag}>" for tag, at in zip(("xmin", "ymin", "xmax", "ymax"), box.corners))
        yield "  <object>"
        yield f"    <name>{FRUIT[box.label]}</name>"
        yield "    <difficult>0</difficult>"
        yield f"    <bndbox>{edges}</bndbox>"
        yield "  </object>"
    yield "</annotation>"


def write_voc(root: Path, rng: random.Random) -> None:
    for split, count in (("train", 4), ("val", 2)):
        names = [f"{split}_{n:02}" for n in range(1, count + 1)]
        for name in names:
            boxes = place_boxes(rng, range(len(FRUIT)))
            write_photo(root / f"JPEGImages/{name}.jpg", rng, boxes)
            write_lines(root / f"Annotations/{name}.xml", voc_annotation(name, boxes))
        write_lines(root / f"ImageSets/Main/{split}.txt", names)


def write_all(root: Path) -> None:
    write_classification(root / "pets", random.Random(1))
    write_segmentation(root / "street", random.Random(2))
    write_coco(root / "fruit", random.Random(3))
    write_voc(root / "VOC2007", random.Random(4))  # mmdet 2 reads the year from the path
