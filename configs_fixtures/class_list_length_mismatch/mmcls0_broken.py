# Left a name out, with labels that come from a list.
_base_ = '../_base_/mmcls0.py'

classes = ['bird', 'cat', 'dog']  # expect: class-list-length-mismatch (warning)
data = dict(
    train=dict(ann_file='data/pets/meta/train.txt', classes=classes),
    val=dict(ann_file='data/pets/meta/val.txt', classes=classes))
