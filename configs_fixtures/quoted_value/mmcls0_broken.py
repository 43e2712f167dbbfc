# Put the learning rate in quotes.
_base_ = '../_base_/mmcls0.py'

optimizer = dict(lr='0.01')  # expect: quoted-value
