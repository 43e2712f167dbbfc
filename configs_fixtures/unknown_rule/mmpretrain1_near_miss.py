# Named two rules in one comment.
_base_ = '../_base_/mmpretrain1.py'

model = dict(head=dict(num_classes=10))  # mmlint: ignore[head-num-classes, loss-num-classes]
