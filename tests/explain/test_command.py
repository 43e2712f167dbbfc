import json
import subprocess
import sys

import pytest

from tests.explain.logs import DEVICE_ASSERT, mmcv_log, traceback
from tests.mmlab.installation import CHECKOUT

LOG = mmcv_log(traceback(DEVICE_ASSERT, "train.py:main"))


def explain(*arguments, text=""):
    command = [sys.executable, "-m", "mmlint", "explain", *map(str, arguments)]
    return subprocess.run(command, input=text, capture_output=True, text=True, cwd=CHECKOUT)


def test_standard_input_is_quoted_in_the_report():
    done = explain("-", text=LOG)
    assert done.returncode == 1
    assert "the config shows it at <stdin>:9:" in done.stdout
    assert "9 |         dict(type='BatchMixup'" in done.stdout


def test_json(tmp_path):
    (tmp_path / "run.log").write_text(LOG)
    report = json.loads(explain(tmp_path / "run.log", "--format", "json").stdout)
    assert (report["error"]["text"], report["error"]["known"]) == (DEVICE_ASSERT, True)
    assert (report["causes"][0]["rules"], report["causes"][0]["config_line"]) == (["augment-num-classes"], 9)
    assert {finding["path"] for finding in report["findings"]} == {str(tmp_path / "run.log")}


def test_the_root_brings_in_the_data(tmp_path):
    assert "missing-path" in explain("-", "--root", tmp_path, text=LOG).stdout


def test_an_empty_log_has_no_error():
    done = explain("-")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "no error found in <stdin>")


@pytest.mark.parametrize("arguments", [["absent.log"], ["tests"], ["-", "--format", "xml"]], ids=" ".join)
def test_a_wrong_call_is_named(arguments):
    done = explain(*arguments)
    assert done.returncode == 2
    assert f"`{arguments[-1]}`" in done.stderr
