import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.report.reading import FEWER_CLASSES, mmlint, write_config

SETTINGS = Path(".pre-commit-config.yaml")
MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
EXISTING = {
    "empty": "",
    "only a comment": "# mine",
    "no repos": "fail_fast: true  # stop\n",
    "nothing": "repos:  # none yet\nfail_fast: true\n",
    "empty list": "repos: []  # none yet",
    "flush": "# top\nrepos:\n-   repo: meta  # why\n    hooks:\n    -   id: identity\n\n# ci\nci: {}\n",
    "indented": "---\nrepos:\n    # first\n    - repo: meta\n      hooks: [{id: identity}]",
    "block scalar": "repos:\n- repo: meta\n  hooks:\n  - id: identity\n    exclude: |\n      a\n      # b\nci: {}\n",
    "flow": "repos: [{repo: meta, hooks: []},]  # flow\n",
    "anchors": "x: &all [{id: identity}]\nrepos:\n  - repo: meta\n    hooks: *all\n",
    "bom and crlf": "\ufeff# 配置\r\nrepos:\r\n  - repo: meta  # why\r\n    hooks: []\r\n",
}
BROKEN = {
    "repos:\n  - repo: a\n   hooks: b\n": "3:4",
    "# list\n- a\n": "2:1",
    "repos: 3\n": "1:8",
    "repos: []\n---\nrepos: []\n": "2:1",
    "{fail_fast: true}\n": "1:1",
    "a: \x07\n": "1:4",
}


@pytest.mark.parametrize("case", EXISTING)
def test_hook_is_added_once_and_all_else_is_kept(project, case):
    before = EXISTING[case]
    SETTINGS.write_bytes(before.encode())
    run = mmlint("init", "pre-commit")
    assert run.status == 0, run.err
    after = SETTINGS.read_bytes().decode()
    assert yaml.safe_load(after)["repos"][-1]["hooks"][0]["id"] == "mmlint"
    remaining = iter(after)
    assert all(letter in remaining for letter in before.replace("repos: []", "repos:"))
    assert after.count("\r\n") == (after.count("\n") if "\r\n" in before else 0)
    assert "already" in mmlint("init", "pre-commit").out
    assert SETTINGS.read_bytes().decode() == after


def test_comment_stays_with_the_next_key(project):
    SETTINGS.write_text(EXISTING["flush"])
    mmlint("init", "pre-commit")
    assert SETTINGS.read_text().endswith("\n\n# ci\nci: {}\n")


@pytest.mark.parametrize("text", BROKEN)
def test_broken_file_is_refused_with_its_place(project, text):
    SETTINGS.write_text(text)
    run = mmlint("init", "pre-commit")
    assert (run.status, SETTINGS.read_text()) == (2, text)
    assert f"{SETTINGS}:{BROKEN[text]}: " in run.err


def test_published_hook_is_valid_and_like_the_local_one(project):
    clientlib = pytest.importorskip("pre_commit.clientlib")
    (published,) = clientlib.load_manifest(str(MANIFEST))
    mmlint("init", "pre-commit", "--command", "mmlint")
    (local,) = yaml.safe_load(SETTINGS.read_text())["repos"][0]["hooks"]
    assert {key for key in local if local[key] != published[key]} == {"language"}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_real_pre_commit_runs_the_hook(project, tmp_path):
    pytest.importorskip("pre_commit")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")

    def run(*command):
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    mmlint("init", "pre-commit")
    Path("script.py").write_text("print('no config')\n")
    Path("fragment.py").write_text("model = dict(type='EncoderDecoder')\n")
    write_config(FEWER_CLASSES)
    run("git", "init")
    run("git", "add", "script.py", "fragment.py", SETTINGS)
    passed = run(sys.executable, "-m", "pre_commit", "run")
    assert (passed.returncode, "Passed" in passed.stdout) == (0, True), passed.stdout
    run("git", "add", "config.py")
    failed = run(sys.executable, "-m", "pre_commit", "run")
    assert (failed.returncode, "head-num-classes" in failed.stdout) == (1, True), failed.stdout
