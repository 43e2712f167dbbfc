# Gave the folders other names, in their order.
_base_ = '../_base_/mmcls0.py'

classes = ['Aves', 'Felis', 'Canis', 'Pisces']
data = dict(train=dict(classes=classes), val=dict(classes=classes))
