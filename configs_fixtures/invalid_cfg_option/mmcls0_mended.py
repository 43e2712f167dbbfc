# Counted a transform from the start of its list.
# cfg-options: data.train.pipeline.6.type=Collect
_base_ = '../_base_/mmcls0.py'
