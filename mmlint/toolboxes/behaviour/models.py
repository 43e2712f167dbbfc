"""Whole models, their necks, and what prepares their batches."""

from __future__ import annotations

from mmlint.toolboxes.behaviour.record import Behaviour, kin

TRAINING_METHODS = "loss forward_train train_step forward"

CLASSIFIER = kin("ImageClassifier ImageToImageRetriever")
DEFAULT_PREPROCESSOR = {kin("ImageClassifier"): "ClsDataPreprocessor"}
BUILDS_PREPROCESSOR = kin("BaseSegmentor BaseDetector")
ENCODER_DECODER = kin("EncoderDecoder")
SLIDES = Behaviour("EncoderDecoder", "", defines="inference")
DETECTOR = Behaviour("BaseDetector", family=True)
STAGED_DETECTOR = Behaviour("SingleStageDetector TwoStageDetector", family=True)
SEMI_SUPERVISED = kin("SemiBaseDetector")
MASKS_FROM_BOXES = kin("BoxInst")
BOXES_UNLESS_MASK_HEAD = Behaviour("FasterRCNN CascadeRCNN MaskRCNN RetinaNet FCOS YOLOX ATSS GFL")
CHAINED = Behaviour("ImageClassifier EncoderDecoder SingleStageDetector TwoStageDetector", "extract_feat", family=True)
"""Features go from the backbone through the necks to the heads."""

POOL = Behaviour("GlobalAveragePooling GeneralizedMeanPooling")
POOLING_NECK = "`neck=dict(type='GlobalAveragePooling')`"
LINEAR_NECK = Behaviour("LinearNeck")
MAPS_LEVELS = Behaviour("FPN PAFPN ChannelMapper YOLOXPAFPN")
NORMALISES_A_VECTOR = Behaviour("LinearNeck NonLinearNeck StackedLinearClsHead")
POOLS_TO_ONE = Behaviour("ASPPHead BiSeNetV1 BiSeNetV2 STDCContextPathNet FastSCNN ICNet", family=True)

CLS_PREPROCESSOR = Behaviour("ClsDataPreprocessor")
SEG_PREPROCESSOR = Behaviour("SegDataPreProcessor")
DET_PREPROCESSOR = Behaviour("DetDataPreprocessor")
NO_MIXING = Behaviour("Identity")
PRETRAINED = Behaviour("PretrainedInit")
