_base_ = "./base.py"

model = dict(
    head=dict(
        type="StackedLinearClsHead",
        mid_channels=[32],
        norm_cfg=dict(type="BN1d"),
        loss=dict(class_weight=[1.0, 2.0, 0.5, 1.0]),
        cal_acc=True,
        topk=(1, 3),
    )
)
optim_wrapper = dict(
    optimizer=dict(_delete_=True, type="AdamW", lr=0.001, weight_decay=0.05), clip_grad=dict(max_norm=5.0)
)
default_hooks = dict(checkpoint=dict(save_best="accuracy/top1", max_keep_ckpts=2))
