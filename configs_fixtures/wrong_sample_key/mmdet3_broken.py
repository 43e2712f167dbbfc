# Left `scale_factor` out of what is packed for validation.
_base_ = '../_base_/mmdet3.py'

pack = _base_.val_dataloader.dataset.pipeline[-1]
pack.meta_keys = ('img_id', 'ori_shape', 'img_shape')  # expect: wrong-sample-key
