"""Further forms of the late faults, in every toolbox that has them, each with what mmlint must say."""

from tests.forms.form import Form


def best(key, **more):
    return f"default_hooks = dict(checkpoint={dict(save_best=key, **more)!r})\n"


def hook(**settings):
    return f"custom_hooks = [{settings!r}]\n"


def yolo_rate(**settings):
    return f"default_hooks = dict(param_scheduler={dict(type='YOLOv5ParamSchedulerHook', **settings)!r})\n"


def wrapped(kind, split="train", **settings):
    inner = f"dataset={{{{_base_.data.{split}}}}}"
    return f"data = dict({split}=dict(_delete_=True, type={kind!r}, {inner}, **{settings!r}))\n"


def loaded(steps):
    return f"val_dataloader = dict(dataset=dict(pipeline={[dict(type='LoadImageFromFile'), *steps]!r}))\n"


KEY, RULE, PARTS, SETTING = "unknown-metric-key", "metric-direction", "incompatible-parts", "invalid-setting"
RANGE, RESUME = "scheduler-out-of-range", "unresumable-checkpoint"
TWO, THREE = "train_cfg = dict(max_epochs=2)\n", "runner = dict(max_epochs=3)\n"
TEST = "test_cfg, test_dataloader, test_evaluator = dict(), _base_.val_dataloader, _base_.val_evaluator\n"
OLD_TEST = "data = dict(test={{_base_.data.val}})\n"
UNLABELLED = """data = dict(test=dict(type='CustomDataset', img_dir='data/street/images/val',
    classes={{_base_.classes}},
    pipeline={{_base_.test_pipeline}}))"""
MIXED = "data = dict(val=dict(data_root='mixed', img_dir='images', ann_dir='masks'))\n"
PHASES = "workflow = [('train', 1), ('val', 1)]\n"
LABELS = "val_evaluator = dict(_delete_=True, type='SingleLabelMetric', **{!r})\n".format
VOC = "val_evaluator = dict(_delete_=True, type='VOCMetric', iou_thrs=[0.5, 0.75])\n"
TWICE = """both = [_base_.val_dataloader.dataset] * 2
val_dataloader = dict(dataset=dict(_delete_=True, type='ConcatDataset', datasets=both))
val_evaluator = dict(_delete_=True, type='MultiDatasetsEvaluator',
    metrics=[_base_.val_evaluator] * 2,
    dataset_prefixes=%r)
"""
UNET = """model = dict(
    backbone=dict(_delete_=True, type='UNet', base_channels=4, num_stages=4, strides=(1,) * 4, enc_num_convs=(1,) * 4,
        dec_num_convs=(1,) * 3, downsamples=(True,) * 3, enc_dilations=(1,) * 4, dec_dilations=(1,) * 3),
    decode_head=dict(in_channels=4), auxiliary_head=None, test_cfg=%r)
"""
SWIN = """model = dict(head=dict(in_channels=32), backbone=dict(_delete_=True, type='SwinTransformer',
    out_indices=(2,), arch=dict(embed_dims=8, depths=[1] * 3, num_heads=[1] * 3), window_size=%d))
"""
RESUMES = "load_from, resume = 'OWN', True\n" + TWO
OLD_RESUMES = "resume_from = 'OWN'\n" + THREE
FIVE = "model = dict(head=dict(num_classes=5))\n"
SLIDE = dict(mode="slide", stride=(16, 16))
WRITES = "test_evaluator = dict(test_evaluator, format_only=True)\n"

