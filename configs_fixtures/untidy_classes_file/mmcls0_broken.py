# Numbered the lines of the classes file: "0 bird".
_base_ = '../_base_/mmcls0.py'

classes = 'untidy_classes_file/numbered.txt'  # expect: untidy-classes-file (warning)
data = dict(train=dict(classes=classes), val=dict(classes=classes))
