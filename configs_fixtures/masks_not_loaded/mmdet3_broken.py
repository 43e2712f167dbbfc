# Added a mask head, and loaded no masks.
_base_ = '../_base_/mmdet3.py'

mask_head = dict(type='FCNMaskHead', num_convs=1, in_channels=16, conv_out_channels=8, num_classes=3)
model = dict(
    roi_head=dict(mask_head=mask_head),  # expect: masks-not-loaded
    train_cfg=dict(rcnn=dict(mask_size=14)),
    test_cfg=dict(rcnn=dict(mask_thr_binary=0.5)))
