# Gave no class names, in a run without validation.
_base_ = '../_base_/mmseg1.py'

classes = metainfo = None
train_dataloader = dict(dataset=dict(metainfo=metainfo))
val_dataloader = val_evaluator = val_cfg = None
