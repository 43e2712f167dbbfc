"""Write a large synthetic dataset, with a sound config.py beside it. The same arguments give the same files.

python -m tests.benchmark.big_data KIND FOLDER [--scale F]
"""

import argparse
import io
import json
import math
import os
import random
from pathlib import Path

from PIL import Image, ImageDraw

from tests.mmlab.installation import CHECKOUT

COPIES_OF_A_FILE = 500
"""Images are hard links, to save the disk. File systems limit their number."""

VOC_OBJECT = (
    "<object><name>class{}</name><pose>Unspecified</pose><truncated>0</truncated><difficult>0</difficult>"
    "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox></object>"
)


def write_jpegs(folder, names, size):
    encoded = io.BytesIO()
    Image.radial_gradient("L").resize(size).convert("RGB").save(encoded, "JPEG")
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names):
        if copy := number % COPIES_OF_A_FILE:
            os.link(folder / names[number - copy], folder / name)
        else:
            (folder / name).write_bytes(encoded.getvalue())


def write_config(folder, base, classes, dataset, rest):
    loaders = (f"{split}_dataloader = dict(dataset=dict({dataset.format(split=split)}))" for split in ("train", "val"))
    lines = [f"_base_ = {str(CHECKOUT / 'configs_fixtures/_base_' / base)!r}"]
    lines += [f"classes = {[f'class{number}' for number in range(classes)] or None}", *loaders, rest, ""]
    (folder / "config.py").write_text("\n".join(lines))


def splits(train, scale):
    return ("train", max(1, round(train * scale))), ("val", max(1, round(train * scale / 100)))


def outline(rng, x, y, radius, corners):
    """A ragged polygon about a point, as x, y, x, y..."""
    points = []
    for corner in range(corners):
        reach, angle = radius * rng.uniform(0.6, 1), math.tau * corner / corners
        points += round(x + reach * math.cos(angle), 2), round(y + reach * math.sin(angle), 2)
    return points


def masks(rng, folder, scale):
    """1,000 masks of Cityscapes' size, each with 36 overlapping regions; half are grey and half have a palette."""
    for split, count in splits(1000, scale):
        write_jpegs(folder / "images" / split, [f"{number}.jpg" for number in range(count)], (2048, 1024))
        (folder / "masks" / split).mkdir(parents=True)
        for number in range(count):
            mask = Image.new("L", (2048, 1024), 255)
            for region in range(36):
                points = outline(rng, rng.uniform(0, 2048), rng.uniform(200, 800), 600 * 0.9**region, 18)
                ImageDraw.Draw(mask).polygon(points, fill=region % 19)
            if number % 2:
                mask.putpalette([level * 37 % 256 for level in range(768)])
            mask.save(folder / "masks" / split / f"{number}.png")
    dataset = "data_root='.', metainfo=dict(classes=classes, palette=[[0, 0, n] for n in range(19)])"
    model = "model = dict(decode_head=dict(num_classes=19), auxiliary_head=dict(num_classes=19))"
    write_config(folder, "mmseg1.py", 19, dataset, model)


def coco(rng, folder, scale):
    """30,000 images with 220,000 polygons of 80 classes, in no order: about 110 MB of JSON."""
    (folder / "annotations").mkdir()
    for split, count in splits(30_000, scale):
        images = [dict(id=number, file_name=f"{number:012}.jpg", width=640, height=480) for number in range(count)]
        write_jpegs(folder / split, [image["file_name"] for image in images], (640, 480))
        annotations = []
        for number in range(max(80, count * 22 // 3)):
            points = outline(
                rng, rng.uniform(100, 540), rng.uniform(100, 380), rng.uniform(10, 100), rng.randint(8, 44)
            )
            x, y = min(points[::2]), min(points[1::2])
            width, height = round(max(points[::2]) - x, 2), round(max(points[1::2]) - y, 2)
            shape = dict(segmentation=[points], area=width * height * 0.6, iscrowd=0, bbox=[x, y, width, height])
            annotations.append(dict(shape, image_id=rng.randrange(count), category_id=number % 80 + 1, id=number + 1))
        categories = [dict(id=number + 1, name=f"class{number}") for number in range(80)]
        document = dict(images=images, annotations=annotations, categories=categories)
        (folder / f"annotations/{split}.json").write_text(json.dumps(document, separators=(",", ":")))
    rest = "model = dict(roi_head=dict(bbox_head=dict(num_classes=80)))\n"
    rest += "val_evaluator = dict(ann_file='annotations/val.json')"
    write_config(folder, "mmdet3.py", 80, "data_root='.', metainfo=dict(classes=classes)", rest)


def voc(rng, folder, scale):
    """20,000 XML files, each with 6 objects of 20 classes."""
    root = folder / "VOC2007"
    (root / "Annotations").mkdir(parents=True)
    for split, count in splits(20_000, scale):
        ids = [f"{split}{number}" for number in range(count)]
        (root / f"{split}.txt").write_text("\n".join(ids))
        write_jpegs(root / "JPEGImages", [f"{name}.jpg" for name in ids], (500, 375))
        for number, name in enumerate(ids):
            boxes = (sorted(rng.sample(range(1, 375), 4)) for _ in range(6))
            objects = "".join(VOC_OBJECT.format((number * 6 + n) % 20, *box) for n, box in enumerate(boxes))
            size = "<size><width>500</width><height>375</height></size>"
            (root / f"Annotations/{name}.xml").write_text(f"<annotation>{size}{objects}</annotation>")
    dataset = "type='VOCDataset', data_root='.', ann_file='VOC2007/{split}.txt', metainfo=dict(classes=classes), "
    dataset += "data_prefix=dict(_delete_=True, sub_data_root='VOC2007/')"
    rest = "model = dict(roi_head=dict(bbox_head=dict(num_classes=20)))\n"
    rest += "val_evaluator = dict(_delete_=True, type='VOCMetric')"
    write_config(folder, "mmdet3.py", 20, dataset, rest)


def images(rng, folder, scale):
    """200,000 small images in 1,000 class folders."""
    for split, count in splits(200, scale):
        for label in range(1000):
            names = [f"n{label:08}_{number}.jpg" for number in rng.sample(range(100_000), count)]
            write_jpegs(folder / split / f"n{label:08}", names, (32, 32))
    rest = "model = dict(head=dict(num_classes=1000))\ndata_preprocessor = dict(num_classes=1000)"
    write_config(folder, "mmpretrain1.py", 0, "data_root='.', classes=classes", rest)


KINDS = {make.__name__: make for make in (masks, coco, voc, images)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of samples")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    KINDS[arguments.kind](random.Random(0), arguments.folder, arguments.scale)


if __name__ == "__main__":
    main()
