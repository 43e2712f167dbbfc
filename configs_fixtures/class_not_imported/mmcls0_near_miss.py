# Left the module unimported, and used none of its classes.
_base_ = '../_base_/mmcls0.py'

model = dict(head=dict(type='LinearClsHead'))
