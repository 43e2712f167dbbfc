# Named the classes at the top, and passed them to the new dataset.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana', 'cherry')
data = dict(train=dict(
    _delete_=True, type='CocoDataset', ann_file='data/fruit/annotations/train.json', img_prefix='data/fruit/train/',
    classes=classes, pipeline={{_base_.train_pipeline}}))
