"""The child as a real process. A few lines stand in for mmengine, so that no framework is needed."""

import ast
import contextlib
import json
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import venv
from pathlib import Path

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


@pytest.mark.parametrize(
    ("generation", "base"), [pytest.param(1, "mmcls0", marks=pytest.mark.exhaustive), (2, "mmpretrain1")]
)
def test_both_options_from_the_command_line(mmlab, generation, base):
    options = ["--exec", "--dry-run", "--python", mmlab.python(generation), "--format", "json"]
    folder = mmlint.__path__[0] + "/../configs_fixtures"
    command = [sys.executable, "-m", "mmlint", f"_base_/{base}.py", *options]
    done = subprocess.run(command, cwd=folder, env=mmlab.env(), capture_output=True)
    assert done.returncode == 0, done.stdout
    assert json.loads(done.stdout)["checked"][0]["what"][-1].endswith("the metric)")


def test_every_module_of_the_child_is_python_3_7():
    for path in Path(process.CHILD).parent.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"), feature_version=(3, 7))
        absolute = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and not node.level]
        assert not [module for module in absolute if module.startswith("mmlint")]


def test_gpus_are_hidden_by_a_value_that_windows_keeps(project):
    config = project("x = {}[__import__('os').environ['CUDA_VISIBLE_DEVICES']]")
    (finding,) = mmlint.check(config, dry_run=True, select=["running"]).findings
    assert finding.message.endswith("KeyError: '-1'")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and named pipes")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_the_child_ends_with_mmlint(project, tmp_path, ending):
    # The child holds a pipe open for as long as it lives.
    os.mkfifo(tmp_path / "alive")
    config = project("x = open('alive').read()")
    command = [sys.executable, "-m", "mmlint", config, "--dry-run"]
    (tmp_path / "scratch").mkdir()
    options = {"env": {**os.environ, "TMPDIR": str(tmp_path / "scratch")}, "stderr": subprocess.PIPE}
    # A shell ignores Ctrl-C in its background jobs, which may include these tests.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **options) as parent, open(tmp_path / "alive", "wb", buffering=0) as pipe:
        parent.send_signal(getattr(signal, ending))
        with pytest.raises(BrokenPipeError):
            wait_until(lambda: not pipe.write(b"."))
        assert b"Traceback" not in parent.stderr.read()
    assert ending == "SIGKILL" or list((tmp_path / "scratch").iterdir()) == []


def test_on_windows_the_whole_tree_of_processes_is_ended(tmp_path, monkeypatch):
    started, real = [], subprocess.Popen

    def popen(command, creationflags, **options):
        started.append(creationflags)
        return real(command, **options)

    monkeypatch.setattr(process, "_WINDOWS", True)
    monkeypatch.setattr(subprocess, "Popen", popen)
    monkeypatch.setattr(subprocess, "run", lambda command, **_: started.append(command[1:3]))
    sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
    assert process.execute(sleeper, str(tmp_path), tmp_path / "log", 0.1, lambda: None) is None
    assert started == [0x200, ["/F", "/T"]]  # CREATE_NEW_PROCESS_GROUP, then taskkill's options


@pytest.mark.skipif(os.name == "nt", reason="the stand-in interpreter is a shell script")
@pytest.mark.parametrize(
    ("place", "named", "started"), [("project", False, False), ("project", True, True), ("home", False, True)]
)
def test_an_interpreter_in_the_checkout_is_started_only_if_named(tmp_path, monkeypatch, place, named, started):
    environment = tmp_path / place / ".venv"
    (environment / "lib/python3.10/site-packages/mmengine").mkdir(parents=True)
    (environment / "lib/python3.10/site-packages/mmengine/__init__.py").touch()
    (environment / "pyvenv.cfg").write_text("version = 3.10.0\n")
    (environment / "bin").mkdir()
    python = environment / "bin/python"
    python.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\n")
    python.chmod(0o755)
    monkeypatch.setenv("VIRTUAL_ENV", str(environment))
    (tmp_path / "project").mkdir(exist_ok=True)
    settings = Settings(root=str(tmp_path / "project"), python=str(python) if named else None)
    with contextlib.suppress(mmlint.UsageError):
        process.run_job({"task": "load", "config": "config.py", "generations": [2]}, settings, 30)
    assert (tmp_path / "started").exists() == started
