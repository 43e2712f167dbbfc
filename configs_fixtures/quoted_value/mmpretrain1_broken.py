# Put `False` in quotes, which makes it true.
_base_ = '../_base_/mmpretrain1.py'

model = dict(backbone=dict(norm_eval='False'))  # expect: quoted-value (warning)
