# Has larger training masks, which `Resize` brings to their images' size.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(data_root='mask_size_mismatch/doubled'))
