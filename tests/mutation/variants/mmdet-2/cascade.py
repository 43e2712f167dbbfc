_base_ = "./base.py"

model = dict(
    type="CascadeRCNN",
    roi_head=dict(
        type="CascadeRoIHead",
        num_stages=2,
        stage_loss_weights=[1, 0.5],
        bbox_head=[
            dict(type="Shared2FCBBoxHead", in_channels=16, fc_out_channels=32, num_classes=3, reg_class_agnostic=True),
            dict(type="Shared2FCBBoxHead", in_channels=16, fc_out_channels=32, num_classes=3, reg_class_agnostic=True),
        ],
    ),
    train_cfg=dict(
        rcnn=[
            dict(
                assigner=dict(type="MaxIoUAssigner", pos_iou_thr=iou, neg_iou_thr=iou, min_pos_iou=iou),
                sampler=dict(type="RandomSampler", num=16, pos_fraction=0.5),
                pos_weight=-1,
            )
            for iou in (0.5, 0.6)
        ]
    ),
)
