# Saved the masks as JPEG.
_base_ = '../_base_/mmseg1.py'

train_dataloader = dict(dataset=dict(data_root='lossy_mask/jpeg', seg_map_suffix='.jpg'))  # expect: lossy-mask
