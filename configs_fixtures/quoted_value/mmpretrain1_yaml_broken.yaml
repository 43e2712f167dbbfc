# Wrote the learning rate as YAML reads a string.
_base_: ../_base_/mmpretrain1.py
optim_wrapper: {optimizer: {lr: 1e-3}}  # expect: quoted-value
