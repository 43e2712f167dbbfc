# Has larger training masks, which `Resize` brings to their images' size.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='mask_size_mismatch/doubled'))
