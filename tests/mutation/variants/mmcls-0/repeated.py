_base_ = "./base.py"

data = dict(
    train=dict(
        _delete_=True,
        type="RepeatDataset",
        times=2,
        dataset=dict(
            type="CustomDataset",
            data_prefix="data/pets/train",
            ann_file="data/pets/meta/train.txt",
            pipeline={{_base_.train_pipeline}},
        ),
    )
)
