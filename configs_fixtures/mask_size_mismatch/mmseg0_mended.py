# Has validation masks of their images' size.
_base_ = '../_base_/mmseg0.py'

data = dict(val=dict(data_root='data/street', ann_dir='masks/val'))
