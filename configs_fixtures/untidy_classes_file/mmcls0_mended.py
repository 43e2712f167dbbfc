# Wrote one plain name on each line of the classes file.
_base_ = '../_base_/mmcls0.py'

classes = 'data/pets/meta/classes.txt'
data = dict(train=dict(classes=classes), val=dict(classes=classes))
