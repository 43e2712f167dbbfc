# Wrapped the dataset, and set its label list on the wrapper.
_base_ = '../_base_/mmcls0.py'

data = dict(
    train=dict(
        _delete_=True,
        type='RepeatDataset',
        times=2,
        ann_file='data/pets/meta/train.txt',  # expect: key-on-wrapper (warning)
        dataset={{_base_.data.train}}))
