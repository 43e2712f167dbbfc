"""mmdet3d. On mmcv 1.x, which it used until 1.0, it gets the general rules alone."""

from __future__ import annotations

from mmlint.records import replace
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.points import PointSegmentation

MMDET3D = replace(
    MMENGINE, name="mmdet3d", title="mmdet3d", packages=("mmdet3d",), reader=PointSegmentation, builds_on="mmdet"
)
MMDET3D_0 = replace(
    MMCV,
    name="mmdet3d-0",
    title="mmdet3d on mmcv 1.x",
    packages=("mmdet3d",),
    telltales=("Collect3D", "DefaultFormatBundle3D", "LoadAnnotations3D", "LoadPointsFromFile"),
    builds_on="mmdet",
    required_data=("train",),
    lenient_wrappers=(*MMCV.lenient_wrappers, "CBGSDataset"),
)
