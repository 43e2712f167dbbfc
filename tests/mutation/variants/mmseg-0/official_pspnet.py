_base_ = "official/pspnet/pspnet_r18-d8_512x1024_80k_cityscapes.py"

classes = ("background", "road", "car")
model = dict(
    pretrained=None,
    backbone=dict(stem_channels=8, base_channels=8),
    decode_head=dict(in_channels=64, channels=16, num_classes=3),
    auxiliary_head=dict(in_channels=32, channels=8, num_classes=3),
)
img_norm_cfg = dict(mean=[120, 120, 120], std=[60, 60, 60], to_rgb=True)
train_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(type="LoadAnnotations"),
    dict(type="Resize", img_scale=(64, 64), ratio_range=(0.5, 2.0)),
    dict(type="RandomCrop", crop_size=(48, 48), cat_max_ratio=0.75),
    dict(type="RandomFlip", prob=0.5),
    dict(type="PhotoMetricDistortion"),
    dict(type="Normalize", **img_norm_cfg),
    dict(type="Pad", size=(48, 48)),
    dict(type="DefaultFormatBundle"),
    dict(type="Collect", keys=["img", "gt_semantic_seg"]),
]
test_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(
        type="MultiScaleFlipAug",
        img_scale=(96, 96),
        transforms=[
            dict(type="Resize"),
            dict(type="Normalize", **img_norm_cfg),
            dict(type="ImageToTensor", keys=["img"]),
            dict(type="Collect", keys=["img"]),
        ],
    ),
]
street = dict(type="CustomDataset", data_root="data/street", classes=classes)
data = dict(
    samples_per_gpu=4,
    workers_per_gpu=1,
    train=dict(img_dir="images/train", ann_dir="masks/train", pipeline=train_pipeline, **street),
    val=dict(img_dir="images/val", ann_dir="masks/val", pipeline=test_pipeline, **street),
)
runner = dict(max_iters=2)
evaluation = dict(interval=2)
