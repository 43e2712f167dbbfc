_base_ = "./base.py"

model = dict(
    decode_head=dict(type="PSPHead", pool_scales=(1, 2, 3, 6), loss_decode=dict(class_weight=[0.5, 1.0, 2.0])),
    auxiliary_head=dict(loss_decode=dict(class_weight=[0.5, 1.0, 2.0])),
)
