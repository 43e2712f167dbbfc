# Exported the validation file with its categories in reverse.
_base_ = '../_base_/mmdet3.py'

ann_file = 'splits_number_classes_differently/reversed.json'  # expect: splits-number-classes-differently (warning)
val_dataloader = dict(dataset=dict(data_root='', ann_file=ann_file, data_prefix=dict(img='data/fruit/val')))
val_evaluator = dict(ann_file=ann_file)
