# Named the folder of cats "kitten" in validation, so that it sorts after "dog".
_base_ = '../_base_/mmcls0.py'

data = dict(val=dict(
    data_prefix='splits_number_classes_differently/kitten/val'))  # expect: splits-number-classes-differently (warning)
