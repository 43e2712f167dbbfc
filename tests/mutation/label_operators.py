"""What labelling tools, converters and people do to labels."""

from __future__ import annotations

import json
import posixpath
import re

from PIL import Image

from tests.mutation import data_files as data
from tests.mutation.project import Change, NotApplicable, pick
from tests.mutation.slips import misspell

LIST_LABEL = re.compile(rb"(?<= )\d+(?=\r?$)", re.MULTILINE)


def relabel_list(seed, rng):
    path = pick(
        rng, (path for path in data.data_files(seed, data.LISTS) if LIST_LABEL.search(seed.project.files[path]))
    )
    content = seed.project.files[path]
    labels = list(LIST_LABEL.finditer(content))
    if rng.random() < 0.3:
        shifted = LIST_LABEL.sub(lambda label: b"%d" % (int(label.group()) + 1), content)
        return data.rewritten(seed, {path: shifted}, "labels start at 1")
    highest, label = max(int(label.group()) for label in labels), rng.choice(labels)
    new = rng.choice([str(highest + 1), str(highest * 11), "-1", "0", "1.0", "cat", ""])
    edited = content[: label.start()] + new.encode() + content[label.end() :]
    return data.rewritten(seed, {path: edited}, f"a label {int(label.group())} -> {new!r}")


def edit_classes_file(seed, rng):
    path = pick(rng, (path for path in data.data_files(seed, data.LISTS) if "class" in posixpath.basename(path)))
    names = seed.project.files[path].decode().splitlines()
    edits = {
        "drop the last class": names[:-1],
        "add a class": [*names, "other"],
        "reverse the classes": names[::-1],
        "misspell a class": [misspell(names[0], rng), *names[1:]],
        "number the lines": [f"{number} {name}" for number, name in enumerate(names)],
        "put all on one line": [",".join(names)],
    }
    how = rng.choice(list(edits))
    return data.rewritten(seed, {path: "".join(f"{name}\n" for name in edits[how]).encode()}, how)


def change_class_folders(seed, rng):
    if not seed.project.framework.startswith(("mmcls", "mmpretrain")):
        raise NotApplicable
    image = data.pick_file(rng, data.data_files(seed, data.IMAGES))
    folder = posixpath.dirname(image)
    split, name = posixpath.split(folder)
    inside = [path for path in seed.project.files if path.startswith(f"{folder}/")]
    renamed, extra = f"{split}/{misspell(name, rng)}", f"{split}/{rng.choice(['other', 'unsorted', 'Backup'])}/"
    return rng.choice(
        [
            data.moved(seed, {path: renamed + path[len(folder) :] for path in inside}, f"{folder} -> {renamed}"),
            Change(f"remove {folder}", seed.project.without_files(inside)),
            Change(f"empty {folder}", seed.project.without_files(inside).with_files({f"{folder}/": b""})),
            Change(f"add {extra} with an image", seed.project.with_files({f"{extra}a.jpg": seed.project.files[image]})),
            Change(f"add {extra}, empty", seed.project.with_files({extra: b""})),
        ]
    )


def relabel_masks(seed, rng):
    paths = data.one_or_all(rng, data.masks(seed))
    images = {path: data.open_image(seed, path) for path in paths}
    if any(image.mode not in "LP" for image in images.values()):
        raise NotApplicable
    highest = max((value for image in images.values() for value in image.tobytes() if value != 255), default=0)
    tables = {
        "values start at 1": [min(value + 1, 255) for value in range(256)],
        "foreground is 255": [0, *[255] * 255],
        "values are spread over the greys": [min(value * 100, 255) for value in range(256)],
        "background is 255": [255, *range(1, 256)],
        **{
            f"value {highest} -> {new}": [new if value == highest else value for value in range(256)]
            for new in (highest + 1, 128, 0)
        },
    }
    how = rng.choice(list(tables))
    relabelled = {
        path: data.encoded(Image.frombytes("L", image.size, image.tobytes().translate(bytes(tables[how]))), "PNG")
        for path, image in images.items()
    }
    return data.rewritten(seed, relabelled, how)


def _pick_coco(seed, rng):
    files = {path: json.loads(seed.project.files[path]) for path in data.data_files(seed, (".json",))}
    return pick(rng, ((path, coco) for path, coco in files.items() if "annotations" in coco))


def edit_coco_categories(seed, rng):
    path, coco = _pick_coco(seed, rng)
    categories = coco["categories"]
    *others, last = categories
    edits = {
        "misspell a category": [*others, {**last, "name": misspell(last["name"], rng)}],
        "drop a category": others,
        "add a category": [*categories, {"id": last["id"] + 100, "name": "other"}],
        "add a parent category": [{"id": 0, "name": rng.choice(["objects", last["name"]])}, *categories],
        "reverse the categories": categories[::-1],
        "lower the category ids by one": [{**category, "id": category["id"] - 1} for category in categories],
    }
    how = rng.choice(list(edits))
    return data.rewritten(seed, {path: json.dumps({**coco, "categories": edits[how]}, indent=1).encode()}, how)


def edit_coco_annotations(seed, rng):
    path, coco = _pick_coco(seed, rng)
    annotations = coco["annotations"]
    sample = rng.choice(annotations)
    left, top, width, height = sample["bbox"]
    field, value = rng.choice(
        [
            ("category_id", 0),
            ("category_id", 99),
            ("category_id", str(sample["category_id"])),
            ("image_id", 999),
            ("image_id", str(sample["image_id"])),
            ("id", annotations[0]["id"]),
            ("bbox", [left, top, left + width, top + height]),
            ("bbox", [0.1, 0.1, 0.4, 0.4]),
            ("bbox", [left, top, -width, height]),
            ("bbox", []),
            ("segmentation", []),
            ("segmentation", [[left, top, left + width, top + height]]),
            ("iscrowd", 1),
            ("area", 0),
            *((field, None) for field in ("area", "iscrowd", "segmentation", "id")),
        ]
    )
    which, targets = rng.choice([("one annotation", [sample]), ("every annotation", annotations)])
    for annotation in targets:
        if value is None:
            annotation.pop(field, None)
        else:
            annotation[field] = value
    how = f"{which} loses {field}" if value is None else f"{which} gets {field}={value!r}"
    return data.rewritten(seed, {path: json.dumps(coco, indent=1).encode()}, how)


def edit_voc_objects(seed, rng):
    paths = data.one_or_all(rng, data.data_files(seed, (".xml",)))
    edits = {
        "a name is capitalised": (rb"(?<=<name>)\w+", lambda name: name.group().capitalize()),
        "a name is unknown": (rb"(?<=<name>)\w+", b"other"),
        "a coordinate is a float": (rb"</xmin>", b".5</xmin>"),
        "a coordinate is empty": (rb"(?<=<xmin>)[\d.]+", b""),
        "a box is missing": (rb"<bndbox>.*?</bndbox>", b""),
        "difficult is a word": (rb"(?<=<difficult>)\d", b"Unspecified"),
        "the size is missing": (rb"<size>.*?</size>", b""),
        "the width is 0": (rb"(?<=<width>)\d+", b"0"),
        "there are no objects": (rb"<object>.*</object>", b""),
    }
    how = rng.choice(list(edits))
    edited = {path: re.sub(*edits[how], seed.project.files[path], count=1, flags=re.DOTALL) for path in paths}
    return data.rewritten(seed, edited, how)


OPERATORS = (
    relabel_list,
    edit_classes_file,
    change_class_folders,
    relabel_masks,
    edit_coco_categories,
    edit_coco_annotations,
    edit_voc_objects,
)
