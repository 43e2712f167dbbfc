# The test folder was never made.
_base_ = '../_base_/mmpretrain1.py'

test_cfg = dict(type='TestLoop')
test_evaluator = dict(type='Accuracy')
test_dataset = dict(_base_.val_dataloader.dataset, data_prefix='test')  # expect: failing-test-split (note)
test_dataloader = dict(_base_.val_dataloader, dataset=test_dataset)
