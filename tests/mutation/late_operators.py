"""What users do to evaluators, hooks, schedules and checkpoints, and then to the test. Nothing here looks at mmlint."""

from __future__ import annotations

from dataclasses import replace

from tests.mmlab.installation import TOOLBOXES
from tests.mutation import config_operators
from tests.mutation.project import TRAINED, Change, NotApplicable, Seed
from tests.mutation.sites import with_child

# Names from tutorials and logs of either generation, by task.
RESULTS = {
    "cls": """accuracy accuracy_top-1 accuracy_top-5 accuracy/top1 accuracy/top5 top1 single-label/precision f1_score
        single-label/f1-score precision""",
    "seg": "mIoU mDice mFscore aAcc mAcc mPrecision mRecall IoU miou IoU.road",
    "det": "mAP bbox_mAP bbox_mAP_50 segm_mAP coco/bbox_mAP coco/bbox_mAP_50 coco/segm_mAP pascal_voc/mAP AP50 AR@100",
}
MEASURES = {
    "cls": ["accuracy", "precision", "recall", "f1_score", "mAP"],
    "seg": ["mIoU", "mDice", "mFscore", "accuracy"],
    "det": ["bbox", "segm", "proposal", "mAP", "recall"],
}
METRIC_OPTIONS = {
    "cls": [("topk", (1, 2)), ("topk", (1, 5)), ("thrs", (0.0, 0.5)), ("prefix", "val"), ("average", None)],
    "seg": [("iou_metrics", ["mDice"]), ("iou_metrics", ["mIoU", "mFscore"]), ("format_only", True), ("prefix", "val")],
    "det": [
        ("classwise", True),
        ("metric_items", ["mAP_50"]),
        ("format_only", True),
        ("prefix", "val"),
        ("iou_thrs", [0.5]),
    ],
}
OTHER_METRICS = {
    "cls": ["Accuracy", "SingleLabelMetric", "ConfusionMatrix", "AveragePrecision"],
    "seg": ["IoUMetric"],
    "det": ["VOCMetric", "CocoMetric"],
}
OPTIMIZERS = [dict(type="AdamW", lr=1e-4), dict(type="Adam", lr=1e-4, weight_decay=0.01), dict(type="SGD", lr=1e-3)]
PARAMWISE = [
    dict(norm_decay_mult=0.0),
    dict(bias_lr_mult=2.0),
    dict(custom_keys=dict(backbone=dict(lr_mult=0.1))),
    dict(custom_keys=dict(backbone=dict(lr_mult=0.1, decay_mult=0.9))),
]


def _is_old(seed):
    return TOOLBOXES[seed.project.framework].generation == 1


def _task(seed):
    return {"mmseg": "seg", "mmdet": "det"}.get(TOOLBOXES[seed.project.framework].package, "cls")


def _result(seed, rng):
    return rng.choice([*RESULTS[_task(seed)].split(), "auto", "loss"])


def _set(seed, **values):
    """Dicts are merged into those of the seed, one level deep; a list stays as it is."""
    merged = dict(seed.merged)
    for name, value in values.items():
        both = isinstance(value, dict) and isinstance(merged.get(name), dict) and not value.keys() & {"type", "policy"}
        merged[name] = {**merged[name], **value} if both else value
    return Change(f"set {values!r:.200}", with_child(seed, merged))


def _saver(seed, **settings):
    if _is_old(seed):
        return dict(checkpoint_config=settings)
    saver = seed.merged.get("default_hooks", {}).get("checkpoint") or dict(type="CheckpointHook")
    return dict(default_hooks=dict(checkpoint={**saver, **settings}))


def _longer(seed, length):
    loop = "runner" if _is_old(seed) else "train_cfg"
    return {loop: {"max_iters" if "max_iters" in seed.merged.get(loop, {}) else "max_epochs": length}}


def _other_scoring(seed, rng):
    task = _task(seed)
    if _is_old(seed):
        return dict(evaluation=dict(metric=rng.sample(MEASURES[task], rng.randint(1, 2))))
    other, present = dict(type=rng.choice(OTHER_METRICS[task])), seed.merged.get("val_evaluator")
    if not isinstance(present, dict):
        raise NotApplicable
    return dict(val_evaluator=rng.choice([dict([rng.choice(METRIC_OPTIONS[task])])] * 3 + [other, [present, other]]))


