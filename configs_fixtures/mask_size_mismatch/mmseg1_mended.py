# Has validation masks of their images' size.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(dataset=dict(data_root='data/street'))
