# Set the workers to 0, and turned persistent workers off.
_base_ = '../_base_/mmcls0.py'

data = dict(workers_per_gpu=0, persistent_workers=False)
