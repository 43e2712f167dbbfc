# Changed SGD to RMSprop, which takes all of SGD's keys.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(type='RMSprop', lr=0.001)
