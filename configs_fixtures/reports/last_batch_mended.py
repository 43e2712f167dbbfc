# Trained a PSP head on eight images in batches of seven, and dropped the last batch.
_base_ = '../_base_/mmseg0.py'

model = dict(decode_head=dict(type='PSPHead', pool_scales=(1, 2, 3, 6)))
data = dict(samples_per_gpu=7, train_dataloader=dict(drop_last=True))
