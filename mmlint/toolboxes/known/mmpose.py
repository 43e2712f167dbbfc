"""mmpose, which gets the general rules alone."""

from __future__ import annotations

from mmlint.records import replace
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.mmcv_run import MmcvReader


class PoseOnMmcv(MmcvReader):
    usual_trainer = False


MMPOSE_0 = replace(
    MMCV,
    name="mmpose-0",
    title="mmpose 0.x",
    packages=("mmpose",),
    reader=PoseOnMmcv,
    telltales=(
        *("TopDown", "BottomUp", "AssociativeEmbedding", "DisentangledKeypointRegressor", "PoseLifter", "Interhand3D"),
        *("ParametricMesh", "PoseWarper", "DetectAndRegress", "TopDownAffine", "BottomUpRandomAffine"),
    ),
)
MMPOSE_1 = replace(MMENGINE, name="mmpose-1", title="mmpose 1.x", packages=("mmpose",))
