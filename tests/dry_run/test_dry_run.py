import pytest

from mmlint.findings import format_key
from tests.dry_run import shared_cases
from tests.dry_run.conftest import gaps
from tests.mmlab.cases import SHARED
from tests.mmlab.installation import TOOLBOXES

SAMPLE = ["mmdet2-head-counts-background", "mmseg0-ohem-label-out-of-range", "mmdet3-evaluator-reads-train-file"]
HOOK = """
    import socket, torch
    from mmengine.hooks import Hook
    from mmengine.registry import HOOKS

    @HOOKS.register_module()
    class Own(Hook):
        def before_train_iter(self, runner, **_):
            {}
"""
USE_HOOK = "custom_hooks = [dict(type='Own')]"


@pytest.mark.parametrize("framework", TOOLBOXES)
def test_a_sound_config_trains_validates_and_leaves_nothing(dry_run, framework, tmp_path):
    result = dry_run(framework, "work_dir = 'work'")
    assert result.findings == []
    assert result.checked[0].what[-1].endswith("validation samples, the metric)")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.py", "data", "own.py"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/cases")
@pytest.mark.parametrize("name", SAMPLE)
def test_a_sample_of_the_shared_cases(mmlab, trainer, name):
    (folder,) = SHARED.glob(f"cases/*/{name}")
    assert shared_cases.mistake(shared_cases.read_case(folder), shared_cases.dry_run(folder, mmlab, trainer)) is None


@pytest.mark.parametrize("framework", ["mmseg-0", "mmseg-1"])
@pytest.mark.parametrize(
    ("setting", "key", "error"),
    [
        ("loss_decode=dict(weight=1)", "model.auxiliary_head.loss_decode", "TypeError"),
        ("in_channels=5", "model.auxiliary_head", "RuntimeError"),
    ],
)
def test_a_crash_names_the_key_being_built_or_run(dry_run, framework, setting, key, error):
    (finding,) = dry_run(framework, f"model = dict(auxiliary_head=dict({setting}))").findings
    assert (finding.rule, format_key(finding.at.key)) == ("dry-run-crash", key)
    assert error in finding.message


def test_a_crash_in_own_code_names_its_line(dry_run, tmp_path):
    (finding,) = dry_run("mmseg-1", USE_HOOK, code=HOOK.format("1 / 0")).findings
    assert finding.at.span[:2] == (str(tmp_path / "own.py"), 9)
    assert finding.related[0].key == ("custom_hooks", 0)
    assert "ZeroDivisionError" in finding.message


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("torch.zeros(1).cuda()", "needs a GPU, so the dry run passed over it"),
        ("torch.zeros(1, device='cuda')", "needs a GPU"),
        ("open('cache.txt', 'w')", "writes to cache.txt"),
        ("raise OSError('check your internet connection')", "needs the network"),
        ("raise MemoryError", "memory ran out"),
        ("__import__('os')._exit(3)", "the interpreter ended"),
    ],
)
def test_what_a_dry_run_cannot_do_is_not_checked(dry_run, statement, reason, tmp_path):
    result = dry_run("mmseg-1", USE_HOOK, code=HOOK.format(statement))
    assert result.findings == []
    assert reason in gaps(result)
    assert not (tmp_path / "cache.txt").exists()


@pytest.mark.parametrize(
    ("framework", "body"),
    [
        ("mmcls-0", "fp16 = dict(loss_scale=512.)\nlog_config = dict(hooks=[dict(type='WandbLoggerHook')])"),
        (
            "mmseg-1",
            "optim_wrapper = dict(type='AmpOptimWrapper', loss_scale='dynamic')\nlauncher = 'pytorch'\n"
            "visualizer = dict(type='Visualizer', vis_backends=[dict(type='WandbVisBackend')])",
        ),
    ],
)
def test_a_gpu_config_with_remote_weights_raises_no_false_alarm(dry_run, framework, body):
    backbone = "norm_cfg=dict(type='SyncBN'), init_cfg=dict(type='Pretrained', checkpoint='torchvision://resnet18')"
    result = dry_run(
        framework, f"{body}\nload_from = 'open-mmlab://resnet18_v1c'\nmodel = dict(backbone=dict({backbone}))"
    )
    assert result.findings == []
    assert "the metric" in result.checked[0].what[-1]
    assert all(word in gaps(result) for word in ("mixed precision", "torchvision://resnet18", "Wandb"))


