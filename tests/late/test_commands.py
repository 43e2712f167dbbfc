"""Pasted command lines, the time of a late fault, what is not checked, and the gate before tools/test.py."""

import pytest

from mmlint.cli.pasted import own_options
from tests.command import FIXTURES, child_of, lint, mmlint
from tests.explain.logs import diagnosed, rules_of, traceback
from tests.forms.late import OLD_TEST, TEST, best

TRAINED = FIXTURES / "data/weights/epoch_1.pth"
OWN_CODE = """
from mmengine.hooks import Hook
from mmengine.optim import LinearLR
from mmpretrain.evaluation import Accuracy
from mmpretrain.registry import HOOKS, METRICS, PARAM_SCHEDULERS

@HOOKS.register_module()
class Watching(Hook):
    def after_train_epoch(self, runner): ...

@HOOKS.register_module()
class Adding(Hook):
    def after_val_epoch(self, runner, metrics):
        metrics['loss'] = 0

@METRICS.register_module()
class Renamed(Accuracy):
    default_prefix = 'mine'

@METRICS.register_module()
class Rewritten(Accuracy):
    def compute_metrics(self, results):
        return dict(kappa=1)

@PARAM_SCHEDULERS.register_module()
class Wavy(LinearLR):
    def _get_value(self): ...
"""


@pytest.mark.parametrize(
    ("pasted", "handed", "kept"),
    [
        ("a.py --amp --work-dir out --strict", "--amp --work-dir out", "a.py --strict"),
        ("--resume a.py", "--resume", "a.py"),
        ("a.py --resume last.pth --seed=1", "--resume last.pth --seed=1", "a.py"),
        ("--eval bbox segm a.py b.pth --out r.json", "--eval bbox segm --out r.json", "a.py --checkpoint b.pth"),
        ("python tools/test.py a.py b.pth --tta", "--tta", "a.py --checkpoint b.pth"),
        ("bash tools/dist_train.sh a.py 8 --amp", "--amp", "--launcher pytorch --gpus 8 a.py"),
        ("a.py --options load_from=b.pth", "", "a.py --cfg-options load_from=b.pth"),
        ("a.py --checkpoint b.pth", "", "a.py --checkpoint b.pth"),
        ("train.py a.py --only-configs", "", "train.py a.py --only-configs"),
        ("train.py", "", "train.py"),
    ],
)
def test_a_pasted_command_line(pasted, handed, kept):
    assert own_options(pasted.split()) == [*(f"--script-args={word}" for word in handed.split()), *kept.split()]


def test_a_pasted_script_is_the_one_that_is_read(tmp_path):
    (tmp_path / "train.py").write_text("from mmengine import Config\ncfg = Config.fromfile(path)\nRunner\n")
    config = child_of("mmseg1", tmp_path / "elsewhere", "resume = True")
    ran = mmlint(tmp_path / "train.py", config, "--root", FIXTURES, "--format", "json")
    assert ran.report["checked"][0]["script"].endswith("train.py")
    assert ran.verdicts == [("note", "does-not-resume")]  # this script keeps the setting, and finds no checkpoint


def test_the_settings_file_may_hold_the_flags(tmp_path):
    (tmp_path / "mmlint.toml").write_text('script-args = ["--no-validate"]')
    assert lint(child_of("mmpretrain1", tmp_path, best("accuracy/top3"))).verdicts == []


@pytest.mark.parametrize(("base", "flag"), [("mmpretrain1", "--resume"), ("mmdet2", "--auto-resume")])
def test_the_latest_checkpoint_of_the_work_folder_is_resumed(tmp_path, base, flag):
    (tmp_path / "last_checkpoint").write_text(f"{TRAINED}\n")
    (tmp_path / "latest.pth").write_bytes(TRAINED.read_bytes())
    config = child_of(base, tmp_path, "")
    assert lint(config, flag, "--work-dir", tmp_path).verdicts == [("warning", "resumes-finished-run")]
    assert lint(config, flag, "--work-dir", tmp_path / "new").verdicts == [("note", "does-not-resume")]


@pytest.mark.parametrize(
    ("base", "text", "when"),
    [
        (
            "mmdet3",
            "train_cfg = dict(max_epochs=36, val_interval=12)\n" + best("bbox_mAP"),
            "validation, after epoch 12",
        ),
        ("mmcls0", "runner = dict(max_epochs=9)\nevaluation = dict(start=4, metric_options=None)", "after epoch 4"),
        ("mmseg0", "runner = dict(max_iters=8000)\nevaluation = dict(interval=4000, metric='IoU')", "iteration 4,000"),
        (
            "mmdet2",
            "runner = dict(max_epochs=300)\ncustom_hooks = [dict(type='YOLOXModeSwitchHook')]",
            "after epoch 284",
        ),
    ],
)
def test_a_late_finding_says_when_it_strikes(tmp_path, base, text, when):
    (finding,) = lint(child_of(base, tmp_path, text)).report["findings"]
    assert finding["outcome"].endswith(when)


def test_a_key_without_its_prefix_is_named_and_fixed(tmp_path):
    config = child_of("mmdet3", tmp_path, best("bbox_mAP"))
    assert lint(config).report["findings"][0]["help"] == "did you mean `coco/bbox_mAP`?"
    assert lint(config, "--fix").verdicts == []
    assert "'coco/bbox_mAP'" in config.read_text()


