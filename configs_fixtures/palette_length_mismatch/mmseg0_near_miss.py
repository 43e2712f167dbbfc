# Gave the background no colour, which mmseg 0.x does not check in training.
_base_ = '../_base_/mmseg0.py'

data = dict(train=dict(palette=[[128, 64, 128], [0, 0, 142]]))
