"""A training environment that cannot have mmlint, such as one on Python 3.7."""

import ast
import json
import os
import shlex
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml

from tests.command import FIXTURES, mmlint
from tests.config.pythons import find_python
from tests.mmlab.installation import CHECKOUT
from tests.training.hooked_project import STOPPED, TRAINED, Project

GUEST_MODULES = """
import runpy, sys
runpy.run_path(sys.argv[1])["_load_package"]()
import mmlint.auto, mmlint.training.prehook.running
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("mmlint")), sep="\\n")
"""
OWN_SCRIPT = """
import enum, runpy, sys, mmlint
cfg = {key: value for key, value in runpy.run_path("base.py").items() if not key.startswith("__")}
cfg["model"]["head"]["num_classes"] = int(sys.argv[1])
cfg["own"] = dict(kind=enum.Enum, thing=object(), function=lambda: 0, members={1, 2})
mmlint.preflight(cfg)
print("trained with", sys.version_info[:2], sys.argv)
"""


def run(python, *words, cwd, **options):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    command = [sys.executable, "-m", "mmlint", "run", *(["--python", python] if python else []), *words]
    return subprocess.Popen(
        command, cwd=cwd, env={**environment, **options}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.fixture
def project(tmp_path):
    (tmp_path / "data").symlink_to(FIXTURES / "data")
    (tmp_path / "base.py").write_text((FIXTURES / "_base_/mmpretrain1.py").read_text())
    (tmp_path / "own script.py").write_text(OWN_SCRIPT)
    return tmp_path


def test_what_runs_in_the_guest_needs_no_library_and_no_syntax_beyond_3_7():
    guest = CHECKOUT / "mmlint/training/prehook/guest.py"
    listed = subprocess.run([sys.executable, "-S", "-I", "-c", GUEST_MODULES, guest], capture_output=True, text=True)
    assert "interception.py" in listed.stdout, listed.stderr
    for path in (guest, *listed.stdout.splitlines()):
        with open(path, encoding="utf-8") as file:
            ast.parse(file.read(), path, feature_version=(3, 7))


def test_edits_in_a_script_on_python_3_7_are_checked(project):
    python = find_python("3.7")
    sound = run(python, "own script.py", "4", "a b", cwd=project)
    output = sound.communicate()[0]
    assert sound.returncode == 0, output
    assert output.index("no problems in") < output.index("trained with (3, 7) ['own script.py', '4', 'a b']")
    stale = run(python, "own script.py", "2", cwd=project)
    output = stale.communicate()[0]
    assert (stale.returncode, "trained with" in output) == (1, False)
    assert "error[head-num-classes]" in output and "`model.head.num_classes`, set in code" in output
    assert "trained with" in run(python, "own script.py", "2", cwd=project, MMLINT="warn").communicate()[0]


def test_the_settings_name_the_interpreter_where_mmlints_own_has_no_framework(project):
    (project / "mmlint.toml").write_text(f"python = {json.dumps(str(find_python('3.7')))}")
    assert "trained with (3, 7)" in run(None, "own script.py", "4", cwd=project).communicate()[0]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_signals_and_the_exit_status_are_the_scripts(tmp_path):
    handler = "signal.signal(signal.SIGTERM, lambda *_: sys.exit(9))"
    (tmp_path / "wait.py").write_text(f"import signal, sys, time\n{handler}\nprint(1, flush=True)\ntime.sleep(60)")
    with run(sys.executable, "wait.py", cwd=tmp_path) as process:
        assert process.stdout.readline() == "1\n"
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 9


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--python", "gone", "base.py"], "no Python interpreter at `gone`"), (["--python"], "takes the path")],
)
def test_a_wrong_interpreter_exits_with_2(project, words, message):
    process = run(None, *words, cwd=project)
    assert message in process.communicate()[0]
    assert process.returncode == 2


def test_a_stock_script_is_stopped_from_another_interpreter(tmp_path, trainer, mmlab):
    project = Project(tmp_path, "mmcls-0", trainer, mmlab)
    words = project.stock_script, "config.py", "--cfg-options", "model.head.num_classes=2"
    process = run(mmlab.python(1), *words, cwd=tmp_path)
    output = process.communicate()[0]
    assert (process.returncode, output.count(STOPPED), TRAINED in output) == (1, 1, False), output
    assert "--cfg-options:1:24" in output


def vscode_command(folder):
    task = json.loads((folder / ".vscode/tasks.json").read_text())["tasks"][0]
    return [task["command"], *task["args"][:-1]]


def pycharm_command(folder):
    options = {node.get("name"): node.get("value") for node in ElementTree.parse(folder / ".run/mmlint.run.xml").iter()}
    return [find_python("3.7"), options["SCRIPT_NAME"], *shlex.split(options["PARAMETERS"])[:-1]]


def pre_commit_command(folder):
    return shlex.split(
        yaml.safe_load((folder / ".pre-commit-config.yaml").read_text())["repos"][0]["hooks"][0]["entry"]
    )


@pytest.mark.parametrize(
    ("tool", "command"), [("vscode", vscode_command), ("pycharm", pycharm_command), ("pre-commit", pre_commit_command)]
)
def test_what_init_writes_reads_the_training_environment(project, tool, command):
    python = find_python("3.7")
    assert mmlint("init", tool, "--python", python, cwd=project).status == 0
    (project / "config.py").write_text("_base_ = 'base.py'\nmodel = dict(head=dict(num_classes=2))\n")
    done = subprocess.run([*command(project), "config.py"], cwd=project, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert "error[head-num-classes]" in done.stdout and f"the environment of {python}" in done.stdout
