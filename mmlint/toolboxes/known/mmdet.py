"""mmdetection."""

from __future__ import annotations

from dataclasses import replace

from mmlint.datasets.coco.facts import BoxFault
from mmlint.experiment.context import SyncBn
from mmlint.experiment.expectations import PipelineNeeds
from mmlint.experiment.sources.base import Role
from mmlint.toolboxes import scripts
from mmlint.toolboxes.behaviour import transforms as steps
from mmlint.toolboxes.generations import MMCV, MMENGINE
from mmlint.toolboxes.reading.detection import DetectionOnMmcv, DetectionOnMmengine

_HEADS = ("bbox_head", "roi_head", "panoptic_head")

MMDET_2 = replace(
    MMCV,
    name="mmdet-2",
    title="mmdet 2.x",
    packages=("mmdet",),
    reader=DetectionOnMmcv,
    model_keys=_HEADS,
    edits=(scripts.FILL_IN_REFERENCES, scripts.MOVE_DATA, scripts.MMCV_FLAGS),
    sync_bn=SyncBn.CRASHES,
    persistent_workers=False,
    fills_batches=True,
    required_data=("train", "val", "test"),
    val_keys_consumed=("samples_per_gpu",),
    hooks_in_tuple=False,
    pipelines=PipelineNeeds(
        {
            Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.TO_TENSOR, steps.COLLECT, steps.FLIP),
            Role.VAL: (steps.LOAD_IMAGE, steps.TEST_AUGMENT, steps.TO_TENSOR, steps.COLLECT),
        },
        {
            (Role.TRAIN, "Collect"): ("img", "gt_bboxes", "gt_labels"),
            (Role.VAL, "Collect"): ("img",),
            (Role.VAL, "ImageToTensor"): ("img",),
        },
    ),
    mask_crashes={
        BoxFault.NO_SEGMENTATION: "TypeError: 'NoneType' object is not subscriptable",
        BoxFault.EMPTY_SEGMENTATION: "IndexError: list index out of range",
        BoxFault.MALFORMED_SEGMENTATION: "TypeError, in `LoadAnnotations`",
        BoxFault.BAD_RLE: "KeyError, in `LoadAnnotations`",
        BoxFault.SHORT_FIRST_POLYGON: "TypeError: Argument 'bb' has incorrect type",
    },
)
MMDET_3 = replace(
    MMENGINE,
    name="mmdet-3",
    title="mmdet 3.x",
    packages=("mmdet",),
    reader=DetectionOnMmengine,
    model_keys=_HEADS,
    pipelines=PipelineNeeds(
        {
            Role.TRAIN: (steps.LOAD_IMAGE, steps.LOAD_LABELS, steps.pack("PackDetInputs")),
            Role.VAL: (steps.LOAD_IMAGE, steps.pack("PackDetInputs"), steps.RESIZE),
        },
        {(Role.VAL, "PackDetInputs"): ("scale_factor",)},
    ),
    mask_crashes=dict.fromkeys(
        (BoxFault.NO_SEGMENTATION, BoxFault.EMPTY_SEGMENTATION, BoxFault.CROWD_WITHOUT_SEGMENTATION), "KeyError: 'mask'"
    ),
)
