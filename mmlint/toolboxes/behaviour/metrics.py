"""What scores the predictions: a metric on mmengine, and the dataset itself on mmcv 1.x."""

from __future__ import annotations

from mmlint.toolboxes.behaviour.record import Behaviour

ACCURACY = Behaviour("Accuracy")
IOU = Behaviour("IoUMetric")
COCO = Behaviour("CocoMetric")
ONE_HOT = Behaviour("SingleLabelMetric MultiLabelMetric AveragePrecision")

CLASSIFICATION_DATASET = Behaviour("mmcls.BaseDataset", "", defines="evaluate", check="the metrics")
SEGMENTATION_DATASET = Behaviour("mmseg.CustomDataset", "", defines="evaluate", check="the metrics")
COCO_DATASET = Behaviour("CocoDataset", "", defines="evaluate", check="the metrics")
VOC_DATASET = Behaviour("VOCDataset", "", defines="evaluate", check="the metrics")

SEGMENTATION_MEASURES = ("mIoU", "mDice", "mFscore")
SEGMENTATION_SCORES = tuple("auto aAcc mIoU mAcc mDice mFscore mPrecision mRecall".split())
