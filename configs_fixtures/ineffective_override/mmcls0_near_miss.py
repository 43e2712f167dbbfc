# Set a variable again, to the value that it had.
_base_ = '../_base_/mmcls0.py'

data_root = 'data/pets/'
