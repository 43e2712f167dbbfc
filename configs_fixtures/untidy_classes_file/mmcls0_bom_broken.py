# Saved the classes file with a byte order mark.
_base_ = '../_base_/mmcls0.py'

classes = 'untidy_classes_file/bom.txt'  # expect: untidy-classes-file (warning)
data = dict(train=dict(classes=classes), val=dict(classes=classes))
