# Named a class twice.
_base_ = '../_base_/mmseg0.py'

classes = ('background', 'road', 'road')  # expect: duplicate-class-name (warning)
data = dict(train=dict(classes=classes), val=dict(classes=classes))