def test_large_samples_shrink_the_batches_and_the_validation(dry_run):
    pipeline = "[dict(type='LoadImageFromFile'), dict(type='Resize', scale=520), dict(type='PackInputs')]"
    loader = f"dict(batch_size=8, dataset=dict(pipeline={pipeline}))"
    result = dry_run("mmpretrain-1", f"train_dataloader = {loader}\nval_dataloader = {loader}", compute=True)
    assert result.findings == []
    assert (
        result.checked[0].what[-1]
        == "a dry run with real arithmetic (2 training steps, a checkpoint, 2 validation samples, the metric)"
    )


def test_a_nan_loss_points_at_mixed_precision(dry_run):
    body = "optim_wrapper = dict(type='AmpOptimWrapper')\nmodel = dict(data_preprocessor=dict(std=[0, 0, 0]))"
    (finding,) = dry_run("mmseg-1", body).findings
    assert (finding.rule, finding.related[0].key) == ("non-finite-loss", ("optim_wrapper", "type"))


def test_a_zero_total_is_reported_but_a_zero_term_is_not(dry_run):
    off = "dict(loss_decode=dict(loss_weight=0.))"
    assert dry_run("mmseg-0", f"model = dict(auxiliary_head={off})").findings == []
    (finding,) = dry_run("mmseg-0", f"model = dict(auxiliary_head={off}, decode_head={off})").findings
    assert finding.rule == "zero-loss"


def test_without_data_only_the_model_is_built(dry_run):
    assert dry_run("mmcls-0", data=False).checked[0].what[-1] == "a dry run (the model was built)"


def test_a_config_that_does_not_load_is_not_run(dry_run):
    assert "does not load" in gaps(dry_run("mmcls-0", "x = ("))


def test_a_static_error_is_not_repeated(check):
    findings = check("mmseg-1", "model = dict(auxiliary_head=dict(chanels=8))", dry_run=True).findings
    assert [finding.rule for finding in findings] == ["unknown-argument"]


def test_a_loss_that_fails_only_on_a_cpu_is_passed(dry_run):
    result = dry_run("mmseg-1", "model = dict(decode_head=dict(loss_decode=dict(type='FocalLoss', use_sigmoid=True)))")
    assert result.findings == []
    assert result.checked[0].what[-1].endswith("the metric)")
    assert "only on a GPU" in gaps(result)


def test_own_code_that_has_another_way_on_a_gpu_gets_a_warning(dry_run):
    (finding,) = dry_run("mmseg-1", USE_HOOK, code=HOOK.format("1 / torch.ones(1).is_cuda")).findings
    assert finding.severity.value == "warning"


def test_an_old_torch_computes_and_says_so(dry_run):
    result = dry_run("mmcls-0", code="import sys\nsys.modules['torch.utils._python_dispatch'] = None")
    assert (result.findings, result.checked[0].memory) == ([], None)
    assert result.checked[0].what[-1].startswith("a dry run with real arithmetic")
    assert "torch 1.13" in gaps(result)


def test_a_remote_checkpoint_that_code_loads_is_passed_over(dry_run):
    load = "__import__('mmengine').runner.load_checkpoint(runner.model, 'open-mmlab://resnet18_v1c', strict=True)"
    result = dry_run("mmseg-1", USE_HOOK, code=HOOK.format(load))
    assert result.checked[0].what[-1].endswith("the metric)")
    assert "the weights of open-mmlab://resnet18_v1c" in gaps(result)
