# Listed the classes in another order than the sorted folders.
_base_ = '../_base_/mmcls0.py'

classes = ['cat', 'dog', 'bird', 'fish']  # expect: class-order-mismatch (warning)
data = dict(train=dict(classes=classes), val=dict(classes=classes))
