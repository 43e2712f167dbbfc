_base_ = "official/swin_transformer/swin-tiny_16xb64_in1k.py"

classes = "data/pets/meta/classes.txt"
model = dict(
    backbone=dict(arch=dict(_delete_=True, embed_dims=8, depths=[1, 1, 1, 1], num_heads=[1, 1, 2, 2])),
    head=dict(num_classes=4, in_channels=64),
    train_cfg=dict(
        augments=[
            dict(type="BatchMixup", alpha=0.8, num_classes=4, prob=0.5),
            dict(type="BatchCutMix", alpha=1.0, num_classes=4, prob=0.5),
        ]
    ),
)
data = dict(
    samples_per_gpu=2,
    workers_per_gpu=1,
    train=dict(data_prefix="data/pets/train", classes=classes),
    val=dict(data_prefix="data/pets/val", ann_file=None, classes=classes),
)
evaluation = dict(interval=1, metric_options=dict(topk=(1, 2)))
runner = dict(max_epochs=1)
