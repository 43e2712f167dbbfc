# Started with `tools/dist_train.sh config.py 8`.
# gpus: 8
# launcher: pytorch
_base_ = '../_base_/mmcls0.py'
