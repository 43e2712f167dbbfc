_base_ = "./base.py"

model = dict(
    head=dict(loss=dict(type="LabelSmoothLoss", label_smooth_val=0.1, num_classes=4)),
    train_cfg=dict(augments=[dict(type="Mixup", alpha=0.8), dict(type="CutMix", alpha=1.0)], probs=[0.5, 0.5]),
)
train_dataloader = dict(batch_size=2)  # enough batches for each augment to be drawn
