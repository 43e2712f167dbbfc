# Asked for the box metric only.
_base_ = '../_base_/mmdet2.py'

evaluation = dict(metric='bbox')
