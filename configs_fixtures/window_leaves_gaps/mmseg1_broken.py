# The window was made smaller, but not its stride.
_base_ = '../_base_/mmseg1.py'

model = dict(test_cfg=dict(mode='slide', crop_size=(16, 16), stride=(24, 24)))  # expect: window-leaves-gaps
