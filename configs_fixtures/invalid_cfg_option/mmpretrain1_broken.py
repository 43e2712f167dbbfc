# Named a transform beyond the end of its list.
# cfg-options: train_dataloader.dataset.pipeline.4.prob=0.2
# expect: invalid-cfg-option
_base_ = '../_base_/mmpretrain1.py'
