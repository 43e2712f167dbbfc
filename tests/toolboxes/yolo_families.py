"""mmyolo's detectors as children of the tiny YOLOv8: only the head and its assigners differ."""

_WIDTHS = "num_classes=3, in_channels=[256, 512, 1024], widen_factor=0.125"
_ONE_WIDTH = "num_classes=3, in_channels=256, feat_channels=256, widen_factor=0.125"
_NECK = "neck=dict(_delete_=True, type='YOLOXPAFPN', in_channels=[256, 512, 1024], out_channels=256, **_base_.size),"
_TWO_ASSIGNERS = (
    """train_cfg=dict(initial_epoch=1, initial_assigner=dict(type='BatchATSSAssigner', num_classes=3, topk=4))"""
)
_ANCHORS = """prior_generator=dict(
    type='mmdet.YOLOAnchorGenerator', base_sizes=[[(8, 8), (16, 16), (24, 24)]] * 3, strides=[8, 16, 32])"""
_TWO_EPOCHS = "train_cfg = dict(max_epochs=2, val_interval=2)"


def _head(head, module, arguments, more=""):
    return f"bbox_head=dict(_delete_=True, type={head!r}, head_module=dict(type={module!r}, {arguments}), {more})"


FAMILIES = {
    "v5": f"model = dict({_head('YOLOv5Head', 'YOLOv5HeadModule', _WIDTHS, _ANCHORS)}, train_cfg=None)",
    "v6": f"model = dict({_head('YOLOv6Head', 'YOLOv6HeadModule', _WIDTHS)}, {_TWO_ASSIGNERS})\n{_TWO_EPOCHS}",
    "v7": f"model = dict({_head('YOLOv7Head', 'YOLOv7HeadModule', _WIDTHS, _ANCHORS)}, train_cfg=None)",
    "v8": "",
    "ppyoloe": f"model = dict({_head('PPYOLOEHead', 'PPYOLOEHeadModule', _WIDTHS)}, {_TWO_ASSIGNERS})\n{_TWO_EPOCHS}",
    "rtmdet": f"""model = dict({_NECK}
        {_head("RTMDetHead", "RTMDetSepBNHeadModule", _ONE_WIDTH)},
        train_cfg=dict(assigner=dict(_delete_=True, type='BatchDynamicSoftLabelAssigner', num_classes=3, topk=4)))""",
    "x": f"""model = dict({_NECK}
        {_head("YOLOXHead", "YOLOXHeadModule", _ONE_WIDTH)},
        train_cfg=dict(assigner=dict(_delete_=True, type='mmdet.SimOTAAssigner',
            iou_calculator=dict(type='mmdet.BboxOverlaps2D'))))""",
}
