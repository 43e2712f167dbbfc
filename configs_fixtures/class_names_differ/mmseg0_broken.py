# Listed the validation classes in another order.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(classes=('background', 'car', 'road')))  # expect: class-names-differ (warning)
