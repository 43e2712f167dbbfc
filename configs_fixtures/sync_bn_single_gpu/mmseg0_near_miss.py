# Left SyncBN in a variable that the model does not use.
_base_ = '../_base_/mmseg0.py'

distributed_norm_cfg = dict(type='SyncBN')
