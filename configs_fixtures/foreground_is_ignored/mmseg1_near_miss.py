# Has 255 for unlabelled pixels, beside all the classes.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='mask_value_out_of_range/unlabelled'))