def change_evaluator(seed, rng):
    return _set(seed, **_other_scoring(seed, rng))


def keep_best(seed, rng):
    best = dict(save_best=_result(seed, rng), **rng.choice([{}, {}, dict(rule="greater"), dict(rule="less")]))
    scoring = _other_scoring(seed, rng) if rng.random() < 0.4 else {}
    if _is_old(seed):
        return _set(seed, evaluation={**scoring.get("evaluation", {}), **best})
    return _set(seed, **scoring, **_saver(seed, **best))


def score_in_batches_or_windows(seed, rng):
    if _task(seed) == "seg" and rng.random() < 0.6:
        window, stride = (rng.choice([8, 16, 24, 48]) for _ in range(2))
        return _set(seed, model=dict(test_cfg=dict(mode="slide", crop_size=(window, window), stride=(stride, stride))))
    if _is_old(seed):
        return _set(seed, data=dict(val_dataloader=dict(samples_per_gpu=rng.randint(2, 3))))
    return _set(seed, val_dataloader=dict(batch_size=rng.randint(2, 3)))


def add_hook(seed, rng):
    hooks = [dict(type="EMAHook"), dict(type="SyncBuffersHook"), dict(type="EmptyCacheHook")]
    if not _is_old(seed):
        hooks += [dict(type="EarlyStoppingHook", monitor=_result(seed, rng), strict=strict) for strict in (True, False)]
    if _task(seed) == "det":
        hooks += [dict(type="YOLOXModeSwitchHook", num_last_epochs=last) for last in (1, 15)]
    if _task(seed) == "det" and (steps := list(seed.merged.get("train_pipeline", ()))) and not _is_old(seed):
        hooks.append(dict(type="PipelineSwitchHook", switch_epoch=rng.randint(0, 3), switch_pipeline=list(steps)))
        del steps[rng.randrange(len(steps))]
        hooks.append(dict(type="PipelineSwitchHook", switch_epoch=rng.randint(0, 3), switch_pipeline=steps))
    present = seed.merged.get("custom_hooks") or ()
    return _set(seed, custom_hooks=[*present, rng.choice(hooks)], **_longer(seed, rng.randint(1, 3)))


def change_saving(seed, rng):
    names = [
        ("filename_tmpl", name) for name in ("model_{}.pth", "{epoch}.pth", "e{:02d}.pth", "last.pth", "{}_{}.pth")
    ]
    others = [("max_keep_ckpts", 1), ("by_epoch", True), ("by_epoch", False), ("save_last", False), ("interval", 7)]
    return _set(seed, **_saver(seed, **dict(rng.sample([*names, *others], 2))))


def add_phase(seed, rng):
    if not _is_old(seed):
        raise NotApplicable
    phases = rng.choice(
        [[("train", 1), ("val", 1)], [("train", 2), ("val", 1)], [("train", 1), ("val", 1), ("train", 1)]]
    )
    return _set(seed, workflow=phases)


def _steps(rng):
    return rng.choice([1, 2, 3, 5, 500])


def _scheduler(seed, rng):
    kind, settings = rng.choice(
        [
            ("LinearLR", dict(start_factor=rng.choice([0.001, 0.1, 0]))),
            ("MultiStepLR", dict(milestones=[_steps(rng)])),
            ("CosineAnnealingLR", rng.choice([{}, dict(T_max=_steps(rng))])),
            ("PolyLR", dict(power=0.9)),
            ("OneCycleLR", dict(eta_max=0.001, **rng.choice([{}, dict(total_steps=_steps(rng))]))),
            ("ReduceOnPlateauLR", rng.choice([{}, dict(monitor=_result(seed, rng), rule="greater")])),
        ]
    )
    timing = [("begin", _steps(rng)), ("end", _steps(rng)), ("by_epoch", False), ("convert_to_iter_based", True)]
    return dict(type=kind, **settings, **dict(rng.sample(timing, rng.randint(0, 2))))


