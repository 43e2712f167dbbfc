"""Verdicts on environments, held to what their interpreters really do where a changed number can show it."""

import pickle
import zipfile
from argparse import Namespace
from collections import OrderedDict

import pytest

from tests.command import FIXTURES, child_of, lint, mmlint


def check(base, environment, *words):
    return lint(FIXTURES / f"_base_/{base}.py", "--python", environment.python, *words)


def the_finding(ran):
    [finding] = ran.report["findings"]
    return finding


def test_a_refused_mmcv_is_an_error_that_names_the_range(variant):
    environment = variant(2).claim("mmcv", "2.2.0")
    finding = the_finding(check("mmdet3", environment))
    assert (finding["severity"], finding["rule"]) == ("error", "incompatible-package")
    assert finding["message"] == "mmdet 3.3.0 needs mmcv>=2.0.0rc4,<2.2.0, but 2.2.0 is installed"
    assert finding["help"] == 'run `mim install "mmcv>=2.0.0rc4,<2.2.0"`'
    assert environment.error_of("import mmdet").startswith(finding["outcome"])
    assert check("mmpretrain1", environment).verdicts == []


def test_a_bound_that_was_raised_counts(variant):
    environment = variant(2).claim("mmcv", "2.2.0").edit("mmdet/__init__.py", "'2.2.0'", "'2.3.0'")
    assert check("mmdet3", environment).verdicts == []


@pytest.mark.parametrize(
    ("generation", "base", "package", "number", "cure"),
    [
        (1, "mmseg0", "mmcv", "1.8.0", 'mim install "mmcv-full>=1.3.13,<1.8.0"'),
        (1, "mmdet2", "mmcv", "1.8.0", None),
        (1, "mmcls0", "mmcv", "1.4.1", 'mim install "mmcv-full>=1.4.2,<=1.9.0"'),
        (2, "mmpretrain1", "mmengine", "0.8.2", 'pip install "mmengine>=0.8.3,<1.0.0"'),
        (2, "mmseg1", "mmcv", "2.0.0rc3", 'mim install "mmcv>=2.0.0rc4,<2.2.0"'),
        (2, "mmseg1", "mmcv", "2.0.0rc4", None),
        (2, "mmseg1", "numpy", "2.0.0", 'pip install "numpy<2"'),
        (1, "mmcls0", "numpy", "2.2.6", 'pip install "numpy<2"'),
    ],
)
def test_each_bound(variant, generation, base, package, number, cure):
    findings = check(base, variant(generation).claim(package, number)).report["findings"]
    assert [finding["help"].split("`")[1] for finding in findings] == ([cure] if cure else [])


@pytest.mark.parametrize(("number", "validations"), [("0.10.3", 2), ("0.10.4", 3)])
def test_an_older_mmengine_does_not_validate_at_the_end(variant, tmp_path, number, validations):
    config = child_of("mmpretrain1", tmp_path, "train_cfg = dict(max_epochs=5, val_interval=2)")
    python = variant(2).claim("mmengine", number).python
    shown = mmlint("show", config, "--schedule", "--root", FIXTURES, "--python", python)
    assert f"validation: {validations} times" in shown.out


def test_a_torch_that_takes_numpy_2(variant):
    assert check("mmseg1", variant(2).claim("numpy", "2.2.6").claim("torch", "2.3.0+cu121")).verdicts == []


def test_the_cure_suits_the_toolbox_below_too(variant, mmlab, tmp_path):
    environment = variant(2).add(mmlab.zoo / "mmyolo-0.6.0/mmyolo").claim("mmcv", "2.2.0")
    config = mmlab.zoo / "mmyolo-0.6.0/mmyolo/.mim/configs/yolov8/yolov8_s_syncbn_fast_8xb16-500e_coco.py"
    findings = lint(config, "--python", environment.python, "--no-data").report["findings"]
    assert [finding["help"] for finding in findings] == ['run `mim install "mmcv>=2.0.0rc4,<2.1.0"`'] * 2


def test_an_environment_that_was_only_found_earns_a_warning(variant, monkeypatch):
    environment = variant(2).claim("mmcv", "2.2.0")
    monkeypatch.setenv("VIRTUAL_ENV", str(environment.python.parents[1]))
    finding = the_finding(lint(FIXTURES / "_base_/mmdet3.py"))
    assert finding["severity"] == "warning"
    assert finding["outcome"].endswith(f"if you train with `{environment.python}`")


def test_a_yapf_without_verify(variant, mmlab):
    environment = variant(1)
    for old in environment.site.glob("yapf*"):
        old.unlink()
    for new in mmlab.site_packages(2).glob("yapf*"):
        (environment.site / new.name).symlink_to(new)
    finding = the_finding(check("mmcls0", environment))
    assert finding["message"] == "mmcv 1.7.1 needs yapf<0.40.2, but 0.43.0 is installed"
    assert finding["outcome"].startswith(environment.error_of("import mmcv; mmcv.Config(dict(a=1)).pretty_text"))
    environment.edit("mmcv/utils/config.py", ", verify=True", "")
    assert check("mmcls0", environment).verdicts == []


