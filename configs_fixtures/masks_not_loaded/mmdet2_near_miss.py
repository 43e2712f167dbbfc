# Asked for two metrics that both need only boxes.
_base_ = '../_base_/mmdet2.py'

evaluation = dict(metric=['bbox', 'proposal'])
