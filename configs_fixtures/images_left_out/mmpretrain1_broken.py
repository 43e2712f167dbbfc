# Has one image that ends in ".tiff".
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='images_left_out/one_tiff', data_prefix='train'))  # expect: images-left-out (warning)
