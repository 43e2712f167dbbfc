_base_ = "mmpretrain::swin_transformer/swin-tiny_16xb64_in1k.py"

classes = ["bird", "cat", "dog", "fish"]
data_preprocessor = dict(num_classes=4)
model = dict(
    backbone=dict(arch=dict(_delete_=True, embed_dims=8, depths=[1, 1, 1, 1], num_heads=[1, 1, 2, 2])),
    head=dict(num_classes=4, in_channels=64),
)
train_dataloader = dict(
    batch_size=4, num_workers=1, dataset=dict(data_root="data/pets", ann_file="meta/train.txt", classes=classes)
)
val_dataloader = dict(
    batch_size=4, num_workers=1, dataset=dict(data_root="data/pets", ann_file="meta/val.txt", classes=classes)
)
val_evaluator = dict(topk=(1, 2))
param_scheduler = [dict(type="CosineAnnealingLR", by_epoch=True, T_max=1)]
train_cfg = dict(max_epochs=1)
randomness = dict(seed=0)
