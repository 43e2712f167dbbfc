"""mmcls 0.x, and mmpretrain, which was still called mmcls in its release candidates."""

from __future__ import annotations

from dataclasses import replace

from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.classification import ClassificationOnMmcv, ClassificationOnMmengine

MMCLS_0 = replace(
    MMCV,
    name="mmcls-0",
    title="mmcls 0.x",
    packages=("mmcls",),
    reader=ClassificationOnMmcv,
    model_keys=("head",),
    sync_bn=SyncBn.CRASHES,
    persistent_workers=True,
    stacks_images=True,
    pipelines=PipelineNeeds(
        dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.IMAGE_TO_TENSOR, steps.COLLECT, steps.NORMALIZE)),
        {
            (Role.TRAIN, "Collect"): ("img", "gt_label"),
            (Role.VAL, "Collect"): ("img",),
            **{(role, "ImageToTensor"): ("img",) for role in Role},
        },
    ),
)
MMPRETRAIN_1 = replace(
    MMENGINE,
    name="mmpretrain-1",
    title="{package} 1.x",
    packages=("mmpretrain", "mmcls"),
    reader=ClassificationOnMmengine,
    model_keys=("head",),
    persistent_workers=True,
    stacks_images=True,
    loader_defaults_in="merge_args",
    pipelines=PipelineNeeds(dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.pack("PackInputs")))),
)
