_base_ = "./base.py"

model = dict(
    head=dict(loss=dict(type="LabelSmoothLoss", label_smooth_val=0.1, num_classes=4)),
    train_cfg=dict(
        augments=[
            dict(type="BatchMixup", alpha=0.8, num_classes=4, prob=0.5),
            dict(type="BatchCutMix", alpha=1.0, num_classes=4, prob=0.5),
        ]
    ),
)
data = dict(samples_per_gpu=2)  # enough batches for each augment to be drawn
