# Saved the classes as 0, 1 and 2, in 16 bits.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='lossy_mask/sixteen_bit'))
