# Asked mmengine to convert BN to SyncBN, which it does only with a launcher.
_base_ = '../_base_/mmpretrain1.py'

sync_bn = 'torch'
