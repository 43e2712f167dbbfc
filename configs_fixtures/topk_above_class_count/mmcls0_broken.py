# Kept top-5 accuracy for four classes.
_base_ = '../_base_/mmcls0.py'

evaluation = dict(metric_options=dict(topk=(1, 5)))  # expect: topk-above-class-count
