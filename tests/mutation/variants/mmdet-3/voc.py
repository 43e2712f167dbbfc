_base_ = "./base.py"

data_root = "data/VOC2007/"
train_dataloader = dict(
    dataset=dict(
        type="VOCDataset",
        data_root=data_root,
        ann_file="ImageSets/Main/train.txt",
        data_prefix=dict(_delete_=True, sub_data_root=""),
    )
)
val_dataloader = dict(
    dataset=dict(
        type="VOCDataset",
        data_root=data_root,
        ann_file="ImageSets/Main/val.txt",
        data_prefix=dict(_delete_=True, sub_data_root=""),
    )
)
val_evaluator = dict(_delete_=True, type="VOCMetric", metric="mAP", eval_mode="11points")
