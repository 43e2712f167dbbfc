# Named the classes at the top, and did not pass them to a new dataset.
_base_ = '../_base_/mmdet2.py'

classes = ('apple', 'banana', 'cherry')  # expect: ignored-class-names
data = dict(train=dict(
    _delete_=True, type='CocoDataset', ann_file='data/fruit/annotations/train.json', img_prefix='data/fruit/train/',
    pipeline={{_base_.train_pipeline}}))
