"""Runs in the training environment: records what the real libraries make of the files in a folder."""

import json
import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
from mmdet.datasets import CocoDataset
from mmpretrain.datasets import CustomDataset
from torchvision.datasets import ImageFolder


def decoded_size(path):
    try:
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        return None
    return None if picture is None else picture.shape[1::-1]


def save_checkpoints(folder):
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 5), torch.nn.BatchNorm2d(4))
    saved = dict(meta=dict(seed=np.arange(3), tags={1}), state_dict=model.state_dict())
    torch.save(saved, folder / "zip.pth")
    torch.save(saved, folder / "legacy.pth", _use_new_zipfile_serialization=False)
    return {name: weight.shape for name, weight in model.state_dict().items()}


def read_coco(path):
    classes, filters = ["a", "c"], dict(filter_empty_gt=True, min_size=32)
    options = dict(ann_file=str(path), metainfo=dict(classes=classes), data_prefix=dict(img=""))
    everything, filtered = CocoDataset(**options), CocoDataset(**options, filter_cfg=filters)
    boxes = [box for index in range(len(everything)) for box in everything.get_data_info(index)["instances"]]
    return dict(
        boxes=Counter(everything.cat_ids[box["bbox_label"]] for box in boxes if not box["ignore_flag"]),
        images=[filtered.get_data_info(index)["img_path"] for index in range(len(filtered))],
    )


def main(folder):
    custom = CustomDataset(data_prefix=str(folder / "classes"))
    facts = dict(
        sizes={path.name: decoded_size(path) for path in (folder / "images").iterdir()},
        weights=save_checkpoints(folder),
        coco=read_coco(folder / "coco.json"),
        custom_dataset=[custom.get_data_info(index)["img_path"] for index in range(len(custom))],
        image_folder=[path for path, _ in ImageFolder(folder / "classes").samples],
    )
    (folder / "facts.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
