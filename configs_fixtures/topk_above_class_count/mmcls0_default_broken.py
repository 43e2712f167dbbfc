# Asked for no top-k, and so got the default of top-1 and top-5.
_base_ = '../_base_/mmcls0.py'

evaluation = dict(_delete_=True, interval=1, metric='accuracy')  # expect: topk-above-class-count
