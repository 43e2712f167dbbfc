"""Heads: what their outputs stand for."""

from __future__ import annotations

import functools

from mmlint.toolboxes.behaviour.record import Behaviour, kin

LOSS_METHODS = """loss losses _get_loss forward_train loss_by_feat loss_by_feat_single loss_single get_targets
loss_and_target _stack_batch_gt"""
"""A head that changes one of these may give its outputs any meaning."""
_layers = functools.partial(
    Behaviour, rests_on="__init__ _init_layers forward forward_single pre_logits", check="the feature widths"
)
_targets = functools.partial(Behaviour, rests_on=f"{LOSS_METHODS} _bbox_forward_train bbox_loss")

# Classification
CLASSIFIES = kin("ClsHead")
MULTI_LABEL = kin("MultiLabelClsHead")
WITHOUT_LAYERS = _layers("ClsHead MultiLabelClsHead")
"""The scores come from the backbone."""
LINEAR = _layers("LinearClsHead")
TAKES_A_VECTOR = _layers("LinearClsHead MultiLabelLinearClsHead StackedLinearClsHead", family=True)
MULTI_TASK = _targets("MultiTaskHead")

# Segmentation
DECODES = kin("BaseDecodeHead")
PICKS_INPUTS = _layers("BaseDecodeHead", defines="_transform_inputs")
ADDS_FIRST_LEVEL = _layers("DepthwiseSeparableASPPHead")
TAKES_EVERY_LEVEL = _layers("Mask2FormerHead")
ITERATIVE = _targets("IterativeDecodeHead")
OTHER_PIXEL_TARGETS = kin("STDCHead VPDDepthHead")
"""Boundaries and depth."""
MASK_QUERIES = kin("MaskFormerHead Mask2FormerHead SideAdapterCLIPHead")
OPEN_VOCABULARY = kin("SideAdapterCLIPHead")
"""It learns from one vocabulary, and may be sized for the one that it is evaluated on."""
POOLS_BY_SCALES = _layers("PSPHead UPerHead APCHead", family=True)

# Detection
OTHER_OBJECT_TARGETS = kin("FusedSemanticHead GroundingDINOHead ATSSVLFusionHead LinearReIDHead LinearClsHead")
"""Stuff labels of another dataset, slots for text tokens, and identities."""
ONE_HOT_TARGETS = kin("YOLOXHead CenterNetHead CornerHead YOLOV3Head FCNMaskHead RTMDetHead TOODHead")
SCORED_BY_QUERY = kin("DETRHead DIIHead")
DETR = kin("DETRHead")
"""Its `class_weight` is one number."""
STAGE_ALONE = kin("DIIHead")
"""In a cascade, its scores are not averaged with those of the other stages."""
PANOPTIC_FUSION = kin("MaskFormerHead MaskFormerFusionHead")
ROI_BOXES = kin("BBoxHead")
ROI_FEATURES = _layers("BBoxHead FCNMaskHead", family=True)
UPSAMPLES_MASKS = _layers("FCNMaskHead")
SHARES_WEIGHTS = _layers("mmdet.RTMDetSepBNHead")
FULLY_CONNECTED = _layers("Shared2FCBBoxHead")
OPTIONAL_CONVOLUTIONS = kin("ConvFCBBoxHead")
FIXED_CONVOLUTIONS = kin("Shared4Conv1FCBBoxHead")
PLAIN_ROI = _targets("StandardRoIHead CascadeRoIHead")
ONE_ROI_STAGE = _targets("StandardRoIHead")
IN_STAGES = Behaviour("CascadeRoIHead")
ROI_EXTRACTOR = _layers("SingleRoIExtractor")
DENSE = _layers("AnchorHead AnchorFreeHead YOLOXHead RTMDetHead", family=True)
ANCHORED = kin("AnchorHead")
PROPOSALS = _targets("RPNHead")
USES_EVERY_LEVEL = _layers("RPNHead RetinaHead")
ASSIGNS_ANCHORS = _targets("RetinaHead ATSSHead")
SUPPRESSES_BOXES = Behaviour("RetinaHead ATSSHead FCOSHead", "get_bboxes _get_bboxes_single _bbox_post_process")
READS_SCALE_FACTOR = kin("BBoxHead AnchorHead AnchorFreeHead YOLOXHead DETRHead")
"""Other heads scale their predictions back without it."""
