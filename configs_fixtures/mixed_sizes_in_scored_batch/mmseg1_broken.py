# One validation image is wide and the other tall.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(
    batch_size=2,  # expect: mixed-sizes-in-scored-batch
    dataset=dict(data_root='mixed_sizes_in_scored_batch', data_prefix=dict(img_path='images', seg_map_path='masks')))
