"""mmrotate."""

from __future__ import annotations

from dataclasses import replace

from mmlint.toolboxes.generations import MMCV
from mmlint.toolboxes.known.mmdet import MMDET_2, MMDET_3

MMROTATE_0 = replace(
    MMDET_2,
    name="mmrotate-0",
    title="mmrotate 0.x",
    packages=("mmrotate",),
    model_keys=(),
    builds_on="mmdet",
    edits=MMCV.edits,
)
MMROTATE_1 = replace(
    MMDET_3, name="mmrotate-1", title="mmrotate 1.x", packages=("mmrotate",), model_keys=(), builds_on="mmdet"
)
