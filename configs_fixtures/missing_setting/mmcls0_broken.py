# Replaced `data`, and did not repeat the validation set.
_base_ = '../_base_/mmcls0.py'

data = dict(_delete_=True, samples_per_gpu=8, workers_per_gpu=1, train={{_base_.data.train}})  # expect: missing-setting
