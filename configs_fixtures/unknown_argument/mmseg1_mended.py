# Named the image folder as mmseg 1.x does.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_prefix=dict(img_path='images/train')))
