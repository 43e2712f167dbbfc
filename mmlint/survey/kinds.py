"""Telling what a path holds."""

from __future__ import annotations

import os
import re

from mmlint.config.bases import CONFIG_SUFFIXES
from mmlint.datasets.facts import Problem
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.engine import UsageError
from mmlint.experiment.sources.bare import POINT_SUFFIXES, TABLE_SUFFIXES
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


def detect_kind(path: str, scanner: Scanner) -> str:
    if os.path.isdir(path):
        return _kind_of_folder(path, scanner)
    if path.lower().endswith(".json"):
        return "config" if _is_json_config(path) else "coco"
    for suffixes, kind in _BY_SUFFIX.items():
        if path.lower().endswith(suffixes):
            return kind
    raise UsageError(f"cannot tell what `{relative(path)}` holds; say it with --kind {listing(KINDS, 9, 'or')}")


def _is_json_config(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return bool(_CONFIG_KEY.search(head)) and not _COCO_KEY.search(head)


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
    if is_flat:
        # Photographs here mean that the path is one level too low.
        sample = sample_of(path, pictures, scanner)
        are_photographs = sample and all(mask.is_jpeg and mask.channels > 1 and not mask.grey for mask in sample)
        return "folders" if are_photographs else "masks"
    return "masks" if holds_indices(path, pictures, scanner) else "folders"
