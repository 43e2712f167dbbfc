_base_ = "./base.py"

train_dataloader = dict(
    sampler=dict(type="DefaultSampler"),
    dataset=dict(_delete_=True, type="RepeatDataset", times=2, dataset=_base_.train_dataloader.dataset),
)
train_cfg = dict(_delete_=True, type="EpochBasedTrainLoop", max_epochs=1, val_interval=1)
