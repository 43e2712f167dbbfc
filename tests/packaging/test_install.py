"""Installing as a stranger would: from a wheel and from a git URL, with and without a compiler."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.command import FIXTURES
from tests.mmlab.installation import CHECKOUT

CAN_COMPILE = bool(shutil.which("cc")) and Path(sysconfig.get_path("include"), "Python.h").exists()
WAYS = [
    ("wheel", True),
    *(pytest.param(*way, marks=pytest.mark.exhaustive) for way in (("git", False), ("wheel", False), ("git", True))),
]

pytestmark = pytest.mark.xdist_group("install")


class TrainingEnvironment:
    def __init__(self, folder):
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        # numpy 1.x has no wheels for Python 3.13.
        self.pip("install", "--no-compile", "rich==13.4.2", "numpy<2; python_version < '3.13'")
        self.before = self.versions()

    def pip(self, *words, env=None):
        command = [sys.executable, "-m", "pip", "--python", self.folder, "--disable-pip-version-check", *words]
        ran = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def versions(self):
        return {path.name for path in self.folder.glob("lib/*/site-packages/*.dist-info")}

    def mmlint(self, *words):
        command = [self.folder / "bin/mmlint", *words, "--no-cache"]
        return subprocess.run(command, cwd=self.folder, env={"FORCE_COLOR": "1"}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return TrainingEnvironment(tmp_path_factory.mktemp("env"))


@pytest.mark.parametrize(("source", "compiler"), WAYS)
def test_it_runs_outside_the_checkout_and_changes_no_version(environment, source, compiler, tmp_path):
    if (compiler and not CAN_COMPILE) or (source == "git" and not (CHECKOUT / ".git").exists()):
        pytest.skip("this machine has no compiler, or this is no clone")
    tools = {} if compiler else {"CC": str(tmp_path / "no-compiler")}
    wanted = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        environment.pip("wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT, env=tools)
        (wanted,) = tmp_path.glob("*.whl")
    for record in environment.folder.glob("lib/*/site-packages/mmlint*"):
        shutil.rmtree(record)  # pip would take the same version for installed
    environment.pip("install", "--no-compile", wanted, env=tools)

    assert environment.before <= environment.versions()
    assert len(list(environment.folder.glob("lib/*/site-packages/mmlint-*/licenses/*"))) == 2
    assert environment.mmlint("--version").stdout.count("by the compiled helper") == (2 if compiler else 0)
    assert list(environment.folder.glob("lib/*/site-packages/mmlint/cli/modules.bytecode"))
    broken = environment.mmlint(FIXTURES / "reports/mixup_broken.py")
    assert (broken.returncode, broken.stderr) == (1, "")
    assert "error[augment-num-classes]" in broken.stdout
    masks = environment.mmlint("data", "--root", FIXTURES, FIXTURES / "_base_/mmseg1.py", "--format", "json")
    assert [entry["count"] for entry in json.loads(masks.stdout)["splits"][0]["classes"]] == [23_420, 4_608, 4_740]
