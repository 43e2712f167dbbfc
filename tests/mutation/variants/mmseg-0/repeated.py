_base_ = "./base.py"

data = dict(
    train=dict(
        _delete_=True,
        type="RepeatDataset",
        times=1,
        dataset=dict(
            type="CustomDataset",
            data_root="data/street",
            img_dir="images/train",
            ann_dir="masks/train",
            img_suffix=".jpg",
            seg_map_suffix=".png",
            classes=("background", "road", "car"),
            pipeline={{_base_.train_pipeline}},
        ),
    )
)
