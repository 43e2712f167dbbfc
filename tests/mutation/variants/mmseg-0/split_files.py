_base_ = "./base.py"

classes = "data/street/classes.txt"
data = dict(train=dict(split="splits/train.txt", classes=classes), val=dict(split="splits/val.txt", classes=classes))
evaluation = dict(metric=["mIoU", "mDice"], save_best="mIoU")
