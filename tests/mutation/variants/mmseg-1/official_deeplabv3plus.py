_base_ = "mmseg::deeplabv3plus/deeplabv3plus_r18-d8_4xb2-80k_cityscapes-512x1024.py"

crop_size = (48, 48)
model = dict(
    data_preprocessor=dict(size=crop_size),
    pretrained=None,
    backbone=dict(stem_channels=8, base_channels=8),
    decode_head=dict(c1_in_channels=8, c1_channels=4, in_channels=64, channels=16, num_classes=3),
    auxiliary_head=dict(in_channels=32, channels=8, num_classes=3),
)
train_pipeline = [
    dict(type="LoadImageFromFile"),
    dict(type="LoadAnnotations"),
    dict(type="RandomResize", scale=(64, 64), ratio_range=(0.5, 2.0), keep_ratio=True),
    dict(type="RandomCrop", crop_size=crop_size, cat_max_ratio=0.75),
    dict(type="PhotoMetricDistortion"),
    dict(type="PackSegInputs"),
]
test_pipeline = [dict(type="LoadImageFromFile"), dict(type="LoadAnnotations"), dict(type="PackSegInputs")]
street = dict(type="BaseSegDataset", data_root="data/street", metainfo=dict(classes=("background", "road", "car")))
train_dataloader = dict(
    batch_size=4,
    num_workers=1,
    dataset=dict(
        data_prefix=dict(img_path="images/train", seg_map_path="masks/train"), pipeline=train_pipeline, **street
    ),
)
val_dataloader = dict(
    num_workers=1,
    dataset=dict(data_prefix=dict(img_path="images/val", seg_map_path="masks/val"), pipeline=test_pipeline, **street),
)
train_cfg = dict(max_iters=2, val_interval=2)
randomness = dict(seed=0)
