# Computed a list of a few thousand entries.
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = dict(milestones=list(range(1, 3000)))
