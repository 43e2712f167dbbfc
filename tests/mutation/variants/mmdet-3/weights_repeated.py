_base_ = "./base.py"

model = dict(roi_head=dict(bbox_head=dict(loss_cls=dict(class_weight=[1.0, 2.0, 2.0, 0.5]))))
train_dataloader = dict(
    batch_sampler=dict(type="AspectRatioBatchSampler"),
    dataset=dict(_delete_=True, type="RepeatDataset", times=2, dataset=_base_.train_dataloader.dataset),
)
