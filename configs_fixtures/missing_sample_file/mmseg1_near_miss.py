# Has masks without an image.
_base_ = '../_base_/mmseg1.py'

prefix = dict(img_path='missing_sample_file/lost_mask/images/train', seg_map_path='data/street/masks/train')
train_dataloader = dict(dataset=dict(data_root='', data_prefix=prefix))