def _policy(rng):
    kind, settings = rng.choice(
        [
            ("step", dict(step=[_steps(rng)])),
            ("poly", dict(power=0.9)),
            ("CosineAnnealing", rng.choice([{}, dict(min_lr=0)])),
            ("CosineRestart", dict(periods=[_steps(rng)], min_lr=0)),
            ("OneCycle", dict(max_lr=0.001, **rng.choice([{}, dict(total_steps=_steps(rng))]))),
            ("cyclic", dict(target_ratio=(2, 0.1), cyclic_times=_steps(rng))),
        ]
    )
    warm_up = dict(warmup="linear", warmup_iters=_steps(rng), warmup_by_epoch=rng.random() < 0.4)
    return dict(policy=kind, **settings, **rng.choice([{}, warm_up, dict(by_epoch=rng.random() < 0.5)]))


def paste_schedule(seed, rng):
    if _is_old(seed):
        return _set(seed, lr_config=_policy(rng), **_longer(seed, rng.randint(1, 3)))
    schedulers = [_scheduler(seed, rng) for _ in range(rng.randint(1, 2))]
    return _set(seed, param_scheduler=schedulers, **_longer(seed, rng.randint(1, 4)))


def _other_optimizer(seed, rng):
    optimizer, grouped = rng.choice(OPTIMIZERS), rng.choice([{}, dict(paramwise_cfg=rng.choice(PARAMWISE))])
    return (
        dict(optimizer={**optimizer, **grouped})
        if _is_old(seed)
        else dict(optim_wrapper=dict(optimizer=optimizer, **grouped))
    )


def change_optimizer(seed, rng):
    return _set(seed, **_other_optimizer(seed, rng))


def _then(seed, change, merged, rng, operators):
    """A second change on top of the first, whose child config gets a name of its own."""
    project = change.project
    text = project.files[project.config]
    project = replace(project.without_files([project.config]).with_files({"stage.py": text}), config="stage.py")
    second = rng.choice(operators)(Seed(seed.name, project, merged, seed.tutorials), rng)
    return Change(f"{change.description}; {second.description}", second.project)


def _nothing(seed, rng):
    return Change("nothing else", seed.project)


def start_from_checkpoint(seed, rng):
    resumes = dict(resume_from=TRAINED) if _is_old(seed) else dict(load_from=TRAINED, resume=True)
    values = {**rng.choice([resumes, resumes, dict(load_from=TRAINED)]), **_longer(seed, rng.randint(1, 3))}
    change = _set(seed, **values)
    flags = ("--resume",) if seed.project.framework == "mmseg-1" and rng.random() < 0.7 else ()
    change = change._replace(project=replace(change.project, trained_by=seed.project, flags=flags))
    merged = {**seed.merged, **{k: {**seed.merged[k], **v} if isinstance(v, dict) else v for k, v in values.items()}}
    further = (_nothing, change_optimizer, config_operators.change_class_count, config_operators.change_size)
    return _then(seed, change, merged, rng, further)


def run_the_test(seed, rng):
    """Any change of the config, but for tools/test.py and with the checkpoint of before the change."""
    merged, task = dict(seed.merged), _task(seed)
    if _is_old(seed):
        merged["data"] = {**merged["data"], "test": merged["data"]["val"]}
        scored = ("--metrics" if task == "cls" else "--eval", rng.choice([*MEASURES[task], *MEASURES[task][:1] * 5]))
        top = ("--metric-options", "topk=1") if task == "cls" and rng.random() < 0.7 else ()
        flags = rng.choice([(*scored, *top)] * 4 + [("--out", "results.pkl")])
    else:
        merged.update({f"test_{name}": merged.get(f"val_{name}") for name in ("dataloader", "evaluator")}, test_cfg={})
        flags = rng.choice([(), (), (), (), ("--tta",), ("--out", "results.pkl")])
    project = replace(with_child(seed, merged), trained_by=seed.project, tested=True, flags=flags)
    anything = [operator for group in config_operators.OPERATORS.values() for operator in group]
    return _then(seed, Change(f"test {' '.join(flags)}", project), merged, rng, anything)


OPERATORS = {
    "scoring": (change_evaluator, keep_best, keep_best, score_in_batches_or_windows),
    "hook": (add_hook, add_hook, change_saving, add_phase),
    "schedule": (paste_schedule, paste_schedule, change_optimizer),
    "checkpoint": (start_from_checkpoint,),
    "test": (run_the_test,),
}
