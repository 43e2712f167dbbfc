# Counted a transform from the end of its list.
# cfg-options: data.train.pipeline.-1.type=Collect
# expect: invalid-cfg-option
_base_ = '../_base_/mmcls0.py'
