_base_ = "mmpretrain::resnet/resnet50_8xb32_in1k.py"

metainfo = dict(classes=("bird", "cat", "dog", "fish"))
model = dict(backbone=dict(stem_channels=4, base_channels=4), head=dict(num_classes=4, in_channels=128, topk=(1,)))
train_dataloader = dict(
    batch_size=8, num_workers=1, dataset=dict(data_root="data/pets", ann_file="meta/train.txt", metainfo=metainfo)
)
val_dataloader = dict(
    batch_size=8, num_workers=1, dataset=dict(data_root="data/pets", ann_file="meta/val.txt", metainfo=metainfo)
)
val_evaluator = dict(topk=(1,))
train_cfg = dict(max_epochs=1)
randomness = dict(seed=0)
