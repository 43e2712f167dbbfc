# Wrapped the dataset, and set its label list on the dataset inside.
_base_ = '../_base_/mmcls0.py'

data = dict(
    train=dict(
        _delete_=True,
        type='RepeatDataset',
        times=2,
        dataset=dict(
            type='CustomDataset',
            data_prefix='data/pets/train',
            ann_file='data/pets/meta/train.txt',
            classes={{_base_.classes}},
            pipeline={{_base_.train_pipeline}})))
