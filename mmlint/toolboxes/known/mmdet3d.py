"""mmdet3d 1.x."""

from __future__ import annotations

from dataclasses import replace

from mmlint.toolboxes.generations import MMENGINE
from mmlint.toolboxes.reading.points import PointSegmentation

MMDET3D = replace(
    MMENGINE, name="mmdet3d", title="mmdet3d", packages=("mmdet3d",), reader=PointSegmentation, builds_on="mmdet"
)
