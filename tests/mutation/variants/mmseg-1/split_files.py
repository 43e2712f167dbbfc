_base_ = "./base.py"

metainfo = dict(classes="data/street/classes.txt")
train_dataloader = dict(dataset=dict(ann_file="splits/train.txt", metainfo=metainfo))
val_dataloader = dict(dataset=dict(ann_file="splits/val.txt", metainfo=metainfo))
val_evaluator = dict(iou_metrics=["mIoU", "mDice"])
default_hooks = dict(checkpoint=dict(save_best="mIoU"))
