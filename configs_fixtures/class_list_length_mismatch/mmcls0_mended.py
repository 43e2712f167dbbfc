# Named all four classes.
_base_ = '../_base_/mmcls0.py'

classes = ['bird', 'cat', 'dog', 'fish']
data = dict(
    train=dict(ann_file='data/pets/meta/train.txt', classes=classes),
    val=dict(ann_file='data/pets/meta/val.txt', classes=classes))
