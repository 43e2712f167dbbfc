_base_ = "official/atss/atss_r50_fpn_1x_coco.py"

classes = ("apple", "banana", "cherry")
model = dict(
    backbone=dict(depth=18, base_channels=8, init_cfg=None),
    neck=dict(in_channels=[8, 16, 32, 64], out_channels=32),
    bbox_head=dict(num_classes=3, in_channels=32, feat_channels=64, stacked_convs=1),
    test_cfg=dict(score_thr=0.0),
)
train_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(type="LoadAnnotations", with_bbox=True),
    dict(type="Resize", img_scale=(64, 64), keep_ratio=True),
    dict(type="RandomFlip", flip_ratio=0.5),
    dict(type="Normalize", mean=[120, 120, 120], std=[60, 60, 60]),
    dict(type="Pad", size_divisor=32),
    dict(type="DefaultFormatBundle"),
    dict(type="Collect", keys=["img", "gt_bboxes", "gt_labels"]),
]
test_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(
        type="MultiScaleFlipAug",
        img_scale=(64, 64),
        transforms=[
            dict(type="Resize", keep_ratio=True),
            dict(type="RandomFlip"),
            dict(type="Normalize", mean=[120, 120, 120], std=[60, 60, 60]),
            dict(type="ImageToTensor", keys=["img"]),
            dict(type="Collect", keys=["img"]),
        ],
    ),
]
data = dict(
    workers_per_gpu=0,
    train=dict(
        ann_file="data/fruit/annotations/train.json",
        img_prefix="data/fruit/train/",
        classes=classes,
        pipeline=train_pipeline,
    ),
    val=dict(
        ann_file="data/fruit/annotations/val.json",
        img_prefix="data/fruit/val/",
        classes=classes,
        pipeline=test_pipeline,
    ),
)
runner = dict(max_epochs=1)
