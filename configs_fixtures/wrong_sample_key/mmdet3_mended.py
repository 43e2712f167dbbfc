# Packed `scale_factor` too.
_base_ = '../_base_/mmdet3.py'

pack = _base_.val_dataloader.dataset.pipeline[-1]
pack.meta_keys = ('img_id', 'ori_shape', 'img_shape', 'scale_factor')
