"""Telling what a path holds."""

from __future__ import annotations

import os
import re
from itertools import islice
from typing import Sequence

from mmlint.config.bases import CONFIG_SUFFIXES
from mmlint.datasets.facts import Problem
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.files import UnreadableFile, open_file
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.engine import UsageError
from mmlint.experiment.sources.bare import POINT_SUFFIXES, TABLE_SUFFIXES, role_of
from mmlint.report.text import relative
from mmlint.survey.bare import TITLES
from mmlint.survey.layouts import MASK_FOLDER, holds_indices, sample_of, segmentation_layout
from mmlint.wording import listing

KINDS = ("config", *TITLES)

_BY_SUFFIX = {
    CONFIG_SUFFIXES: "config",
    (".txt", ".lst", ".list", *TABLE_SUFFIXES): "list",
    POINT_SUFFIXES: "points",
    PICTURE_SUFFIXES: "masks",
}
_CONFIG_KEY = re.compile(rb'"(?:_base_|model|train_dataloader|dataset_type)"\s*:')
_COCO_KEY = re.compile(rb'"(?:images|annotations|categories)"\s*:\s*\[')
_HEAD_BYTES = 1 << 16
_MOST_JSON_FILES = 10


def detect_kind(path: str, scanner: Scanner) -> str:
    if os.path.isdir(path):
        return _kind_of_folder(path, scanner)
    if _is_json(path):
        return "config" if _is_json_config(path) else "coco"
    for suffixes, kind in _BY_SUFFIX.items():
        if path.lower().endswith(suffixes):
            return kind
    raise UsageError(f"cannot tell what `{relative(path)}` holds; say it with --kind {listing(KINDS, 9, 'or')}")


def _is_json_config(path: str) -> bool:
    head = _head(path)
    return bool(_CONFIG_KEY.search(head)) and not _COCO_KEY.search(head)


def _head(path: str) -> bytes:
    try:
        with open_file(path) as file:
            return file.read(_HEAD_BYTES)
    except (OSError, UnreadableFile):
        return b""


def _kind_of_folder(path: str, scanner: Scanner) -> str:
    listed = scanner.files(path, (*PICTURE_SUFFIXES, *POINT_SUFFIXES))
    if isinstance(listed, Problem) or not listed.names:
        return "folders"
    pictures = [name for name in listed.names if not name.lower().endswith(POINT_SUFFIXES)]
    if len(pictures) * 2 < len(listed.names):
        return "points"
    is_flat = sum(os.sep in name for name in pictures) * 2 < len(pictures)
    own, parent = (bool(MASK_FOLDER.fullmatch(os.path.basename(part))) for part in (path, os.path.dirname(path)))
    if not is_flat and segmentation_layout(path, scanner):
        return "segmentation"
    if own or (parent and is_flat):
        return "masks"
    if annotations := _box_annotations(path, pictures, scanner):
        what = f"`{relative(path)}` is a detection dataset, with annotations such as `{relative(annotations)}`"
        raise UsageError(f"{what}; name a COCO file or the config, or say --kind folders if its folders are classes")
    if is_flat:
        # Photographs here mean that the path is one level too low.
        sample = sample_of(path, pictures, scanner)
        are_photographs = sample and all(mask.is_jpeg and mask.channels > 1 and not mask.grey for mask in sample)
        return "folders" if are_photographs else "masks"
    return "masks" if holds_indices(path, pictures, scanner) else "folders"


def _box_annotations(path: str, pictures: Sequence[str], scanner: Scanner) -> str | None:
    """A COCO file, or one of the files that VOC and YOLO have for each image, beside images that are in no classes."""
    inner = {name for picture in pictures for name in picture.split(os.sep)[1:-1]}
    if not all(map(role_of, inner - {"images", "test"})):
        return None
    listed = scanner.files(path, (".json", ".xml", ".txt"))
    files = [] if isinstance(listed, Problem) else [os.path.join(path, name) for name in listed.names]
    apart = [file for file in files if any(map(MASK_FOLDER.fullmatch, file[len(path) :].split(os.sep)[:-1]))]
    if len(apart) * 2 > len(pictures):
        return apart[0]
    return next(
        (file for file in islice(filter(_is_json, files), _MOST_JSON_FILES) if _COCO_KEY.search(_head(file))), None
    )


def _is_json(path: str) -> bool:
    return path.lower().endswith(".json")
