# Added ".tiff" to the suffixes that are read.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='images_left_out/one_tiff', extensions=('.jpg', '.tiff')))
