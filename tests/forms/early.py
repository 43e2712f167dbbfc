"""Slips that stop a run at its start or its first step, and their harmless look-alikes."""

from tests.command import FIXTURES
from tests.forms.form import Form
from tests.forms.late import OLD_TEST, SETTING, TEST, wrapped

ORDER, LACKS, MISSING, TYPE = "misplaced-transform", "missing-transform", "missing-setting", "unknown-type"
OLD = ("mmcls0", "mmseg0", "mmdet2")


def steps(base, expression, said="", split="train"):
    """In `expression`, `steps` is the base's pipeline."""
    source = "train_pipeline" if split == "train" else "test_pipeline"
    lines = (FIXTURES / "_base_" / f"{base}.py").read_text()
    start = lines.index("img_norm_cfg = " if base in OLD else "train_pipeline = ")
    names = {"crop_size": (64, 64)}
    exec(lines[start : lines.index("\ndata = " if base in OLD else "\ntrain_dataloader = ")], names)
    pipeline = eval(expression, {"steps": names[source]})
    setting = (
        "data = dict({}=dict(pipeline={!r}))" if base in OLD else "{}_dataloader = dict(dataset=dict(pipeline={!r}))"
    )
    return Form(base, setting.format(split, pipeline), said)


def in_views(base, expression, said=""):
    """In `expression`, `inner` is the steps inside the validation's `MultiScaleFlipAug`."""
    views = f"(lambda inner: dict(steps[1], transforms={expression}))(steps[1]['transforms'])"
    return steps(base, f"[steps[0], {views}]", said, "val")


def model(base, said="", **parts):
    return Form(base, f"model = {parts!r}", said)


def policy(base, said="", **settings):
    return Form(base, f"lr_config = {dict(_delete_=True, **settings)!r}", said)


def swin(said="", **arch):
    arch = {**dict(embed_dims=8, depths=[1, 1], num_heads=[1, 2]), **arch}
    backbone = dict(_delete_=True, type="SwinTransformer", out_indices=(1,), arch=arch, pad_small_map=True)
    return model("mmpretrain1", said, backbone=backbone, head=dict(in_channels=16))


def retina(count, said, score_thr=0.05, most=20, names=""):
    anchors = dict(type="AnchorGenerator", scales=[4], ratios=[1.0], strides=[4, 8, 16, 32, 64])
    loss = dict(type="FocalLoss", use_sigmoid=True)
    head = dict(
        type="RetinaHead", num_classes=count, in_channels=16, feat_channels=16, anchor_generator=anchors, loss_cls=loss
    )
    test = dict(
        score_thr=score_thr, nms=dict(type="nms", iou_threshold=0.5), max_per_img=most, nms_pre=50, min_bbox_size=0
    )
    kept = ", ".join(f"{name}=_base_.model.{name}" for name in ("data_preprocessor", "backbone", "neck"))
    train = "dict(_base_.model.train_cfg.rpn, sampler=dict(type='PseudoSampler'))"
    settings = f"bbox_head={head!r}, train_cfg={train}, test_cfg={test!r}"
    return Form("mmdet3", f"model = dict(_delete_=True, type='RetinaNet', {kept}, {settings})\n{names}", said)


def grouped(groups):
    return dict(norm_cfg=dict(type="GN", num_groups=groups))


def stacked(norm):
    return dict(type="StackedLinearClsHead", mid_channels=[8], norm_cfg=dict(type=norm))


def visualizer(*backends):
    return f"visualizer = {dict(type='SegLocalVisualizer', vis_backends=list(backends))!r}"


