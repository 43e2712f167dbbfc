# Read the same validation classes from a file.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(classes='data/street/classes.txt'))
