# Exported both files with their categories in the same order.
_base_ = '../_base_/mmdet3.py'

ann_file = 'data/fruit/annotations/val.json'
val_dataloader = dict(dataset=dict(data_root='', ann_file=ann_file, data_prefix=dict(img='data/fruit/val')))
val_evaluator = dict(ann_file=ann_file)
