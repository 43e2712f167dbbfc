# Listed a milestone for every tenth of a billion steps.
# not trained: the limit is mmlint's own
_base_ = '../_base_/mmpretrain1.py'

param_scheduler = dict(milestones=list(range(10, 10**9, 10)))  # expect: config-too-large
