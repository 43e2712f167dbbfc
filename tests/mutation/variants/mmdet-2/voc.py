_base_ = "./base.py"

data_root = "data/VOC2007/"
data = dict(
    train=dict(type="VOCDataset", ann_file=data_root + "ImageSets/Main/train.txt", img_prefix=data_root),
    val=dict(type="VOCDataset", ann_file=data_root + "ImageSets/Main/val.txt", img_prefix=data_root),
    test=dict(type="VOCDataset", ann_file=data_root + "ImageSets/Main/val.txt", img_prefix=data_root),
)
evaluation = dict(metric="mAP")
