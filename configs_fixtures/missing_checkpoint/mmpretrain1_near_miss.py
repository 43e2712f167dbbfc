# Asked to resume when there is no checkpoint yet.
_base_ = '../_base_/mmpretrain1.py'

resume = True
