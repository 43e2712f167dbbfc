"""The root of a segmentation dataset: which of its folders hold the images, the masks and each split."""

from __future__ import annotations

import os
import re
from typing import Sequence

from mmlint.datasets.facts import Problem
from mmlint.datasets.images.reader import spread_evenly
from mmlint.datasets.masks.facts import Mask
from mmlint.datasets.masks.pairs import pair_by_name
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES, list_folder
from mmlint.experiment.sources.bare import role_of
from mmlint.experiment.sources.base import Role
from mmlint.records import NamedTuple

MASK_FOLDER = re.compile(
    r"masks?|labels?|lbls?|annotations?|annots?|anns?(_dir)?|gts?(fine|coarse)?|ground_?truths?|seg(mentation\w*|_?maps?|s)?",
    re.IGNORECASE,
)
_IMAGE_FOLDER = re.compile(r"images?|imgs?(_dir)?|jpegimages|leftimg8bit|rgb|photos?|frames?|src", re.IGNORECASE)
_SAMPLES = 9
_MOST_MASK_VALUES = 32


class Part(NamedTuple):
    images: str
    masks: str


def segmentation_layout(root: str, scanner: Scanner) -> dict[Role, Part]:
    """From `img/train` and `ann/train`, `train/img` and `train/ann`, `train_img` and `train_ann`, or without splits."""
    folders = _subfolders(root)
    if whole := _part(folders, scanner):
        images, masks = ({role_of(name): path for name, path in _subfolders(side).items()} for side in whole)
        parts = {role: Part(images[role], masks[role]) for role in Role if role in images and role in masks}
        return parts if Role.TRAIN in parts else {Role.TRAIN: whole}
    found = {role: _part(_folders_of(role, folders), scanner) for role in Role}
    return {role: part for role, part in found.items() if part} if found[Role.TRAIN] else {}


def _subfolders(folder: str) -> dict[str, str]:
    entries = list_folder(folder)
    names = () if isinstance(entries, Problem) else entries.folders
    return {name: os.path.join(folder, name) for name in names if not name.startswith((".", "__"))}


def _folders_of(role: Role, folders: dict[str, str]) -> dict[str, str]:
    found = {}
    for name, path in folders.items():
        words = re.split(r"[-_ ]", name)
        if role_of(name) is role:
            found.update(_subfolders(path))
        elif role in map(role_of, words):
            found["_".join(word for word in words if not role_of(word))] = path
    return found


def _part(folders: dict[str, str], scanner: Scanner) -> Part | None:
    """Both have to be called so, since `mask` and `no_mask` are classes. Otherwise their pixels have to show it."""

    def called(pattern: re.Pattern[str]) -> str | None:
        named = (path for name, path in folders.items() if pattern.fullmatch(name))
        return next((path for path in named if _pictures(path, scanner)), None)

    if (images := called(_IMAGE_FOLDER)) and (masks := called(MASK_FOLDER)):
        return Part(images, masks)
    if len(folders) != 2:
        return None
    sides = sorted(folders.values(), key=lambda path: holds_indices(path, _pictures(path, scanner), scanner))
    ours, theirs = (_pictures(path, scanner) for path in sides)
    differ = holds_indices(sides[1], theirs, scanner) and not holds_indices(sides[0], ours, scanner)
    return Part(*sides) if differ and pair_by_name(ours, theirs) else None


def _pictures(folder: str, scanner: Scanner) -> Sequence[str]:
    listed = scanner.files(folder, PICTURE_SUFFIXES)
    return () if isinstance(listed, Problem) else listed.names


def sample_of(folder: str, pictures: Sequence[str], scanner: Scanner) -> Sequence[Mask]:
    return scanner.masks(folder, [pictures[index] for index in spread_evenly(range(len(pictures)), _SAMPLES)]).files


def holds_indices(folder: str, pictures: Sequence[str], scanner: Scanner) -> bool:
    sample = sample_of(folder, pictures, scanner)
    return bool(sample) and all(map(_is_index_map, sample))


def _is_index_map(mask: Mask) -> bool:
    """Grey pictures, such as handwritten digits, have many values or bright ones."""
    values = set(mask.values) - {255}
    is_plain = mask.channels == 1 and mask.mode != "1" and not mask.is_jpeg and set(mask.values) != {0, 255}
    return is_plain and len(values) <= _MOST_MASK_VALUES and max(values, default=0) < 200