FORMS = {
    # Results
    "another prefix": Form("mmdet3", "val_evaluator = dict(prefix='fruit')\n" + best("coco/bbox_mAP"), KEY),
    "masks are not scored": Form("mmdet3", best("coco/segm_mAP"), KEY),
    "narrowed items": Form("mmdet3", "val_evaluator = dict(metric_items=['mAP'])\n" + best("coco/bbox_mAP_50"), KEY),
    "wrong item": Form("mmdet3", "val_evaluator = dict(metric_items=['mAP_60'])", SETTING),
    "class without classwise": Form("mmdet3", best("coco/apple_precision"), KEY),
    "proposals": Form("mmdet3", "val_evaluator = dict(metric='proposal')\n" + best("coco/AR@300")),
    "second of a list": Form("mmdet3", best(["coco/bbox_mAP", "coco/mAP"]), KEY),
    "voc overlap": Form("mmdet3", VOC + best("pascal_voc/AP75", rule="greater")),
    "voc overlap without rule": Form("mmdet3", VOC + best("pascal_voc/AP75"), RULE),
    "voc without prefix": Form("mmdet3", VOC + best("mAP"), KEY),
    "one of several datasets": Form("mmdet3", TWICE % ["a", "b"] + best("b/coco/bbox_mAP")),
    "none of several datasets": Form("mmdet3", TWICE % ["a", "b"] + best("coco/bbox_mAP"), KEY),
    "too few dataset prefixes": Form("mmdet3", TWICE % ["a"], SETTING),
    "top-k not asked for": Form("mmpretrain1", best("accuracy/top2"), KEY),
    "thresholds": Form("mmpretrain1", "val_evaluator = dict(thrs=(0.0, 0.3))\n" + best("accuracy/top1_thr-0.30")),
    "thresholds rename": Form("mmpretrain1", "val_evaluator = dict(thrs=(0.0, 0.3))\n" + best("accuracy/top1"), KEY),
    "f1 without rule": Form("mmpretrain1", LABELS({}) + best("single-label/f1-score"), RULE),
    "micro average": Form("mmpretrain1", LABELS(dict(average="micro")) + best("single-label/precision_micro")),
    "list of classes": Form("mmpretrain1", LABELS(dict(average=None)) + best("auto"), KEY),
    "auto takes recall": Form("mmpretrain1", LABELS(dict(items=["recall"])) + best("auto"), RULE),
    "strict stop": Form("mmpretrain1", hook(type="EarlyStoppingHook", monitor="loss", strict=True), KEY),
    "lax stop": Form("mmdet3", hook(type="EarlyStoppingHook", monitor="bbox_mAP"), KEY + "?"),
    "plateau backwards": Form(
        "mmpretrain1", TWO + "param_scheduler = [dict(type='ReduceOnPlateauLR', monitor='accuracy/top1')]", RULE + "?"
    ),
    "plateau by iteration": Form("mmseg1", "param_scheduler = [dict(type='ReduceOnPlateauLR')]", KEY),
    "plateau never looks": Form("mmpretrain1", "param_scheduler = [dict(type='ReduceOnPlateauLR')]", KEY + "?"),
    "best of nothing": Form(
        "mmseg1", "val_evaluator = dict(format_only=True, output_dir='out')\n" + best("mIoU"), KEY + "?"
    ),
    "old top-k": Form("mmcls0", "evaluation = dict(save_best='accuracy')", KEY),
    "old single k": Form("mmcls0", "evaluation = dict(save_best='accuracy', metric_options=dict(topk=1))"),
    "old f1": Form("mmcls0", "evaluation = dict(metric='f1_score', save_best='f1_score')", RULE),
    "old dice": Form("mmseg0", "evaluation = dict(save_best='mDice')", KEY),
    "old class": Form("mmseg0", "evaluation = dict(save_best='IoU.road', rule='greater')"),
    "old absent class": Form("mmseg0", "evaluation = dict(save_best='IoU.tree', rule='greater')", KEY),
    "old lowest": Form("mmseg0", "evaluation = dict(save_best='mIoU', rule='less')", RULE + "?"),
    "old prefix": Form("mmdet2", "evaluation = dict(save_best='coco/bbox_mAP')", KEY),
    "old concatenation": Form(
        "mmdet2", "data = dict(val=[{{_base_.data.val}}] * 2)\nevaluation = dict(save_best='1_bbox_mAP')"
    ),
    "old option": Form("mmdet2", "evaluation = dict(iou_thr=0.5)", SETTING),
    "old repeated val": Form("mmcls0", wrapped("RepeatDataset", "val", times=2), PARTS),
    # Sizes and samples
    "unet window": Form("mmseg1", UNET % dict(SLIDE, crop_size=(36, 36)), "input-size-mismatch"),
    "unet fitting window": Form("mmseg1", UNET % dict(SLIDE, crop_size=(32, 32))),
    "old unet window": Form("mmseg0", UNET % dict(SLIDE, crop_size=(32, 36)), "input-size-mismatch"),
    "old unet": Form("mmseg0", UNET % dict(mode="whole")),
    "unet training": Form(
        "mmseg1", UNET.replace("None", "None, data_preprocessor=dict(size=(68, 68))") % {}, "input-size-mismatch"
    ),
    "old swin": Form("mmcls0", SWIN % 5, "input-size-mismatch"),
    "old fitting swin": Form("mmcls0", SWIN % 4),
    "old gaps": Form(
        "mmseg0", "model = dict(test_cfg=dict(mode='slide', crop_size=(64, 16), stride=(8, 20)))", "window-leaves-gaps"
    ),
    "two windows": Form("mmseg1", "model = dict(test_cfg=dict(mode='slide', crop_size=(32, 32), stride=(48, 48)))"),
    "one stride": Form("mmseg1", "model = dict(test_cfg=dict(mode='slide', crop_size=(32, 32), stride=16))", SETTING),
    "old mixed batch": Form(
        "mmseg0",
        MIXED + "data['val_dataloader'] = dict(samples_per_gpu=2)",
        "mixed-sizes-in-scored-batch",
    ),
    "old training batch": Form("mmseg0", MIXED),
    "no masks": Form("mmseg1", loaded([dict(type="PackSegInputs")]), "missing-transform"),
    "normalised twice": Form(
        "mmpretrain1",
        loaded([dict(type="Normalize", mean=[1, 1, 1], std=[2, 2, 2]), dict(type="PackInputs")]),
        "normalisation-mismatch?",
    ),
    "not downloaded": Form(
        "mmpretrain1",
        "val_dataloader = dict(dataset=dict(_delete_=True, type='MNIST', data_root='data', split='test',"
        " download=False, metainfo=dict(classes=_base_.classes), pipeline=[dict(type='PackInputs')]))",
        "missing-path",
    ),
    # The schedule
    "begins by iteration": Form(
        "mmdet3", "param_scheduler = [dict(type='ConstantLR', begin=500, by_epoch=False)]", RANGE
    ),
    "begins by epoch": Form("mmseg1", "param_scheduler = [dict(type='PolyLR', begin=1)]", RANGE),
    "ends before": Form("mmseg1", "param_scheduler = [dict(type='ConstantLR', begin=2, end=1, by_epoch=False)]", RANGE),
    "cycle to its last step": Form(
        "mmseg1",
        "train_cfg = dict(max_iters=6)\nparam_scheduler = [dict(type='OneCycleLR', total_steps=5, by_epoch=False)]",
    ),
    "cycle one step more": Form(
        "mmseg1",
        "train_cfg = dict(max_iters=7)\nparam_scheduler = [dict(type='OneCycleLR', total_steps=5, by_epoch=False)]",
        RANGE,
    ),
    "old cycle": Form(
        "mmcls0", THREE + "lr_config = dict(_delete_=True, policy='OneCycle', max_lr=0.1, total_steps=4)", RANGE
    ),
    "old restarts": Form(
        "mmcls0", THREE + "lr_config = dict(_delete_=True, policy='CosineRestart', periods=[2], min_lr=0)", RANGE
    ),
    "old whole restarts": Form(
        "mmcls0", THREE + "lr_config = dict(_delete_=True, policy='CosineRestart', periods=[3], min_lr=0)"
    ),
    "old epochs": Form("mmseg0", "lr_config = dict(by_epoch=True)", "scheduler-never-steps?"),
    "old warm-up in epochs": Form(
        "mmseg0", "lr_config = dict(warmup='linear', warmup_iters=1, warmup_by_epoch=True)", SETTING
    ),
    "late milestones": Form("mmdet2", "lr_config = dict(step=[8, 11])", "scheduler-never-steps?"),
    "warm-up in epochs": Form("mmdet3", "param_scheduler = [dict(type='LinearLR', end=500)]", "warm-up-outlasts-run?"),
    "warm-up from 0": Form(
        "mmseg1", "param_scheduler = [dict(type='LinearLR', start_factor=0, by_epoch=False)]", SETTING
    ),
    "converted iterations": Form(
        "mmdet3", "param_scheduler = [dict(type='ConstantLR', by_epoch=False, convert_to_iter_based=True)]", SETTING
    ),
    "cosine climbs": Form(
        "mmseg1",
        "train_cfg = dict(max_iters=4)\nparam_scheduler = [dict(type='CosineAnnealingLR', T_max=2, by_epoch=False)]",
        "decay-length-mismatch?",
    ),
    "yolo decay": Form("mmyolo", yolo_rate(max_epochs=300, warmup_mim_iter=1), "decay-length-mismatch?"),
    "yolo warm-up": Form("mmyolo", yolo_rate(max_epochs=1), "warm-up-outlasts-run?"),
    "yolo schedule": Form("mmyolo", yolo_rate(max_epochs=1, warmup_mim_iter=1)),
    "cosine cut off": Form(
        "mmpretrain1", "param_scheduler = [dict(type='CosineAnnealingLR', T_max=100)]\n" + TWO, "decay-length-mismatch?"
    ),
    "decay cut off": Form(
        "mmseg1", "param_scheduler = [dict(type='PolyLR', end=100, by_epoch=False)]", "decay-length-mismatch?"
    ),
    "saves at the end": Form(
        "mmseg1",
        "train_cfg = dict(max_iters=4)\nparam_scheduler = None\ndefault_hooks = dict(checkpoint=dict(by_epoch=True))",
        "checkpoints-not-saved?",
    ),
    "two gaps": Form(
        "mmdet3", "default_hooks = dict(checkpoint=dict(filename_tmpl='{}_{}.pth'))", "invalid-checkpoint-name"
    ),
    "old late validation": Form("mmdet2", "evaluation = dict(interval=5, save_best='mAP')", "never-validated?"),
    "never scored": Form("mmseg1", "train_cfg = dict(val_begin=9)\n" + loaded([dict(type="PackSegInputs")])),
    # Later stages
    "switch builds late": Form(
        "mmdet3",
        hook(type="PipelineSwitchHook", switch_epoch=0, switch_pipeline=[dict(type="Resizee")]),
        "unknown-type",
    ),
    "switch never builds": Form(
        "mmdet3", hook(type="PipelineSwitchHook", switch_epoch=1, switch_pipeline=[dict(type="Resizee")])
    ),
    "two stages": Form(
        "mmdet3",
        "train_dataloader = dict(dataset=dict(_delete_=True, type='MultiImageMixDataset',"
        " pipeline=[_base_.train_pipeline[-1]],"
        " dataset=dict(_base_.train_dataloader.dataset, pipeline=_base_.train_pipeline[:-1])))\n"
        + hook(type="YOLOXModeSwitchHook"),
        PARTS,
    ),
    "phase of a wrapper": Form("mmcls0", wrapped("RepeatDataset", times=1) + PHASES, PARTS),
    "phase": Form("mmcls0", PHASES),
    "three phases": Form("mmcls0", "workflow = [('train', 1), ('val', 1), ('train', 1)]", SETTING),
    "old decay": Form(
        "mmseg0",
        "optimizer = dict(_delete_=True, type='AdamW', lr=0.001,"
        " paramwise_cfg=dict(custom_keys=dict(norm=dict(decay_mult=0))))",
        "decay-factor-without-decay",
    ),
    # Flags
    "scaling without a base": Form("mmdet3", "", "missing-setting", "--auto-scale-lr"),
    "scaling": Form("mmpretrain1", "auto_scale_lr = dict(base_batch_size=16)", "", "--auto-scale-lr"),
    "path to a switch": Form("mmseg1", "", "invalid-flag", "--resume OWN"),
    "old bare resume": Form("mmdet2", "", "invalid-flag", "--resume"),
    "unvalidated": Form("mmcls0", "evaluation = dict(save_best='nope')", "", "--no-validate --seed 1"),
    # Resuming and loading
    "resumes": Form("mmpretrain1", RESUMES),
    "resumes by flag": Form("mmdet3", "", "resumes-finished-run?", "--resume OWN"),
    "flag drops weights": Form("mmdet3", "load_from = 'OWN'", "does-not-resume?", "--resume"),
    "flag keeps weights": Form("mmseg1", "load_from = 'OWN'", "resumes-finished-run?", "--resume"),
    "another optimizer": Form(
        "mmpretrain1", RESUMES + "optim_wrapper = dict(optimizer=dict(_delete_=True, type='AdamW'))", RESUME
    ),
    "finished by another optimizer": Form(
        "mmpretrain1",
        "load_from, resume = 'OWN', True\noptim_wrapper = dict(optimizer=dict(_delete_=True, type='Adam'))",
        f"{RESUME} resumes-finished-run?",
    ),
    "other groups": Form("mmpretrain1", RESUMES + "optim_wrapper = dict(paramwise_cfg=dict(bias_lr_mult=2))", RESUME),
    "another box head": Form(
        "mmdet3", RESUMES + "model = dict(roi_head=dict(bbox_head=dict(num_classes=2)))", f"{RESUME} head-num-classes?"
    ),
    "old resumes": Form("mmdet2", OLD_RESUMES),
    "old shortened flag": Form("mmcls0", "", "resumes-finished-run?", "--resume OWN"),
    "old other optimizer": Form("mmcls0", OLD_RESUMES + "optimizer = dict(_delete_=True, type='Adam')", RESUME),
    "old other head": Form("mmcls0", OLD_RESUMES + FIVE, f"{RESUME} head-num-classes?"),
    "old auto resume": Form("mmdet2", "auto_resume = True", "does-not-resume?"),
    "another depth": Form(
        "mmpretrain1", "load_from = 'OWN'\nmodel = dict(backbone=dict(depth=34))", "weights-not-loaded?"
    ),
    "another width": Form(
        "mmcls0",
        "model = dict(head=dict(in_channels=128), backbone=dict(stem_channels=16, base_channels=16,"
        " init_cfg=dict(type='Pretrained', checkpoint='OWN', prefix='backbone')))",
        "weights-not-loaded?",
    ),
    "another backbone": Form("mmcls0", SWIN % 4 + "load_from = 'OWN'", "weights-not-loaded?"),
    # Testing
    "test": Form("mmpretrain1", TEST, "", "--tta", True),
    "test ignores training": Form(
        "mmseg1",
        TEST + "train_dataloader = dict(dataset=dict(data_root='nowhere'))\n"
        "optim_wrapper = dict(optimizer=dict(type='Nope'))\n"
        "model = dict(auxiliary_head=dict(in_index=7), decode_head=dict(loss_decode=dict(class_weight=[1, 2])))",
        tested=True,
    ),
    "test skips init": Form(
        "mmdet3",
        TEST + "model = dict(backbone=dict(init_cfg=dict(type='Pretrained', checkpoint='no.pth')))",
        tested=True,
    ),
    "test of another head": Form(
        "mmseg1",
        TEST + "model = dict(decode_head=dict(num_classes=2))",
        "checkpoint-class-mismatch? head-num-classes?",
        "",
        True,
    ),
    "test of other names": Form(
        "mmpretrain1",
        TEST
        + "test_dataloader = dict(test_dataloader, dataset=dict(test_dataloader['dataset'], classes=list('abcd')))",
        "checkpoint-class-mismatch?",
        tested=True,
    ),
    "test without labels": Form(
        "mmpretrain1",
        TEST + "test_dataloader = dict(test_dataloader, dataset=dict(test_dataloader['dataset'], with_label=False))",
        SETTING,
        tested=True,
    ),
    "test dumps without labels": Form(
        "mmpretrain1",
        TEST + "test_dataloader = dict(test_dataloader, dataset=dict(test_dataloader['dataset'], with_label=False))\n"
        "test_evaluator = dict(type='DumpResults', out_file_path='out.pkl')",
        tested=True,
    ),
    "test top-k": Form(
        "mmpretrain1", TEST + "test_evaluator = dict(type='Accuracy', topk=5)", "topk-above-class-count", "", True
    ),
    "test writes nowhere": Form("mmdet3", TEST + WRITES, "invalid-argument-value", "", True),
    "test writes by flag": Form("mmseg1", TEST + WRITES, "", "--out out", True),
    "tta without settings": Form("mmseg1", TEST, "missing-setting", "--tta", True),
    "tta pipeline": Form("mmdet3", TEST + "tta_pipeline = [dict(type='Resizee')]", "unknown-type", "--tta", True),
    "no drawing hook": Form("mmdet3", TEST, "missing-setting", "--show-dir out", True),
    "old test": Form(
        "mmdet2", "evaluation = dict(save_best='nope')\noptimizer = dict(type='Nope')", "", "--eval bbox", True
    ),
    "old test metric": Form("mmdet2", "", SETTING, "--eval mAP", True),
    "old test masks": Form("mmdet2", "", "masks-not-loaded", "--eval bbox segm", True),
    "old test file": Form("mmdet2", "", "invalid-flag", "--out out.json", True),
    "old test top-5": Form("mmcls0", OLD_TEST, "topk-above-class-count", "--metrics accuracy", True),
    "old test top-1": Form("mmcls0", OLD_TEST, "", "--metrics accuracy --metric-options topk=1", True),
    "old test absent": Form("mmseg0", "", "missing-setting", "--eval mIoU", True),
    "old test unlabelled": Form("mmseg0", UNLABELLED, "missing-setting", "--eval mDice", True),
    "old test only writes": Form("mmseg0", UNLABELLED, "", "--out out.pkl", True),
}
