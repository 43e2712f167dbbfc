# Picked the first three of the type's own classes.
_base_ = '../_base_/mmseg0.py'

dataset = dict(
    type='CityscapesDataset', classes=('road', 'sidewalk', 'building'), img_suffix='.jpg', seg_map_suffix='.png')
data = dict(train=dataset, val=dataset)
