_base_ = "./base.py"

classes = "data/pets/meta/classes.txt"
train_dataloader = dict(dataset=dict(ann_file="meta/train.txt", classes=classes))
val_dataloader = dict(dataset=dict(ann_file="meta/val.txt", classes=classes))
val_evaluator = [dict(type="Accuracy", topk=(1, 3)), dict(type="SingleLabelMetric", items=["precision", "recall"])]
