"""Telling what a path holds."""

from __future__ import annotations

import os
import re

from mmlint.config.bases import CONFIG_SUFFIXES
from mmlint.datasets.facts import Problem
from mmlint.datasets.images.reader import spread_evenly
from mmlint.datasets.masks.facts import Mask
from mmlint.datasets.scanner import Scanner
from mmlint.datasets.scanning.folders import PICTURE_SUFFIXES
from mmlint.engine import UsageError
from mmlint.experiment.sources.bare import POINT_SUFFIXES, TABLE_SUFFIXES
from mmlint.report.text import relative
from mmlint.survey.bare import TITLES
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
_MASK_FOLDER = re.compile(r"masks?|labels?|annotations?|ann(_dir)?|gt(fine|coarse)?|seg(mentation\w*|_?maps?)?")
_HEAD_BYTES = 1 << 16
_SAMPLES = 9
_MOST_MASK_VALUES = 32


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
    own, parent = (
        bool(_MASK_FOLDER.fullmatch(os.path.basename(part).lower())) for part in (path, os.path.dirname(path))
    )
    if own or (parent and is_flat):
        return "masks"
    chosen = [pictures[index] for index in spread_evenly(range(len(pictures)), _SAMPLES)]
    sample = scanner.masks(path, chosen).files
    if is_flat:
        # Photographs here mean that the path is one level too low.
        are_photographs = sample and all(mask.is_jpeg and mask.channels > 1 and not mask.grey for mask in sample)
        return "folders" if are_photographs else "masks"
    return "masks" if sample and all(map(_holds_indices, sample)) else "folders"


def _holds_indices(mask: Mask) -> bool:
    """Grey pictures, such as handwritten digits, have many values or bright ones."""
    values = set(mask.values) - {255}
    is_plain = mask.channels == 1 and mask.mode != "1" and not mask.is_jpeg and set(mask.values) != {0, 255}
    return is_plain and len(values) <= _MOST_MASK_VALUES and max(values, default=0) < 200
