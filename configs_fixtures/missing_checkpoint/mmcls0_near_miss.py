# Left the path of a missing checkpoint in a variable that nothing reads.
_base_ = '../_base_/mmcls0.py'

checkpoint = 'checkpoints/resnet18.pth'
