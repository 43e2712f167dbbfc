_base_ = "./base.py"

model = dict(head=dict(loss=dict(class_weight=[1.0, 2.0, 0.5, 1.0]), cal_acc=True, topk=(1, 3)))
evaluation = dict(metric=["accuracy", "f1_score"], metric_options=dict(topk=(1, 3)), save_best="auto")
optimizer = dict(_delete_=True, type="AdamW", lr=0.001, weight_decay=0.05)
lr_config = dict(_delete_=True, policy="CosineAnnealing", min_lr=0, warmup="linear", warmup_iters=2, warmup_ratio=0.1)
