"""Whole models, their necks, and what prepares their batches."""

from __future__ import annotations

from mmlint.toolboxes.behaviour.record import Behaviour, kin

TRAINING_METHODS = "loss forward_train train_step forward"

PREDICTING_METHODS = "val_step forward predict"
CLASSIFIER = kin("ImageClassifier ImageToImageRetriever")
NEEDS_A_HEAD = Behaviour("ImageClassifier")
UNSUPERVISED = kin("BaseSelfSupervisor")
PREPARES_BATCHES = Behaviour("ImageClassifier ImageToImageRetriever", "train_step", family=True)
DEFAULT_PREPROCESSOR = {kin("ImageClassifier"): "ClsDataPreprocessor"}
BUILDS_PREPROCESSOR = kin("BaseSegmentor BaseDetector")
ENCODER_DECODER = kin("EncoderDecoder")
SLIDES = Behaviour("EncoderDecoder", "", defines="inference")
DETECTOR = Behaviour("BaseDetector", TRAINING_METHODS, family=True)
STAGED_DETECTOR = Behaviour("SingleStageDetector TwoStageDetector", "__init__", family=True)
ONE_STAGE = Behaviour("RetinaNet FCOS YOLOX ATSS GFL RTMDet")
SEMI_SUPERVISED = kin("SemiBaseDetector")
MASKS_FROM_BOXES = kin("BoxInst")
BOXES_UNLESS_MASK_HEAD = Behaviour(
    "FasterRCNN CascadeRCNN MaskRCNN RetinaNet FCOS YOLOX ATSS GFL", "simple_test predict"
)
CHAINED = Behaviour(
    "ImageClassifier EncoderDecoder SingleStageDetector TwoStageDetector DetectionTransformer",
    "extract_feat",
    family=True,
    check="the feature widths",
)
"""Features go from the backbone through the necks to the heads."""

POOL = Behaviour("GlobalAveragePooling GeneralizedMeanPooling")
POOLING_NECK = "`neck=dict(type='GlobalAveragePooling')`"
LINEAR_NECK = Behaviour("LinearNeck")
MAPS_LEVELS = Behaviour(
    "FPN PAFPN ChannelMapper YOLOXPAFPN mmdet.CSPNeXtPAFPN", "__init__ forward", check="the feature widths"
)
NORMALISES_A_VECTOR = Behaviour("LinearNeck NonLinearNeck StackedLinearClsHead")
POOLS_TO_ONE = Behaviour(
    "ASPPHead BiSeNetV1 BiSeNetV2 STDCContextPathNet FastSCNN ICNet", "__init__ forward", family=True
)

CLS_PREPROCESSOR = Behaviour("ClsDataPreprocessor")
SEG_PREPROCESSOR = Behaviour("SegDataPreProcessor")
DET_PREPROCESSOR = Behaviour("DetDataPreprocessor")
NO_MIXING = Behaviour("Identity")
PRETRAINED = Behaviour("PretrainedInit")
MERGES_BOXES = Behaviour("DetTTAModel")
