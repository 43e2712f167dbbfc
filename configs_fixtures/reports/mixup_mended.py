# Moved the head and the augments to four classes.
_base_ = '../_base_/mmcls0.py'

model = dict(
    head=dict(num_classes=4, loss=dict(type='LabelSmoothLoss', label_smooth_val=0.1)),
    train_cfg=dict(augments=[
        dict(type='BatchMixup', alpha=0.8, num_classes=4, prob=0.5),
        dict(type='BatchCutMix', alpha=1.0, num_classes=4, prob=0.5),
    ]))
data = dict(
    train=dict(type='ImageNet', data_prefix='data/pets/train', classes='data/pets/meta/classes.txt'),
    val=dict(type='ImageNet', data_prefix='data/pets/val', classes='data/pets/meta/classes.txt'))
