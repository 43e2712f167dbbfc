# Started with `python tools/train.py config.py --gpus 8`.
# gpus: 8
# launcher: none
# expect: gpus-without-launcher (note)
_base_ = '../_base_/mmcls0.py'
