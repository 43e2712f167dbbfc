# Saved the classes file with Windows line ends.
_base_ = '../_base_/mmcls0.py'

classes = 'untidy_classes_file/windows.txt'
data = dict(train=dict(classes=classes), val=dict(classes=classes))
