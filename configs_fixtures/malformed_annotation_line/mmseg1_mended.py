# Listed the images without their suffix.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(ann_file='splits/train.txt'))
