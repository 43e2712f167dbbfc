_base_ = "./base.py"

model = dict(
    _delete_=True,
    type="FCOS",
    data_preprocessor=_base_.model.data_preprocessor,
    backbone=dict(type="MobileNetV2", widen_factor=0.25, out_indices=(2, 4, 6)),
    neck=dict(type="FPN", in_channels=[8, 24, 80], out_channels=16, num_outs=3),
    bbox_head=dict(
        type="FCOSHead",
        num_classes=3,
        in_channels=16,
        feat_channels=16,
        stacked_convs=1,
        strides=[8, 16, 32],
        regress_ranges=((-1, 16), (16, 32), (32, 1000)),
        norm_cfg=dict(type="GN", num_groups=4),
        norm_on_bbox=True,
        loss_bbox=dict(type="GIoULoss"),
    ),
    test_cfg=dict(
        nms_pre=100, min_bbox_size=-1, score_thr=0.0, nms=dict(type="nms", iou_threshold=0.5), max_per_img=100
    ),
)
