# Set a key that the config does not have yet.
# cfg-options: optim_wrapper.clip_grad.max_norm=5
_base_ = '../_base_/mmpretrain1.py'
