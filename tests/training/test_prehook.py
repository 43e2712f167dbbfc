"""The three ways in, on the real frameworks."""

import pytest

from tests.mmlab.installation import TOOLBOXES
from tests.training.hooked_project import AUTO, STOPPED, TRAINED, Project, assert_clean, assert_stopped

BOTH_GENERATIONS = ["mmseg-0", "mmseg-1"]
# The head's constructor rejects this, so a run without a traceback has not built the model.
MISSPELT = "num_clases=3"
SYNC_BN = "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))"
OWN_MMCV_SCRIPT = """
from mmseg.apis import train_segmentor
from mmseg.datasets import build_dataset
from mmseg.models import build_segmentor
cfg.work_dir, cfg.gpu_ids, cfg.seed, cfg.device = sys.argv[3], [0], 0, "cpu"
datasets = [build_dataset(cfg.data.train)]
train_segmentor(build_segmentor(cfg.model), datasets, cfg, meta={})
"""


@pytest.fixture
def project(request, tmp_path, trainer, mmlab):
    return Project(tmp_path, request.param, trainer, mmlab)


def on(*frameworks):
    return pytest.mark.parametrize("project", frameworks, indirect=True)


@on(*TOOLBOXES)
def test_run_stops_a_broken_config_before_the_model_is_built(project):
    project.configure(head=MISSPELT)
    run = project.run()
    assert_stopped(run, "unknown-argument")
    assert "--> config.py:2:" in run.log


@on(*TOOLBOXES)
def test_a_good_config_trains_to_the_end_behind_prehook_and_guard(project):
    project.configure(AUTO + "custom_hooks = [dict(type='LabelGuardHook')]")
    run = project.run()
    assert_clean(run)
    assert TRAINED in run.log
    assert "labels are not checked" not in run.log
    assert "as the script runs" not in run.log


@on(*BOTH_GENERATIONS)
def test_auto_stops_the_stock_script(project):
    project.configure(AUTO, head=MISSPELT)
    assert_stopped(project.train(), "unknown-argument")


@on(*BOTH_GENERATIONS)
def test_cfg_options_count_and_are_pointed_at(project):
    run = project.run("--cfg-options", "model.decode_head.num_classes=2")
    assert_stopped(run, "head-num-classes")
    assert "1 | model.decode_head.num_classes=2" in run.log


@on(*BOTH_GENERATIONS)
def test_a_config_that_cannot_load_gets_a_report(project):
    project.write("config.py", "_base_ = 'bass.py'\n")
    run = project.run()
    assert run.ending == "exit 1"
    assert "error[missing-base]" in run.log
    assert "Traceback" not in run.log


@on("mmseg-1")
@pytest.mark.parametrize(("mode", "reports"), [("warn", True), ("off", False)])
def test_the_environment_overrides_the_stop(project, mode, reports):
    project.configure(head=MISSPELT)
    run = project.run(MMLINT=mode)
    assert "unexpected keyword argument 'num_clases'" in run.ending
    assert ("error[unknown-argument]" in run.log) is reports
    assert STOPPED not in run.log


@on("mmseg-0")
def test_warnings_print_and_training_goes_on(project):
    project.configure("train_dataloader = dict(batch_size=2)")
    run = project.run()
    assert run.finished
    assert "warning[key-of-other-generation]" in run.log


@on("mmseg-0")
def test_sync_bn_passes_where_the_script_converts_it(project):
    project.configure(SYNC_BN)
    run = project.run()
    assert run.finished
    assert "note[sync-bn-single-gpu]" in run.log


@on("mmseg-0")
def test_sync_bn_stops_a_script_that_does_not_convert_it(project):
    project.configure(AUTO + SYNC_BN)
    assert_stopped(project.execute(OWN_MMCV_SCRIPT), "sync-bn-single-gpu")


@on("mmseg-0")
def test_a_script_that_builds_its_data_first_is_stopped_before_that(project):
    project.configure(AUTO + "data = dict(train=dict(img_dir='nowhere'))")
    assert_stopped(project.execute(OWN_MMCV_SCRIPT), "missing-path")


@on("mmseg-0")
def test_validation_data_is_left_alone_where_it_is_never_built(project):
    project.configure(AUTO + "data = dict(val=dict(img_dir='nowhere'))")
    assert_stopped(project.train(), "missing-path")
    assert_clean(project.train("--no-validate"))
    assert_clean(project.execute(OWN_MMCV_SCRIPT))


@on("mmseg-1")
def test_a_runner_that_may_only_test_is_checked_once_it_trains(project):
    project.configure(AUTO, head="num_classes=2")
    run = project.execute("""
        from mmengine.runner import Runner
        cfg.work_dir = sys.argv[3]
        runner = Runner.from_cfg(cfg)
        print("the runner stands")
        runner.test() if "--test" in sys.argv else runner.train()
    """)
    assert_stopped(run, "head-num-classes")
    assert "the runner stands" in run.log


@on("mmseg-1")
def test_a_runner_type_is_checked_too(project):
    project.configure("runner_type = 'FlexibleRunner'", head=MISSPELT)
    assert_stopped(project.run(), "unknown-argument")


@on(*BOTH_GENERATIONS)
def test_testing_and_inference_are_not_disturbed(project):
    broken_training, infer = {
        1: ("data = dict(train=dict(img_dir='nowhere'), test={{_base_.data.val}})", "segmentor"),
        2: (
            "train_dataloader = dict(dataset=dict(data_root='nowhere'))\ntest_cfg = dict()\n"
            "test_dataloader = _base_.val_dataloader\ntest_evaluator = _base_.val_evaluator",
            "model",
        ),
    }[project.generation]
    project.configure(AUTO + broken_training)
    test_script = str(project.stock_script.with_name("test.py"))
    run = project.execute(f"""
        import runpy, torch
        from mmseg.apis import inference_{infer}, init_{infer}
        model = init_{infer}("config.py", device="cpu")
        inference_{infer}(model, "data/street/images/val/val_00.jpg")
        torch.save(dict(state_dict=model.state_dict(), meta=dict()), "weights.pth")
        sys.argv[2:2] = ["weights.pth", *["--eval", "mIoU"] * {project.generation == 1}]
        runpy.run_path({test_script!r}, run_name="__main__")
    """)
    assert run.finished, run.log
    assert "mIoU" in run.log
    assert "mmlint:" not in run.log and " in config.py" not in run.log


@on("mmseg-1")
def test_a_failure_inside_mmlint_does_not_stop_training(project):
    project.configure(AUTO)
    run = project.execute(f"""
        import runpy
        from mmlint.engine import Linter
        Linter.lint_configs = lambda *arguments: 1 / 0
        runpy.run_path({str(project.stock_script)!r}, run_name="__main__")
    """)
    assert run.finished
    assert "the check failed, and training goes on without it: ZeroDivisionError" in run.log
    assert TRAINED in run.log
