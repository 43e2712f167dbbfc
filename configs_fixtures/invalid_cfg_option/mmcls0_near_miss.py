# Gave a tuple on the command line.
# cfg-options: 'evaluation.metric_options.topk=(1,2)'
_base_ = '../_base_/mmcls0.py'
