# A checkpoint of ten classes is tested on four.
# checkpoint: missing_checkpoint/ten_classes.pth
# expect: checkpoint-class-mismatch (warning)
_base_ = '../_base_/mmpretrain1.py'

test_cfg, test_dataloader, test_evaluator = _base_.val_cfg, _base_.val_dataloader, _base_.val_evaluator
