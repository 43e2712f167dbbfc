# Set the workers to 0 for debugging.
_base_ = '../_base_/mmcls0.py'

data = dict(workers_per_gpu=0)  # expect: persistent-workers-without-workers
