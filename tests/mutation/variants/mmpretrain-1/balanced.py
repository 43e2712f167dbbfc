_base_ = "./base.py"

train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type="ClassBalancedDataset",
        oversample_thr=0.1,
        dataset=dict(
            type="CustomDataset",
            data_root="data/pets",
            data_prefix="train",
            ann_file="meta/train.txt",
            pipeline=_base_.train_pipeline,
        ),
    )
)
