# Named a checkpoint that was never downloaded.
_base_ = '../_base_/mmcls0.py'

load_from = 'checkpoints/resnet18.pth'  # expect: missing-checkpoint
