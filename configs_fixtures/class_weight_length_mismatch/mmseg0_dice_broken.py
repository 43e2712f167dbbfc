# Gave a Dice loss more weights than classes.
_base_ = '../_base_/mmseg0.py'

dice = dict(type='DiceLoss', class_weight=[0.5, 1.0, 2.0, 1.0])  # expect: class-weight-length-mismatch (warning)
model = dict(decode_head=dict(loss_decode=[dice]))
