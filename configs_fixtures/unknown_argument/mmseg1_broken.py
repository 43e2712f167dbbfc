# Named the image folder as mmseg 0.x did.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(img_dir='images/train'))  # expect: unknown-argument
