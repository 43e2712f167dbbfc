_base_ = "official/resnet/resnet50_8xb32_in1k.py"

classes = ("bird", "cat", "dog", "fish")
model = dict(backbone=dict(stem_channels=4, base_channels=4), head=dict(num_classes=4, in_channels=128, topk=(1,)))
data = dict(
    samples_per_gpu=8,
    workers_per_gpu=1,
    train=dict(data_prefix="data/pets/train", classes=classes),
    val=dict(data_prefix="data/pets/val", ann_file="data/pets/meta/val.txt", classes=classes),
)
evaluation = dict(metric_options=dict(topk=(1,)))
runner = dict(max_epochs=1)
