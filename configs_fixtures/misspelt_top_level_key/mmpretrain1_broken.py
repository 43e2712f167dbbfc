# Wrote `train_dataloder`, which is only a new variable.
_base_ = '../_base_/mmpretrain1.py'

train_dataloder = dict(batch_size=4)  # expect: misspelt-top-level-key (warning)
