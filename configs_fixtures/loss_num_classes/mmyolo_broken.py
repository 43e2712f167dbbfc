# Moved YOLOv8's head to three classes, and left its assigner at COCO's 80.
_base_ = '../_base_/mmyolo.py'

model = dict(train_cfg=dict(assigner=dict(num_classes=80)))  # expect: loss-num-classes
