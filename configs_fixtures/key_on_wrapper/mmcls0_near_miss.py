# Wrapped the dataset without `_delete_`, so the base's keys stay on the wrapper, which ignores them.
_base_ = '../_base_/mmcls0.py'

data = dict(train=dict(type='RepeatDataset', times=2, dataset={{_base_.data.train}}))
