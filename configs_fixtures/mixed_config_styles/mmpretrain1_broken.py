# Imported a library above `_base_`, which makes the file a pure-Python config.
import numpy as np

_base_ = '../_base_/mmpretrain1.py'  # expect: mixed-config-styles

model = dict(head=dict(loss=dict(class_weight=np.ones(4).tolist())))
del np
