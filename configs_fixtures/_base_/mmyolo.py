# mmyolo: a tiny YOLOv8 on three classes in COCO format.
default_scope = 'mmyolo'
data_root = 'data/fruit/'
classes = ('apple', 'banana', 'cherry')
metainfo = dict(classes=classes)
size = dict(deepen_factor=0.1, widen_factor=0.125)

model = dict(
    type='YOLODetector',
    data_preprocessor=dict(type='YOLOv5DetDataPreprocessor', mean=[0., 0., 0.], std=[255., 255., 255.]),
    backbone=dict(type='YOLOv8CSPDarknet', **size),
    neck=dict(type='YOLOv8PAFPN', in_channels=[256, 512, 1024], out_channels=[256, 512, 1024], **size),
    bbox_head=dict(
        type='YOLOv8Head',
        head_module=dict(type='YOLOv8HeadModule', num_classes=3, in_channels=[256, 512, 1024], widen_factor=0.125)),
    train_cfg=dict(assigner=dict(type='BatchTaskAlignedAssigner', num_classes=3, topk=4, use_ciou=True)),
    test_cfg=dict(multi_label=True, score_thr=0.0, nms=dict(type='nms', iou_threshold=0.7), max_per_img=1000))

load = [dict(type='LoadImageFromFile'), dict(type='LoadAnnotations', with_bbox=True)]
train_pipeline = [
    *load,
    dict(type='Mosaic', img_scale=(64, 64), pre_transform=load),
    dict(type='mmdet.RandomFlip', prob=0.5),
    dict(type='mmdet.PackDetInputs'),
]
test_pipeline = [
    dict(type='LoadImageFromFile'),
    dict(type='YOLOv5KeepRatioResize', scale=(64, 64)),
    dict(type='LetterResize', scale=(64, 64), pad_val=dict(img=114)),
    dict(type='LoadAnnotations', with_bbox=True, _scope_='mmdet'),
    dict(type='mmdet.PackDetInputs', meta_keys=('img_id', 'ori_shape', 'img_shape', 'scale_factor', 'pad_param')),
]
train_dataloader = dict(
    batch_size=2,
    num_workers=0,
    sampler=dict(type='DefaultSampler', shuffle=True),
    collate_fn=dict(type='yolov5_collate'),
    dataset=dict(
        type='YOLOv5CocoDataset',
        data_root=data_root,
        ann_file='annotations/train.json',
        data_prefix=dict(img='train/'),
        metainfo=metainfo,
        filter_cfg=dict(filter_empty_gt=False, min_size=32),
        pipeline=train_pipeline))
val_dataloader = dict(
    batch_size=1,
    num_workers=0,
    sampler=dict(type='DefaultSampler', shuffle=False),
    dataset=dict(
        type='YOLOv5CocoDataset',
        data_root=data_root,
        ann_file='annotations/val.json',
        data_prefix=dict(img='val/'),
        metainfo=metainfo,
        test_mode=True,
        pipeline=test_pipeline))
val_evaluator = dict(type='mmdet.CocoMetric', ann_file=data_root + 'annotations/val.json', metric='bbox')

optim_wrapper = dict(type='OptimWrapper', optimizer=dict(type='SGD', lr=0.0001, momentum=0.9))
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=1, val_interval=1)
val_cfg = dict(type='ValLoop')

default_hooks = dict(
    logger=dict(type='LoggerHook', interval=1),
    checkpoint=dict(type='CheckpointHook', interval=1))
load_from = None
randomness = dict(seed=0)
