_base_ = "./base.py"

classes = "data/pets/meta/classes.txt"
data = dict(
    train=dict(type="ImageNet", ann_file="data/pets/meta/train.txt", classes=classes),
    val=dict(type="ImageNet", ann_file="data/pets/meta/val.txt", classes=classes),
)