def test_a_text_that_mmcv_cannot_print(variant):
    environment, setting = variant(1), ("--cfg-options", r"note=C:\Users")
    assert "unicodeescape" in environment.error_of(r"import mmcv; mmcv.Config(dict(a=r'C:\Users')).pretty_text")
    assert check("mmcls0", environment, *setting).verdicts == [("error", "invalid-setting")]
    environment.edit("mmcv/utils/config.py", "v_str = f.+", "v_str = repr(v)")
    assert check("mmcls0", environment, *setting).verdicts == []


@pytest.mark.parametrize(
    ("generation", "base", "needs"),
    [(1, "mmcls0", False), (1, "mmseg0", True), (1, "mmdet2", True), (2, "mmpretrain1", False), (2, "mmdet3", True)],
)
def test_a_build_without_operators(variant, generation, base, needs):
    assert check(base, variant(generation).without_operators()).verdicts == [("error", "missing-compiled-ops")] * needs


def test_mmseg_really_imports_the_operators_unless_its_user_has_stubbed_them(variant):
    environment = variant(2).without_operators()
    finding = the_finding(check("mmseg1", environment))
    assert finding["help"] == 'run `pip uninstall mmcv-lite`, then `mim install "mmcv==2.1.0"`'
    assert environment.error_of("import mmseg.models") == finding["outcome"]
    guarded = r"\1try:\n\1    \2\n\1except ImportError:\n\1    return None"
    environment.edit("mmcv/utils/ext_loader.py", r"( +)(ext = importlib.*)", guarded)
    assert check("mmseg1", environment).verdicts == []


@pytest.mark.parametrize(("number", "severity"), [("1.13.1", "error"), ("2.0.0+cu118", "note")])
def test_sync_bn_acts_as_bn_from_torch_2(variant, number, severity):
    ran = lint(FIXTURES / "sync_bn_single_gpu/mmdet2_broken.py", "--python", variant(1).claim("torch", number).python)
    assert ran.verdicts == [(severity, "sync-bn-single-gpu")]


def test_the_torch_of_a_found_environment_of_the_other_generation_says_nothing(mmlab, monkeypatch):
    monkeypatch.setenv("CONDA_PREFIX", str(mmlab.home / "gen2"))
    assert lint(FIXTURES / "sync_bn_single_gpu/mmdet2_broken.py").verdicts == [("error", "sync-bn-single-gpu")]


@pytest.mark.parametrize(
    ("generation", "base", "setting", "first"),
    [
        (1, "mmcls0", "data.workers_per_gpu=0", "1.8.0"),
        (1, "mmdet2", "data.persistent_workers=True", "1.7.0"),
        (2, "mmpretrain1", "train_dataloader.num_workers=0", "1.8.0"),
        (2, "mmseg1", "train_dataloader.persistent_workers=True", "1.7.0"),
    ],
)
def test_an_old_torch_is_not_given_persistent_workers(variant, generation, base, setting, first):
    environment, before = variant(generation), {"1.8.0": "1.7.1", "1.7.0": "1.6.0"}[first]
    assert check(base, environment.claim("torch", before), "--cfg-options", setting).verdicts == []
    ran = check(base, environment.claim("torch", first), "--cfg-options", setting)
    assert ran.verdicts == [("error", "persistent-workers-without-workers")]


@pytest.fixture
def fine_tune(variant, tmp_path, monkeypatch):
    monkeypatch.delenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", raising=False)
    environment = variant(2).edit("torch/serialization.py", "weights_only: bool = False", "weights_only: bool = None")

    def verdicts(torch="2.6.0", extra=Namespace(), text=""):  # noqa: B008
        with zipfile.ZipFile(tmp_path / "epoch_1.pth", "w") as archive:
            archive.writestr("epoch_1/data.pkl", pickle.dumps(dict(state_dict=OrderedDict(), meta=extra), protocol=2))
        config = child_of("mmpretrain1", tmp_path, f"load_from = {str(tmp_path / 'epoch_1.pth')!r}\n{text}")
        ran = lint(config, "--python", environment.claim("torch", torch).python)
        return [verdict for verdict in ran.verdicts if verdict[1] == "checkpoint-refused"]

    verdicts.environment = environment
    return verdicts


def test_torch_refuses_objects_in_a_checkpoint_from_2_6(fine_tune):
    assert fine_tune() == [("error", "checkpoint-refused")]
    assert fine_tune(torch="2.5.1") == fine_tune(extra=dict(epoch=1, seen={1, 2})) == []


def test_each_way_round_weights_only_is_respected(fine_tune, monkeypatch):
    assert fine_tune(text="import os\nos.environ['TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD'] = '1'") == []
    with monkeypatch.context() as shell:
        shell.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
        assert fine_tune() == []
    fine_tune.environment.edit("mmengine/runner/checkpoint.py", r"load\(filename, ", r"\g<0>weights_only=False, ")
    assert fine_tune() == []


@pytest.mark.parametrize(
    ("error", "rule"),
    [
        ("AssertionError: MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4", "incompatible-package"),
        ("RuntimeError: Numpy is not available", "incompatible-package"),
        ("ModuleNotFoundError: No module named 'mmcv._ext'", "missing-compiled-ops"),
        ("_pickle.UnpicklingError: Weights only load failed. This file can still be loaded", "checkpoint-refused"),
    ],
)
def test_explain_knows_the_crash(error, rule, tmp_path):
    (tmp_path / "log").write_text(f'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n{error}\n')
    assert rule in mmlint("explain", tmp_path / "log").out
