# Asked for the training accuracy of mixed batches.
_base_ = '../_base_/mmpretrain1.py'

model = dict(
    head=dict(cal_acc=True),  # expect: loss-label-mismatch
    train_cfg=dict(augments=dict(type='Mixup', alpha=0.2)))
