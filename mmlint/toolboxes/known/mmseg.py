"""mmsegmentation."""

from __future__ import annotations

from dataclasses import replace

from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.behaviour.datasets import REPEAT
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.segmentation import SegmentationOnMmcv, SegmentationOnMmengine

MMSEG_0 = replace(
    MMCV,
    name="mmseg-0",
    title="mmseg 0.x",
    packages=("mmseg",),
    reader=SegmentationOnMmcv,
    model_keys=("decode_head",),
    sync_bn=SyncBn.CONVERTED_BY_SCRIPT,
    persistent_workers=True,
    drops_last=True,
    lenient_wrappers=(REPEAT,),
    pipelines=PipelineNeeds(
        {
            Role.TRAIN: (
                steps.LOAD_IMAGE,
                steps.LOAD_LABELS,
                steps.TO_TENSOR,
                steps.COLLECT,
                steps.FLIP,
                steps.NORMALIZE,
            ),
            Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT, steps.NORMALIZE),
        },
        {
            (Role.TRAIN, "Collect"): ("img", "gt_semantic_seg"),
            (Role.VAL, "Collect"): ("img",),
            (Role.VAL, "ImageToTensor"): ("img",),
        },
    ),
)
MMSEG_1 = replace(
    MMENGINE,
    name="mmseg-1",
    title="mmseg 1.x",
    packages=("mmseg",),
    reader=SegmentationOnMmengine,
    model_keys=("decode_head",),
    pipelines=PipelineNeeds(dict.fromkeys(Role, (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackSegInputs")))),
)
