"""The environment and the toolbox are found unasked, and what stays out of sight is said."""

import shutil

import pytest

from mmlint import load
from tests.command import FIXTURES, child_of

FROM_PACKAGE = "_base_ = 'mmseg::tiny.py'\nmodel = dict(decode_head=dict(num_classes=2))"


def install_environment(prefix):
    """One that has mmengine and a config of mmseg's. Its interpreter leaves a file behind if it is started."""
    site = prefix / "lib/python3.10/site-packages"
    for folder in (site / "mmengine", site / "mmseg/.mim/configs", prefix / "bin"):
        folder.mkdir(parents=True)
    for package in ("mmengine", "mmseg"):
        (site / package / "__init__.py").touch()
    shutil.copy(FIXTURES / "_base_/mmseg1.py", site / "mmseg/.mim/configs/tiny.py")
    (prefix / "pyvenv.cfg").write_text("include-system-site-packages = false\n")
    (prefix / "bin/python").write_text(f"#!/bin/sh\ntouch {prefix}/started\n")
    (prefix / "bin/python").chmod(0o755)


@pytest.mark.parametrize("shown_by", ["VIRTUAL_ENV", "CONDA_PREFIX", "PATH", None])
def test_the_environment_is_found_and_named_but_not_started(repository, tmp_path, monkeypatch, shown_by):
    prefix = tmp_path / "training" if shown_by else repository.root / ".venv"
    install_environment(prefix)
    if shown_by:
        monkeypatch.setenv(shown_by, str(prefix / "bin" if shown_by == "PATH" else prefix))
    report = repository.check(repository.write("config.py", FROM_PACKAGE))
    assert ("error", "head-num-classes") in report.verdicts
    assert repository.root / report.checked["python"] == prefix / "bin/python"
    assert not (prefix / "started").exists()


def test_a_base_out_of_sight_is_a_warning_that_says_what_to_pass(repository):
    report = repository.check(repository.write("config.py", FROM_PACKAGE))
    assert report.verdicts == [("warning", "unresolved-base")]
    assert "--python" in report.findings[0]["help"]
    assert "remote" not in report.skipped
    assert repository.run("config.py", "--strict").status == 1


def test_a_pure_python_config_whose_base_is_gone_is_an_error(repository):
    text = "from mmengine.config import read_base\nwith read_base():\n    from .gone import *\nmodel.head.topk = 1"
    assert repository.check(repository.write("config.py", text)).verdicts == [("error", "missing-base")]


def test_the_toolbox_of_an_own_model_is_told_from_the_script(repository):
    config = repository.write("config.py", "model = dict(type='Net')\ndata = dict(train=dict(type='Slides'))")
    assert ("warning", "unknown-toolbox") in repository.check(config).verdicts
    repository.write("train.py", "from mmdet.apis import train_detector")
    assert repository.check(config).checked["framework"] == "mmdet-2"


@pytest.mark.parametrize("text", ["", "model = dict(head=dict(num_classes=2))"])
def test_a_dump_gets_the_verdict_of_its_source(repository, text):
    passed_on = "optimizer = dict(type='SGD', lr=0.1)\noptim_wrapper = dict(optimizer=dict(_delete_=True, **optimizer))"
    source = child_of("mmpretrain1", repository.root, f"{passed_on}\n{text}")
    values = {**load(source).to_dict(), "launcher": "none", "work_dir": "work_dirs/config"}
    dump = repository.write("work_dirs/config/config.py", "".join(f"{k} = {v!r}\n" for k, v in values.items()))
    assert (
        repository.check(dump).verdicts
        == repository.check(source).verdicts
        == [("error", "head-num-classes")] * bool(text)
    )
