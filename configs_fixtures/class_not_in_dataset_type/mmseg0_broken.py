# Kept a public dataset's type for classes of their own.
_base_ = '../_base_/mmseg0.py'

data = dict(
    train=dict(type='CityscapesDataset', img_suffix='.jpg', seg_map_suffix='.png'))  # expect: class-not-in-dataset-type
