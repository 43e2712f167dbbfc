_base_ = "./base.py"

model = dict(roi_head=dict(bbox_head=dict(loss_cls=dict(class_weight=[1.0, 2.0, 2.0, 0.5]))))
classes = "data/fruit/classes.txt"
data = dict(
    train=dict(
        _delete_=True,
        type="RepeatDataset",
        times=2,
        dataset=dict(
            type="CocoDataset",
            ann_file="data/fruit/annotations/train.json",
            img_prefix="data/fruit/train/",
            classes=classes,
            pipeline={{_base_.train_pipeline}},
        ),
    ),
    val=dict(classes=classes),
)
