# Asked for top-1 accuracy only.
_base_ = '../_base_/mmcls0.py'

evaluation = dict(metric_options=dict(topk=(1, )))