LOCAL = dict(type="LocalVisBackend")
FINISHED = "load_from, resume = 'OWN', True\n"
RESUMES = FINISHED + "train_cfg = dict(max_epochs=2)\n"
ONE_FRUIT = "{}_dataloader = dict(dataset=dict(metainfo=dict(classes=('apple',))))"
SEPARABLE = dict(
    _delete_=True, type="DepthwiseSeparableASPPHead", in_channels=64, in_index=3, channels=8, num_classes=3
)
MIXES = "model = dict(head=dict(num_classes=3), train_cfg=dict(augments=dict(type='Mixup', alpha=1.0)))"
MISSPELT = "val_dataloader = dict(dataset=dict(metainfo=dict(classes=('aple', *_base_.metainfo.classes[1:]))))"
FURTHER = (
    "train_dataloader = val_dataloader = dict(dataset=dict(metainfo=dict(classes=(*_base_.metainfo.classes, 'fig'))))"
)
DECAYS = "param_scheduler = dict(_delete_=True, type='ExponentialLR', gamma='0.9')\n"
TWO_PARTS = """
one = _base_.val_dataloader.dataset
other = dict(one, metainfo=dict(classes=(*one.metainfo.classes, 'fig')))
val_dataloader = dict(dataset=dict(_delete_=True, type='ConcatDataset', datasets=[one, other]))
"""
SHARED_OUT = """val_evaluator = dict(
    _delete_=True, type='MultiDatasetsEvaluator', dataset_prefixes=['a', 'b'], metrics=[_base_.val_evaluator] * 2
)"""
LOADS_LABELS = "dict(type='LoadAnnotations')"
BALANCED_CROP = "dict(type='RandomCrop', crop_size=(48, 48), cat_max_ratio=0.75)"

