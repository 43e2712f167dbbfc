# The run was made longer, and the base's decay still ends at iteration 2.
_base_ = '../_base_/mmseg1.py'

train_cfg = dict(max_iters=4, val_interval=4)  # expect: decay-length-mismatch (warning)
