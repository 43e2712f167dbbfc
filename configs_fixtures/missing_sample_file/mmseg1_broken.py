# Has an image without a mask.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='missing_sample_file/lost_mask'))  # expect: missing-sample-file
