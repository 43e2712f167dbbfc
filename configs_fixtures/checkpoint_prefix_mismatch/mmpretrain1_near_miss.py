# Loaded a whole classifier's checkpoint, without a prefix, into the whole model.
_base_ = '../_base_/mmpretrain1.py'

model = dict(init_cfg=dict(type='Pretrained', checkpoint='checkpoint_prefix_mismatch/classifier.pth'))
