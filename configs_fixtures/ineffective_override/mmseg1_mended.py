# Set `crop_size`, and passed it on.
_base_ = '../_base_/mmseg1.py'

crop_size = (32, 32)
model = dict(data_preprocessor=dict(size=crop_size))
_base_.train_dataloader.dataset.pipeline[3].crop_size = crop_size
