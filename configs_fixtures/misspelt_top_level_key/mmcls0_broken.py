# Wrote `optimiser`, which is only a new variable.
_base_ = '../_base_/mmcls0.py'

optimiser = dict(lr=0.001)  # expect: misspelt-top-level-key (warning)
