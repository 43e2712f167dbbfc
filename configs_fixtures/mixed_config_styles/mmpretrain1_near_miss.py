# Imported a module of the standard library above `_base_`.
import math

_base_ = '../_base_/mmpretrain1.py'

optim_wrapper = dict(optimizer=dict(lr=0.01 * math.sqrt(2)))
del math
