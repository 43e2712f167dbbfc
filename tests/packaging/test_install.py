import json
import subprocess
import sys

from tests.command import FIXTURES


def test_a_wheel_runs_outside_the_checkout_and_changes_no_version_in_a_training_environment(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"

    def pip(*words):
        command = [python, "-m", "pip", "--disable-pip-version-check", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def versions():
        return {entry["name"]: entry["version"] for entry in json.loads(pip("list", "--format", "json"))}

    # numpy 1.x has no wheels for Python 3.13.
    pip("install", "--no-compile", "rich==13.4.2", "numpy<2; python_version < '3.13'")
    before = versions()
    pip("install", "--no-compile", str(FIXTURES.parent))
    assert before.items() <= versions().items()

    command = [tmp_path / "env/bin/mmlint", FIXTURES / "reports/mixup_broken.py"]
    ran = subprocess.run(command, cwd=tmp_path, env={"FORCE_COLOR": "1"}, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, "")
    assert "error[augment-num-classes]" in ran.stdout
