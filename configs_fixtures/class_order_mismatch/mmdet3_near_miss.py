# Listed the classes in any order for VOC data, whose labels follow the config.
_base_ = '../_base_/mmdet3.py'

voc = dict(
    type='VOCDataset',
    data_root='data/VOC2007',
    data_prefix=dict(_delete_=True, sub_data_root=''),
    metainfo=dict(classes=('cherry', 'apple', 'banana')))
train_dataloader = dict(dataset=dict(voc, ann_file='ImageSets/Main/train.txt'))
val_dataloader = dict(dataset=dict(voc, ann_file='ImageSets/Main/val.txt'))
val_evaluator = dict(_delete_=True, type='VOCMetric')
