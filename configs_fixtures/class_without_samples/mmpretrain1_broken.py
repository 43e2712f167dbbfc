# Has only GIF files in the folder of one class.
_base_ = '../_base_/mmpretrain1.py'

train_dataloader = dict(
    dataset=dict(data_root='class_without_samples/gif_fish',
    data_prefix='train'))  # expect: class-without-samples (warning)
