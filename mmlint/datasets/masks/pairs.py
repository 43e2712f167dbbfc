"""Images and their masks, as mmseg pairs them."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.datasets.facts import FileFaults, Names, Problem, TextLines
from mmlint.datasets.masks.facts import OtherImages, SegmentationPairs
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES, find_files, list_all_files
from mmlint.datasets.scanning.workers import Workers


def list_pairs(
    image_folder: str,
    mask_folder: str | None,
    image_suffix: str,
    mask_suffix: str,
    split: TextLines | None,
    replace_everywhere: bool,
    workers: Workers,
) -> SegmentationPairs | Problem:
    faults: FileFaults = {}
    others = {}
    if split is not None:
        images = Names(line.strip() + image_suffix for line in split.lines)
        masks = Names(line.strip() + mask_suffix for line in split.lines)
    else:
        listed = list_all_files(image_folder, workers)
        if isinstance(listed, Problem):
            return listed
        files, faults = listed
        images = Names((name for name in files if name.endswith(image_suffix)), image_folder)
        if replace_everywhere:
            masks = Names(name.replace(image_suffix, mask_suffix) for name in images)
        else:
            masks = Names(name[: -len(image_suffix)] + mask_suffix for name in images)
        left_out = [name for name in files if not name.endswith(image_suffix)]
        others = _other_images(left_out, image_folder, mask_folder, mask_suffix, workers)
    masks = Names() if mask_folder is None else masks
    return SegmentationPairs(image_folder, mask_folder, images, masks, split, others, faults)


def _other_images(
    files: list[str], image_folder: str, mask_folder: str | None, mask_suffix: str, workers: Workers
) -> dict[str, OtherImages]:
    pictures = [name for name in files if name.lower().endswith(PICTURE_SUFFIXES)]
    if pictures and mask_folder is not None:
        inside = os.path.join(os.path.abspath(mask_folder), "")
        pictures = [
            name
            for name in pictures
            if not (name.endswith(mask_suffix) and os.path.abspath(os.path.join(image_folder, name)).startswith(inside))
        ]
    by_suffix: dict[str, list[str]] = {}
    for name in pictures:
        by_suffix.setdefault(name[name.rindex(".") :], []).append(name)
    others = {}
    for suffix, names in sorted(by_suffix.items()):
        masks = Names(name[: -len(suffix)] + mask_suffix for name in names)
        with_mask = 0 if mask_folder is None else len(find_files(mask_folder, masks, workers)[0])
        others[suffix] = OtherImages(Names(names), with_mask)
    return others


def pair_by_name(images: Sequence[str], masks: Sequence[str]) -> dict[str, str | None] | None:
    """Each image's mask, where no config says how they are named: `a.jpg` has `a.png`, `img_7.tif` has `7_mask.png`.

    None if no more than half of the images get one.
    """
    for keys in _stems, _distinctive_parts:
        by_key = dict(zip(keys(masks), masks))
        found = {image: by_key.get(key) for key, image in zip(keys(images), images)}
        if sum(mask is not None for mask in found.values()) * 2 > len(found):
            return found
    return None


def _stems(names: Sequence[str]) -> list[tuple[str, ...]]:
    return [(os.path.splitext(name)[0],) for name in names]


def _distinctive_parts(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The words of each name, without those that all of them have."""
    words = [re.findall(r"\d+|[^\W\d_]+", stem) for (stem,) in _stems(names)]
    common = {word for word in words[0] if word.isalpha()}.intersection(*words) if words else set()
    return [tuple(word for word in own if word not in common) for own in words]
