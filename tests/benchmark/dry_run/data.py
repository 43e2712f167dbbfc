"""Tiny stand-ins for the public datasets, at the paths and image sizes that the official configs expect."""

import io
import json
import random

from PIL import Image, ImageDraw

DATASETS = {
    "mmcls": {"ImageNet"},
    "mmpretrain": {"ImageNet"},
    "mmseg": {"CityscapesDataset", "ADE20KDataset"},
    "mmdet": {"CocoDataset"},
}
# COCO's usual shapes, up to the 16:9 that fills a 1333x800 scale.
_COCO_SIZES = [(640, 480), (640, 427), (640, 480), (640, 360), (480, 640)]


def write_datasets(folder, coco_names):
    rng = random.Random(0)
    _imagenet(folder / "imagenet", rng)
    _coco(folder / "coco", coco_names, rng)
    for split, count in (("train", 32), ("val", 2)):
        images, masks = folder / f"cityscapes/leftImg8bit/{split}/a", folder / f"cityscapes/gtFine/{split}/a"
        _copies(images, "{}_leftImg8bit.png", count, _picture((2048, 1024), "RGB", 255, rng), "PNG")
        _copies(masks, "{}_gtFine_labelTrainIds.png", count, _picture((2048, 1024), "L", 18, rng), "PNG")
    for split, count in (("training", 32), ("validation", 2)):
        root = folder / "ade/ADEChallengeData2016"
        _copies(root / "images" / split, "{}.jpg", count, _picture((683, 512), "RGB", 255, rng), "JPEG")
        _copies(root / "annotations" / split, "{}.png", count, _picture((683, 512), "L", 150, rng), "PNG")


def _picture(size, mode, highest, rng):
    image = Image.new(mode, size)
    for x in range(0, size[0], size[0] // 5):
        for y in range(0, size[1], size[1] // 3):
            ImageDraw.Draw(image).rectangle((x, y, *size), tuple(rng.randint(0, highest) for _ in mode))
    return image


def _copies(folder, pattern, count, image, kind):
    content = io.BytesIO()
    image.save(content, kind)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / pattern.format(number)).write_bytes(content.getvalue())


def _imagenet(folder, rng):
    image = _picture((500, 375), "RGB", 255, rng)
    for label in range(1000):
        _copies(folder / f"train/n{label:04}", "{}.JPEG", 1, image, "JPEG")
    _copies(folder / "val", "{}.JPEG", 8, image, "JPEG")
    (folder / "meta").mkdir(exist_ok=True)
    (folder / "meta/train.txt").write_text("".join(f"n{label:04}/0.JPEG {label}\n" for label in range(1000)))
    (folder / "meta/val.txt").write_text("".join(f"{label}.JPEG {label}\n" for label in range(8)))


def _coco(folder, names, rng):
    (folder / "annotations").mkdir(parents=True, exist_ok=True)
    for split, count in (("train2017", 160), ("val2017", 2)):
        images, objects = [], []
        for number in range(count):
            width, height = size = _COCO_SIZES[number % len(_COCO_SIZES)]
            _copies(folder / split, f"{number}.jpg", 1, _picture(size, "RGB", 255, rng), "JPEG")
            images.append({"id": number, "file_name": f"{number}.jpg", "width": width, "height": height})
            for _ in range(7):  # COCO's mean
                w, h = rng.randint(20, width // 2), rng.randint(20, height // 2)
                x, y = rng.randint(0, width - w), rng.randint(0, height - h)
                shape = {"bbox": [x, y, w, h], "segmentation": [[x, y, x + w, y, x + w, y + h, x, y + h]]}
                kind = {"category_id": rng.randint(1, len(names)), "iscrowd": 0, "area": w * h}
                objects.append({"id": len(objects) + 1, "image_id": number, **shape, **kind})
        categories = [{"id": number, "name": name} for number, name in enumerate(names, 1)]
        content = {"images": images, "annotations": objects, "categories": categories}
        (folder / f"annotations/instances_{split}.json").write_text(json.dumps(content))
