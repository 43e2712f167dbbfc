_base_ = "./base.py"

model = dict(
    decode_head=dict(
        type="ASPPHead", dilations=(1, 2, 4), sampler=dict(type="OHEMPixelSampler", thresh=0.7, min_kept=1000)
    ),
    test_cfg=dict(mode="slide", crop_size=(48, 48), stride=(32, 32)),
)