@pytest.mark.parametrize(
    ("text", "verdicts", "unchecked"),
    [
        ("custom_hooks = [dict(type='Watching')]\n" + best("loss"), [("error", "unknown-metric-key")], "`Watching`"),
        ("custom_hooks = [dict(type='Adding')]\n" + best("loss"), [], "save_best"),
        ("val_evaluator = dict(type='Renamed')\n" + best("accuracy/top1"), [("error", "unknown-metric-key")], None),
        ("val_evaluator = dict(type='Renamed')\n" + best("mine/top1"), [], None),
        ("val_evaluator = dict(type='Rewritten')\n" + best("accuracy/kappa"), [], "`Rewritten`"),
        ("param_scheduler = [dict(type='Wavy', begin=7)]", [], "`Wavy`"),
        ("custom_hooks = [dict(type='PreciseBNHook')]", [], "`PreciseBNHook`"),
    ],
)
def test_what_has_no_record_is_listed_as_not_checked(tmp_path, text, verdicts, unchecked):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    config = child_of("mmpretrain1", tmp_path, f"custom_imports = dict(imports=['mine'])\n{text}")
    ran = mmlint(config, "--no-data", "--format", "json", cwd=tmp_path)
    assert ran.verdicts == verdicts
    gaps = [entry["what"] for entry in ran.report["skipped"] if entry["what"] != "the data"]
    assert any(unchecked in what for what in gaps) if unchecked else gaps == []


def test_a_fault_belongs_to_its_stage(tmp_path):
    missing = "{0}_dataloader = dict({1}, dataset=dict(_base_.val_dataloader.dataset, data_prefix='nowhere'))"
    in_test = child_of("mmpretrain1", tmp_path, TEST + missing.format("test", "test_dataloader"), "in_test.py")
    in_training = child_of("mmpretrain1", tmp_path, TEST + missing.format("train", "{}"), "in_training.py")
    error = [("error", "missing-path")]
    assert (lint(in_test).verdicts, lint(in_test, TRAINED).verdicts) == ([("note", "failing-test-split")], error)
    assert (lint(in_training).verdicts, lint(in_training, TRAINED).verdicts) == (error, [])


def test_without_its_flag_the_old_tests_metric_is_not_checked(tmp_path):
    ran = lint(child_of("mmcls0", tmp_path, OLD_TEST), TRAINED)
    assert ran.verdicts == []
    assert any("--metrics" in entry["why"] for entry in ran.report["skipped"])


def test_a_checkpoint_that_is_not_there(tmp_path):
    ran = lint(child_of("mmpretrain1", tmp_path, TEST), "--checkpoint", "epoch_9.pth")
    assert ran.verdicts == [("error", "missing-checkpoint")]


@pytest.mark.parametrize(
    ("error", "frame", "rule"),
    [
        ("KeyError: 'coco/segm_mAP'", "hooks/checkpoint_hook.py:_save_best_checkpoint", "unknown-metric-key"),
        ("ValueError: Cannot infer the rule for key f1", "hooks/evaluation.py:_init_rule", "metric-direction"),
        ("KeyError: 'epoch'", "runner/runner.py:resume", "unresumable-checkpoint"),
        ("KeyError: 'epoch'", "runner/epoch_based_runner.py:save_checkpoint", "invalid-checkpoint-name"),
        ("KeyError: 'betas'", "torch/optim/adamw.py:step", "unresumable-checkpoint"),
        ("RuntimeError: The size of tensor a (5) must match", "torch/optim/sgd.py:step", "unresumable-checkpoint"),
        ("AssertionError", "segmentors/encoder_decoder.py:slide_inference", "window-leaves-gaps"),
        ("StopIteration", "runner/iter_based_runner.py:val", "empty-val-phase"),
        ("ValueError: Tried to step 8 times.", "param_scheduler.py:_get_value", "scheduler-out-of-range"),
        ("RuntimeError: Cannot find CIFAR10 dataset in data", "datasets/cifar.py:load_data_list", "missing-path"),
    ],
)
def test_explain_knows_the_late_crashes(error, frame, rule):
    assert rules_of(diagnosed(traceback(error, frame)))[0] == rule


@pytest.mark.parametrize(
    ("framework", "sound", "fault", "flags"),
    [
        ("mmpretrain-1", TEST, "test_evaluator = dict(type='Accuracy', topk=5)", []),
        ("mmcls-0", OLD_TEST, "data['test_dataloader'] = dict(workers_per_gpu=0)", ["--out", "out.pkl"]),
    ],
)
def test_mmlint_run_gates_the_test_script(trainer, mmlab, tmp_path, framework, sound, fault, flags):
    (tmp_path / "data").symlink_to(FIXTURES / "data")
    script = mmlab.train_script(framework).with_name("test.py")
    (tmp_path / "gate.py").write_text(
        f"import sys, mmlint.cli\nmmlint.cli.main(['run', {str(script)!r}, *sys.argv[1:]])\n"
    )

    def run(text):
        config = child_of(
            framework.replace("-", ""), tmp_path, f"model = dict(head=dict(cal_acc=True, topk=9))\n{text}"
        )
        return trainer.train(framework, tmp_path, config, flags, script="gate.py", checkpoint=TRAINED)

    passed, stopped = run(sound), run(sound + fault)
    assert passed.finished, passed.log[-3000:]
    assert "checked the class count" in passed.log
    assert not stopped.finished
    assert "the test is stopped" in stopped.log, stopped.log[-3000:]


def test_the_html_report_speaks_of_the_test(tmp_path):
    config = child_of("mmpretrain1", tmp_path, TEST + "test_evaluator = dict(type='Accuracy', topk=5)")
    assert "The test will fail" in mmlint(config, TRAINED, "--root", FIXTURES, "--format", "html").out
