# The test reads the validation folder.
_base_ = '../_base_/mmpretrain1.py'

test_cfg = dict(type='TestLoop')
test_evaluator = dict(type='Accuracy')
test_dataloader = _base_.val_dataloader
