# The assigner counts the classes as the head does.
_base_ = '../_base_/mmyolo.py'

model = dict(
    bbox_head=dict(head_module=dict(num_classes=3)),
    train_cfg=dict(assigner=dict(num_classes=3)))
