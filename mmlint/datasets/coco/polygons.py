"""What is the matter with an annotation's `segmentation`."""

from __future__ import annotations

from typing import Any

from msgspec import UNSET

from mmlint.datasets.coco.facts import BoxFault

MIN_POLYGON_NUMBERS = 6
BOX_NUMBERS = 4
"""pycocotools takes the whole list for boxes if its first entry has this many numbers, and refuses fewer."""


def segmentation_faults(segmentation: Any, crowd: bool) -> list[BoxFault]:
    absent = segmentation is UNSET or segmentation is None
    if crowd:
        return [BoxFault.CROWD_WITHOUT_SEGMENTATION] if absent or not segmentation else []
    if absent:
        return [BoxFault.NO_SEGMENTATION]
    if not segmentation:
        return [BoxFault.EMPTY_SEGMENTATION]
    if isinstance(segmentation, dict):
        complete = isinstance(segmentation.get("counts"), (list, str)) and segmentation.get("size") is not None
        return [BoxFault.RLE] if complete else [BoxFault.RLE, BoxFault.BAD_RLE]
    if not isinstance(segmentation, list):
        return [BoxFault.MALFORMED_SEGMENTATION]
    invalid = []
    for polygon in segmentation:
        if not isinstance(polygon, (list, range)):
            return [BoxFault.MALFORMED_SEGMENTATION]
        if len(polygon) < MIN_POLYGON_NUMBERS or len(polygon) % 2:
            invalid.append(len(polygon))
    if not invalid:
        return []
    found = {
        BoxFault.SHORT_FIRST_POLYGON: len(segmentation[0]) <= BOX_NUMBERS,
        BoxFault.SHORT_POLYGON: min(invalid) < MIN_POLYGON_NUMBERS,
        BoxFault.ODD_POLYGON: any(length % 2 for length in invalid),
        BoxFault.NO_VALID_POLYGON: len(invalid) == len(segmentation),
    }
    return [fault for fault, holds in found.items() if holds]


def outline(segmentation: Any) -> Any:
    """A stand-in with the same faults, in which each polygon keeps only its length."""
    if not isinstance(segmentation, list):
        return segmentation
    return [range(len(polygon)) if isinstance(polygon, list) else polygon for polygon in segmentation]
