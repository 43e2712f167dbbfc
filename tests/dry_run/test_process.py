"""The child as a real process. A few lines stand in for mmengine, so that no framework is needed."""

import json
import math
import os
import shutil
import socket
import subprocess
import sys
import venv

import pytest

import mmlint
from mmlint.api import make_linter
from mmlint.config import Unknown
from mmlint.engine import Settings
from mmlint.training.dry_run import process

MMENGINE = """
class Config:
    @staticmethod
    def fromfile(filename, **_):
        cfg, values = Config(), {}
        with open(filename) as file:
            exec(file.read(), {}, values)
        cfg._cfg_dict = values
        return cfg
"""


def runs(python):
    return shutil.which(python) and subprocess.run([python, "-c", ""], capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=os.name != "nt")
    return str(folder)


@pytest.fixture(params=["bare", "python3.7"])
def any_python(request, bare_python):
    if request.param != "bare" and not runs(request.param):
        pytest.skip(f"needs {request.param} on the PATH")
    return bare_python if request.param == "bare" else request.param


@pytest.fixture
def project(tmp_path, monkeypatch):
    def make(config):
        monkeypatch.chdir(tmp_path)
        monkeypatch.delenv("PYTHONPATH", raising=False)
        (tmp_path / "mmengine.py").write_text(MMENGINE)
        (tmp_path / "torch/backends").mkdir(parents=True)
        (tmp_path / "torch/backends/mkldnn.py").touch()
        (tmp_path / "config.py").write_text(f"default_scope = 'own'\n{config}\n")
        return "config.py"

    return make


def test_values_come_back_from_an_interpreter_without_mmlint(project, any_python):
    values = {"a": (1, [2.5, None]), (1, 2): {3}, 4: range(2), "é": b"\xff", "inf": math.inf}
    config = project(f"print('noise')\nx = eval({ascii(values).replace(': inf', ': 1e999')!r})\ny = eval('object()')")
    loaded = make_linter(Settings(python=any_python), execute=True).load(config).to_dict()
    assert loaded["x"] == values
    assert isinstance(loaded["y"], Unknown)


def test_a_dry_run_neither_writes_nor_connects(project, any_python, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        config = project("")
        attempts = {
            f"__import__('socket').create_connection({server.getsockname()})": "needs the network",
            "__import__('os').makedirs('made/here')": "writes to made",
            "open('made', 'a')": "writes to made",
        }
        for attempt, reason in attempts.items():
            (tmp_path / config).write_text(f"default_scope = 'own'\nx = {attempt}")
            result = mmlint.check(config, python=any_python, dry_run=True, select=["running"])
            assert any(reason in entry.why for entry in result.skipped), (result.skipped, result.findings)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("option", "config", "advice"),
    [
        ("execute", "default_scope = 'mmseg'", "pip install mmengine"),
        ("dry_run", "data = dict()\nrunner = dict()", "mim install 'mmcv-full<2'"),
    ],
)
def test_a_missing_framework_says_what_to_install(tmp_path, bare_python, option, config, advice):
    (tmp_path / "config.py").write_text(config)
    with pytest.raises(mmlint.UsageError, match=advice):
        mmlint.check(tmp_path / "config.py", python=bare_python, **{option: True})


def test_the_time_limit(project, monkeypatch):
    config = project("x = __import__('time').sleep(60)")
    monkeypatch.setenv(process.TIME_LIMIT, "0.5")
    assert "within 0.5 s" in mmlint.check(config, execute=True, select=["loading"]).findings[0].message
    assert any("more than 0.5 s" in entry.why for entry in mmlint.check(config, dry_run=True).skipped)


@pytest.mark.parametrize("limit", ["soon", "0", "nan"])
def test_a_wrong_time_limit(project, monkeypatch, limit):
    monkeypatch.setenv(process.TIME_LIMIT, limit)
    with pytest.raises(mmlint.UsageError, match=process.TIME_LIMIT):
        mmlint.check(project(""), execute=True)


@pytest.mark.parametrize("ending", ["__import__('sys').exit(3)", "__import__('os')._exit(3)"])
def test_a_config_that_ends_its_interpreter_is_an_error(project, ending):
    (finding,) = mmlint.check(project(f"x = {ending}"), execute=True, select=["loading"]).findings
    assert (finding.rule, finding.message[-1]) == ("evaluation-error", "3")


def test_progress_names_the_stage(project):
    stages = []
    linter = make_linter(Settings(), dry_run=True, progress=lambda what, done, total: stages.append(what))
    linter.lint([project("x = __import__('time').sleep(0.6)")])
    assert "dry run: loading the config" in stages


@pytest.mark.parametrize(("generation", "base"), [(1, "mmcls0"), (2, "mmpretrain1")])
def test_both_options_from_the_command_line(mmlab, generation, base):
    options = ["--exec", "--dry-run", "--python", mmlab.python(generation), "--format", "json"]
    folder = mmlint.__path__[0] + "/../configs_fixtures"
    command = [sys.executable, "-m", "mmlint", f"_base_/{base}.py", *options]
    done = subprocess.run(command, cwd=folder, env=mmlab.env(), capture_output=True)
    assert done.returncode == 0, done.stdout
    assert json.loads(done.stdout)["checked"][0]["what"][-1].endswith("the metric)")