FORMS = {
    # Pipelines
    "collected twice": steps("mmseg0", "steps + steps[-1:]", ORDER),
    "collected twice by a classifier": steps("mmcls0", "steps + steps[-1:]", ORDER + "?"),
    "a key after collecting": steps("mmcls0", "steps + [dict(type='ToTensor', keys=['gt_label'])]", ORDER, "val"),
    "collected after packing": steps("mmpretrain1", "steps + [dict(type='Collect', keys=['img'])]", ORDER),
    "bundled twice": steps("mmdet2", "steps[:-1] + steps[-2:]", ORDER),
    "resized twice": steps("mmdet2", "steps[:3] + steps[2:]", ORDER),
    "resized anew": steps("mmdet2", "steps[:3] + [dict(steps[2], override=True)] + steps[3:]"),
    "boxes resized after packing": steps("mmdet3", "steps + steps[2:3]", ORDER),
    "resized at random after packing": steps(
        "mmseg1", "steps + [dict(type='RandomResize', scale=(64, 64), ratio_range=(1, 2))]", ORDER + "?"
    ),
    "padded after packing": steps("mmseg1", "steps + [dict(type='Pad', size=(64, 64))]", ORDER),
    "masks after packing": steps("mmseg1", "steps + steps[1:2]", ORDER),
    "masks in an old validation": steps("mmseg0", "[steps[0], dict(type='LoadAnnotations'), steps[1]]", SETTING, "val"),
    "a rare flip after packing": steps("mmdet3", "steps + [dict(type='RandomFlip', prob=1e-6)]", ORDER + "?", "val"),
    "loaded anew": steps("mmcls0", "steps[:3] + steps[:1] + steps[3:]", LACKS, "val"),
    "no norm to collect": steps(
        "mmdet2",
        "[steps[0], dict(steps[1], transforms=[s for s in steps[1]['transforms'] if s['type'] != 'Normalize'])]",
        LACKS,
        "val",
    ),
    "no pipeline": steps("mmpretrain1", "None", LACKS),
    "three ratios": steps("mmseg0", "[*steps[:2], dict(steps[2], ratio_range=(1, 2, 2)), *steps[3:]]", SETTING),
    "a list of sides": steps(
        "mmseg1", "[*steps[:2], dict(type='RandomResize', scale=[64, 64], ratio_range=(1, 2)), *steps[3:]]", SETTING
    ),
    "half pixels": steps("mmpretrain1", "[steps[0], dict(steps[1], scale=64.0), *steps[2:]]", SETTING),
    "a third side": steps("mmseg0", "[*steps[:3], dict(steps[3], crop_size=(64, 64, 3)), *steps[4:]]"),
    "an interpolation": steps(
        "mmpretrain1", "[steps[0], dict(steps[1], interpolation='cubic'), steps[2]]", SETTING, "val"
    ),
    "a flip without a chance": steps(
        "mmdet3", "[*steps[:3], dict(type='RandomFlip'), steps[4]]", "invalid-argument-value"
    ),
    "a list of types": steps("mmdet3", "[*steps[:3], dict(steps[3], type=['RandomFlip']), steps[4]]", SETTING),
    "a detector's key in a classifier": steps(
        "mmcls0", "[*steps[:5], dict(type='ToTensor', keys=['gt_labels']), steps[6]]", "wrong-sample-key"
    ),
    "a colour type": steps("mmpretrain1", "[dict(steps[0], color_type='gray'), *steps[1:]]", SETTING),
    "collected before packing": steps(
        "mmpretrain1", "[steps[0], dict(type='Collect', keys=['img', 'gt_label']), *steps[1:]]", ORDER + "?", "val"
    ),
    "a flip that the views switch off": in_views(
        "mmseg0", "inner[:-1] + [dict(type='RandomFlip', prob=1.0)] + inner[-1:]"
    ),
    "masks inside the views": in_views("mmseg0", f"[{LOADS_LABELS}] + inner", SETTING),
    "a tensor twice": in_views("mmdet2", "[*inner[:-2], dict(inner[-2], keys=['img', 'img']), inner[-1]]", SETTING),
    "one key without a list": steps("mmcls0", "[*steps[:5], dict(steps[5], keys='gt_label'), steps[6]]", SETTING),
    "a balanced crop without masks": steps("mmseg1", f"[steps[0], {BALANCED_CROP}, *steps[1:]]", ORDER),
    "instance masks before the image": steps("mmdet3", "[dict(steps[1], with_mask=True), steps[0], *steps[2:]]", ORDER),
    "flipped after collecting": steps(
        "mmseg0",
        "sorted(steps, key=lambda step: step['type'] == 'RandomFlip')",
        ORDER,
    ),
    "pillow on floats": steps(
        "mmcls0", "[*steps[:4], dict(type='RandomResizedCrop', size=64, backend='pillow'), *steps[4:]]", ORDER
    ),
    "a list for a kept ratio": steps(
        "mmseg1", "[steps[0], dict(type='Resize', scale=[64, 64], keep_ratio=True), *steps[2:]]", SETTING, "val"
    ),
    "three sides to scale": steps(
        "mmseg0", "[*steps[:2], dict(type='Resize', img_scale=(64, 64, 3), ratio_range=(1, 2)), *steps[3:]]", SETTING
    ),
    "no keys": steps("mmseg0", "[*steps[:-1], dict(steps[-1], keys=None)]", SETTING),
    "ratios in reverse": steps(
        "mmseg1", "[*steps[:2], dict(type='RandomResize', scale=(64, 64), ratio_range=(2, 1)), *steps[3:]]", SETTING
    ),
    "old ratios in reverse": steps(
        "mmseg0", "[*steps[:2], dict(type='Resize', img_scale=(64, 64), ratio_range=(2, 1)), *steps[3:]]", SETTING
    ),
    # Datasets and loaders
    "a wrapper around nothing": Form("mmdet2", "data = dict(train=dict(type='RepeatDataset', times=2))", SETTING),
    "an old validation of None": Form("mmcls0", "data = dict(val=None)", MISSING),
    "and no validation": Form("mmcls0", "data = dict(val=None)", "", "--no-validate"),
    "masks under None": Form(
        "mmseg1", "val_dataloader = dict(dataset=dict(data_prefix=dict(seg_map_path=None)))", SETTING
    ),
    "a list of roots": Form("mmpretrain1", "val_dataloader = dict(dataset=dict(data_root=['data/pets']))", SETTING),
    "coco in the plain type": Form("mmdet2", "data = dict(train=dict(type='CustomDataset'))", SETTING),
    "another type for validation": Form(
        "mmseg0", "data = dict(val=dict(type='CityscapesDataset'))", "class-not-in-dataset-type"
    ),
    "fewer names in training": Form("mmdet3", ONE_FRUIT.format("train"), "head-num-classes? class-names-differ?"),
    "fewer names in validation": Form("mmdet3", ONE_FRUIT.format("val"), "class-names-differ"),
    "no sampler": Form(
        "mmseg1", "train_dataloader = dict(_delete_=True, batch_size=4, dataset=_base_.train_dataloader.dataset)"
    ),
    "no workers, with a point": Form("mmdet2", "data = dict(workers_per_gpu=0.0)"),
    "a list of metainfo": Form(
        "mmpretrain1", "val_dataloader = dict(dataset=dict(metainfo=[dict(task='pets')]))", SETTING
    ),
    "a list of samplers": Form("mmseg1", "val_dataloader = dict(sampler=[dict(type='DefaultSampler')])", SETTING),
    "training in test mode": Form("mmseg0", "data = dict(train=dict(test_mode=True))", SETTING),
    "shuffled twice": Form("mmseg1", "train_dataloader = dict(shuffle=True)", SETTING),
    "dropped by two": Form(
        "mmdet3", "train_dataloader = dict(drop_last=True, batch_sampler=dict(type='AspectRatioBatchSampler'))", SETTING
    ),
    "coco as cityscapes": Form("mmdet2", "data = dict(train=dict(type='CityscapesDataset'))", SETTING),
    "no batch size": Form("mmseg1", "train_dataloader = dict(batch_size=None)", SETTING),
    "no least size": Form("mmdet3", "train_dataloader = dict(dataset=dict(filter_cfg=dict(min_size=None)))", SETTING),
    "a list of prefixes": Form("mmdet3", "val_dataloader = dict(dataset=dict(data_prefix=dict(img=['a/'])))", SETTING),
    "parts with other names": Form("mmdet3", TWO_PARTS, "class-not-in-annotations"),
    "parts with other names, shared out": Form("mmdet3", TWO_PARTS + SHARED_OUT, "class-not-in-annotations?"),
    "a prefix of None": Form("mmpretrain1", "val_dataloader = dict(dataset=dict(data_prefix=None))", SETTING),
    "no annotations": Form("mmdet3", "val_dataloader = dict(dataset=dict(ann_file=''))", SETTING),
    "a setting for the metrics on their evaluator": Form(
        "mmdet3",
        TWO_PARTS + SHARED_OUT.replace("metrics=", "classwise=True, metrics="),
        "unknown-argument class-not-in-annotations?",
    ),
    # Models
    "no head": model("mmcls0", MISSING, head=None),
    "a norm without a type": model("mmcls0", SETTING, backbone=dict(norm_cfg=dict(_delete_=True, requires_grad=True))),
    "groups that divide": model("mmseg1", decode_head=grouped(4)),
    "groups that do not": model("mmseg1", SETTING, decode_head=grouped(5)),
    "a flat norm": model("mmpretrain1", head=stacked("BN1d")),
    "a norm for maps on a vector": model("mmpretrain1", SETTING, head=stacked("BN")),
    "a deep stem of one": model("mmseg1", SETTING, backbone=dict(stem_channels=1)),
    "no convolution": model("mmseg0", SETTING, auxiliary_head=dict(num_convs=0)),
    "no convolution needed": model("mmseg0", auxiliary_head=dict(num_convs=0, channels=32)),
    "the first level": model("mmseg1", decode_head=dict(SEPARABLE, c1_in_channels=8, c1_channels=4)),
    "another first level": model(
        "mmseg1", "channel-mismatch", decode_head=dict(SEPARABLE, c1_in_channels=16, c1_channels=4)
    ),
    "two stages": swin(),
    "a stage too few": swin(SETTING, depths=[1]),
    "heads that do not divide": swin(SETTING, num_heads=[1, 3]),
    "stages for one head": Form("mmdet3", "model = dict(train_cfg=dict(rcnn=[_base_.model.train_cfg.rcnn]))", SETTING),
    "a spare class with a focal loss": retina(4, "head-num-classes?"),
    "many spare classes with a focal loss": retina(80, "head-num-classes", score_thr=0.0, most=100),
    "no anchors": model("mmdet3", SETTING, rpn_head=dict(anchor_generator=dict(scales=[]))),
    "weights for proposals": model("mmdet2", SETTING, rpn_head=dict(loss_cls=dict(class_weight=[1.0, 2.0, 0.5]))),
    "three deltas": model(
        "mmdet3", SETTING, rpn_head=dict(bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[1.0] * 3))
    ),
    "a width with a point": model("mmdet2", SETTING, roi_head=dict(bbox_roi_extractor=dict(out_channels=16.0))),
    "an unknown key of the plain nms": model(
        "mmdet3", SETTING, test_cfg=dict(rpn=dict(nms=dict(_delete_=True, Type="nms", iou_threshold=0.5)))
    ),
    "one side to pad to": model("mmseg1", SETTING, data_preprocessor=dict(size=(64,))),
    "no stem": model("mmseg1", SETTING, backbone=dict(stem_channels=None)),
    "no norm": model("mmseg1", SETTING, backbone=dict(norm_cfg=None)),
    "no width": model("mmdet2", SETTING, neck=dict(out_channels=None)),
    "groups without a count": model("mmpretrain1", SETTING, head=stacked("GN")),
    "a stage without heads": swin(depths=[1, 1, 1, 1, 1, 1]),
    "no ratios": model("mmdet3", SETTING, rpn_head=dict(anchor_generator=dict(ratios=None))),
    "no mode": model("mmseg0", SETTING, test_cfg=dict(_delete_=True, Mode="whole")),
    **{
        f"{loss} on indices in {base}": model(base, SETTING, rpn_head=dict(loss_cls=dict(type=loss)))
        for base in ("mmdet2", "mmdet3")
        for loss in ("QualityFocalLoss", "VarifocalLoss", "DiceLoss")
    },
    "no least score": model("mmdet3", SETTING, test_cfg=dict(rcnn=dict(score_thr=None))),
    "proposals with a point": model("mmdet2", SETTING, test_cfg=dict(rpn=dict(max_per_img=10.0))),
    "no settings for proposals": model("mmdet2", SETTING, train_cfg=dict(rpn=None)),
    "hard anchors": model("mmdet2", SETTING, train_cfg=dict(rpn=dict(sampler=dict(type="OHEMSampler")))),
    "boxes among anchors": model("mmdet2", SETTING, train_cfg=dict(rpn=dict(sampler=dict(add_gt_as_proposals=True)))),
    "boxes among anchors on mmengine": model(
        "mmdet3", train_cfg=dict(rpn=dict(sampler=dict(add_gt_as_proposals=True)))
    ),
    "a weight that is only stored": model(
        "mmcls0", head=dict(loss=dict(type="LabelSmoothLoss", label_smooth_val=0.1, loss_weight=None))
    ),
    "a quoted None": model("mmdet3", SETTING, backbone=dict(init_cfg="None")),
    "no overlap": model("mmdet2", SETTING, test_cfg=dict(rpn=dict(nms=dict(_delete_=True, type="nms")))),
    "an overlap by its old name": model("mmdet3", test_cfg=dict(rpn=dict(nms=dict(_delete_=True, iou_thr=0.5)))),
    "more frozen stages than stages": model("mmpretrain1", SETTING, backbone=dict(frozen_stages=5)),
    "a sampler without a type": model(
        "mmdet3", SETTING, train_cfg=dict(rcnn=dict(sampler=dict(_delete_=True, num=16, pos_fraction=0.5)))
    ),
    "a misspelt class that an untrained head does not predict": retina(3, "class-not-in-annotations?", names=MISSPELT),
    "a misspelt class among many boxes": retina(3, "class-not-in-annotations", 0.0, 1000, MISSPELT),
    "a further name for a focal head": retina(4, "class-not-in-annotations?", 0, 100, FURTHER)._replace(by_chance=True),
    "a list of RoI layers": model(
        "mmdet2", SETTING, roi_head=dict(bbox_roi_extractor=dict(roi_layer=[dict(type="RoIAlign")]))
    ),
    "an anchor sampler without a type": model(
        "mmdet2", SETTING, train_cfg=dict(rpn=dict(sampler=dict(_delete_=True, num=16, pos_fraction=0.5)))
    ),
    "layer norm as wide as the map": model("mmseg0", auxiliary_head=dict(channels=8, norm_cfg=dict(type="LN"))),
    "one delta": model("mmdet3", rpn_head=dict(bbox_coder=dict(type="DeltaXYWHBBoxCoder", target_stds=[1.0]))),
    "an overlap of None": model("mmdet2", SETTING, test_cfg=dict(rpn=dict(nms=dict(iou_threshold=None)))),
    "a mode that is never used": Form(
        "mmseg1", "model = dict(test_cfg=dict(mode='hole'))\ntrain_cfg = dict(val_begin=9)", SETTING + "?"
    ),
    # The run
    "no randomness": Form("mmseg1", "randomness = None", SETTING),
    "a scheduler without a type": Form(
        "mmpretrain1", "param_scheduler = dict(_delete_=True, gamma=0.1)", "missing-type"
    ),
    "a step at 0": policy("mmcls0", "invalid-argument-value", policy="step", step=[0]),
    "one cycle in epochs": policy("mmcls0", SETTING, policy="OneCycle", max_lr=0.01, by_epoch=True),
    "as many cycles as steps": policy("mmseg0", policy="cyclic", cyclic_times=2, by_epoch=False),
    "more cycles than steps": policy("mmseg0", SETTING, policy="cyclic", cyclic_times=3, by_epoch=False),
    "a runner without a length": Form("mmseg0", "runner = dict(_delete_=True, type='IterBasedRunner')", SETTING),
    "no power": Form("mmseg1", "param_scheduler = [dict(type='PolyLR', power=None, by_epoch=False)]", SETTING),
    "no rate": Form("mmdet2", "optimizer = dict(_delete_=True, type='SGD')", SETTING),
    "clipping without a norm": Form(
        "mmdet2", "optimizer_config = dict(grad_clip=dict(_delete_=True, max_nrom=5))", SETTING
    ),
    "a metric of None": Form("mmdet2", "evaluation = dict(metric=None)", SETTING),
    "a seed below 0": Form("mmseg1", "randomness = dict(seed=-1)", SETTING),
    "the usual start method": Form("mmseg1", "env_cfg = dict(mp_cfg=dict(mp_start_method=None))"),
    "a hook without a type": Form("mmseg1", "default_hooks = dict(timer=dict(priority='LOW'))", "missing-type"),
    "a hook that was never there": Form("mmseg1", "default_hooks = dict(visualization=None)", SETTING),
    "a log processor": Form("mmseg1", "log_processor = dict(type='Logprocessor')", TYPE),
    "two backends": Form("mmseg1", visualizer(LOCAL, dict(LOCAL, name="second"))),
    "one backend twice": Form("mmseg1", visualizer(LOCAL, LOCAL), SETTING),
    "an unknown backend": Form("mmseg1", visualizer(dict(type="TensorBoardVisBackend")), TYPE),
    "a rate of None": Form("mmseg1", "optim_wrapper = dict(optimizer=dict(lr=None))", SETTING),
    "no epochs": Form("mmpretrain1", "train_cfg = dict(max_epochs=0)", SETTING),
    "a quoted factor that is never used": Form("mmpretrain1", DECAYS, "quoted-value?"),
    "a quoted factor": Form("mmpretrain1", DECAYS + "train_cfg = dict(max_epochs=2)", "quoted-value"),
    "a tuple of metrics": Form("mmdet2", "evaluation = dict(metric=('bbox',))", SETTING),
    "proposals after boxes": Form("mmdet2", "evaluation = dict(metric=['bbox', 'proposal'], save_best='mAP')"),
    "two phases of training": Form(
        "mmcls0",
        wrapped("RepeatDataset", times=2) + "workflow = [('train', 1), ('train', 1)]",
        "incompatible-parts",
    ),
    "a backslash at the end": Form("mmdet2", r"note = 'data\\'", SETTING),
    "an apostrophe": Form("mmcls0", 'note = "it\'s"', SETTING),
    "harmless backslashes": Form("mmcls0", r"note, notes = 'data\\pets', ['C:\\Users', 'it\\\'s']"),
    "backslashes on mmengine": Form("mmseg1", r"note = 'C:\\Users\\me'"),
    "measures of None": Form("mmseg1", "val_evaluator = dict(iou_metrics=None)", SETTING),
    "a start from 0 that steps only at the end": Form(
        "mmseg1",
        "param_scheduler = [dict(type='LinearLR', start_factor=0, end=5)]",
        SETTING + " scheduler-never-steps?",
    ),
    "a misspelt interval": Form("mmseg1", "default_hooks = dict(checkpoint=dict(intreval=1))", SETTING),
    "and nothing to save": Form(
        "mmseg1", "default_hooks = dict(checkpoint=dict(intreval=1, interval=-1, save_last=False))"
    ),
    # Resuming
    "a width with no step left": Form(
        "mmpretrain1", FINISHED + "model = dict(head=dict(in_channels=32))", "channel-mismatch? resumes-finished-run?"
    ),
    "a type with no step left": Form(
        "mmpretrain1", FINISHED + "model = dict(neck=dict(type='GlobalAveragePoolin'))", TYPE + " resumes-finished-run?"
    ),
    "resumed narrower": Form(
        "mmdet3", RESUMES + "model = dict(roi_head=dict(bbox_head=dict(fc_out_channels=8)))", "unresumable-checkpoint"
    ),
    "resumed deeper": Form(
        "mmpretrain1", RESUMES + "model = dict(backbone=dict(depth=34))", "unresumable-checkpoint weights-not-loaded?"
    ),
    "resumed with another stem": Form(
        "mmpretrain1",
        RESUMES + "model = dict(backbone=dict(stem_channels=4))",
        "unresumable-checkpoint weights-not-loaded?",
    ),
    "resumed at the end with another shortcut": Form(
        "mmpretrain1",
        FINISHED + "model = dict(backbone=dict(stem_channels=4))",
        "unresumable-checkpoint resumes-finished-run? weights-not-loaded?",
    ),
    # Testing
    "a test with a list of losses": Form(
        "mmpretrain1", TEST + "model = dict(head=dict(loss=[dict(type='CrossEntropyLoss')]))", "", "", True
    ),
    "a test with a quoted weight": Form(
        "mmpretrain1", TEST + "model = dict(head=dict(loss=dict(loss_weight='1.0')))", "quoted-value?", "", True
    ),
    "a test that only saves its boxes": Form(
        "mmdet2",
        "data = dict(test={{_base_.data.val}})\nmodel = dict(roi_head=dict(bbox_head=dict(num_classes=9)))",
        "head-num-classes? checkpoint-class-mismatch?",
        "--out boxes.pkl",
        True,
    ),
    "a test that initialises nothing": Form(
        "mmpretrain1", TEST + "model = dict(backbone=dict(init_cfg='None'))", "", "", True
    ),
    "a test that pads nothing": Form("mmseg1", TEST + "model = dict(data_preprocessor=dict(size=(64,)))", "", "", True),
    "a test without its auxiliary head": Form(
        "mmseg1", TEST + "model = dict(auxiliary_head=dict(norm_cfg=dict(type='BN1d')))", "", "", True
    ),
    "a test of no model": Form("mmpretrain1", TEST + "model = None", SETTING, "", True),
    "a test with too few workers": Form(
        "mmdet2", OLD_TEST.replace("dict(test", "dict(workers_per_gpu=-1, test"), SETTING, "--eval bbox", True
    ),
    "a test of grey images": Form(
        "mmseg0", OLD_TEST + "model = dict(backbone=dict(in_channels=1))", "input-channel-mismatch", "--eval mIoU", True
    ),
    "a test with two maps": Form(
        "mmseg1", TEST + "model = dict(auxiliary_head=dict(out_channels=2))", "out-channels-mismatch", "", True
    ),
    "a test without workers": Form(
        "mmseg0", "data = dict(_delete_=True, test={{_base_.data.val}})", MISSING, "--eval mIoU", True
    ),
    "a test that mixes": Form("mmpretrain1", TEST + MIXES, "head-num-classes checkpoint-class-mismatch?", "", True),
}
