# Each image is scored alone.
_base_ = '../_base_/mmseg1.py'

val_dataloader = dict(
    batch_size=1,
    dataset=dict(data_root='mixed_sizes_in_scored_batch', data_prefix=dict(img_path='images', seg_map_path='masks')))
