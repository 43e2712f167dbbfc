# The checkpoint is this config's own.
# checkpoint: data/weights/epoch_1.pth
_base_ = '../_base_/mmpretrain1.py'

test_cfg, test_dataloader, test_evaluator = _base_.val_cfg, _base_.val_dataloader, _base_.val_evaluator
