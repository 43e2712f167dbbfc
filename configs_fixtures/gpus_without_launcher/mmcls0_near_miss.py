# Dumped by a run on eight GPUs. The script sets `gpu_ids` anew.
_base_ = '../_base_/mmcls0.py'

gpu_ids = range(8)
