"""What the real run would meet only after hours: the metric's readers, later pipelines, the checkpoint."""

import pytest

from mmlint.findings import Severity, format_key
from tests.dry_run.conftest import gaps

LONG = "train_cfg = dict(max_epochs=300)\n"
SWITCH = "custom_hooks = [dict(type='PipelineSwitchHook', switch_epoch=280, switch_pipeline={})]"
BLIND = "model = dict(test_cfg=dict(rcnn=dict(score_thr=0.999)))\n"
OWN_HOOK = """
    from mmengine.hooks import Hook
    from mmengine.registry import HOOKS

    @HOOKS.register_module()
    class Own(Hook):
        def before_save_checkpoint(self, runner, checkpoint):
            checkpoint['scorer'] = lambda: None
"""


@pytest.mark.parametrize(
    ("framework", "body"),
    [
        ("mmdet-2", BLIND + "evaluation = dict(save_best='segm_mAP')"),
        ("mmdet-3", BLIND + "default_hooks = dict(checkpoint=dict(save_best='coco/segm_mAP'))"),
    ],
)
def test_a_key_that_the_metric_lacks_fails_even_if_nothing_is_detected(dry_run, framework, body):
    (finding,) = dry_run(framework, body).findings
    assert finding.severity is Severity.ERROR
    assert "handing the metric to the hooks" in finding.message
    assert "segm_mAP" in finding.message


def test_a_key_that_it_has_passes(dry_run):
    result = dry_run("mmdet-2", BLIND + "evaluation = dict(save_best='bbox_mAP')")
    assert (result.findings, gaps(result)) == ([], "")


@pytest.mark.parametrize(("interval", "fails"), [(1, True), (50, False)])
def test_a_scheduler_reads_the_metric_only_while_it_is_active(dry_run, interval, fails):
    body = (
        f"train_cfg = dict(max_epochs=50, val_interval={interval})\nparam_scheduler = [dict(type='ReduceOnPlateauLR')]"
    )
    assert bool(dry_run("mmpretrain-1", body).findings) == fails


def test_a_later_pipeline_is_tried(dry_run):
    steps = "[dict(type='LoadImageFromFile'), dict(type='PackDetInputs'), dict(type='RandomFlip', prob=1.)]"
    (finding,) = dry_run("mmdet-3", LONG + SWITCH.format(steps)).findings
    assert "epoch 281" in finding.message
    assert format_key(finding.at.key) == "custom_hooks[0].switch_pipeline[2]"


def test_the_largest_scale_of_any_stage_decides_the_memory(dry_run):
    resize = "dict(type='RandomChoiceResize', scales=[(32, 32)] * 200 + [(160, 160)])"
    steps = f"[dict(type='LoadImageFromFile'), dict(type='LoadAnnotations'), {resize}, dict(type='PackDetInputs')]"
    (checked,) = dry_run("mmdet-3", LONG + SWITCH.format(steps)).checked
    assert "1 later stage" in checked.what[-1]
    assert checked.memory.image == (160, 160)


def test_a_checkpoint_that_cannot_be_saved(dry_run):
    body = "custom_hooks = [dict(type='Own')]\ndefault_hooks = dict(checkpoint=dict(interval=1000))"
    (finding,) = dry_run("mmseg-1", body + "\ntrain_cfg = dict(max_iters=1000)", code=OWN_HOOK).findings
    assert "while saving a checkpoint" in finding.message
