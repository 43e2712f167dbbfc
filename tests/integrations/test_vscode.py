import json
import ntpath
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from mmlint import check, findings
from mmlint.integrations.jsonc import JsoncDocument
from mmlint.report import concise, text
from tests.report.reading import FEWER_CLASSES, MASKS, mmlint, spoil_mask, write_config

TASKS = Path(".vscode/tasks.json")
LABELS = ["mmlint: current config", "mmlint: all configs"]
EXISTING = {
    "empty": b"",
    "only a comment": b"// mine",
    "no tasks": b'{"version": "2.0.0" /* , } */}',
    "one line": b'{"tasks":[{"label":"a"}],"version":"2.0.0"}',
    "comments": b'// top\n{\n  "tasks": [\n    {"label": "http://a, ]"} // last ]\n    /* "x": [ */\n  ]\n}\n',
    "trailing commas": b'{\n\t"tasks": [\n\t\t{"label": "a",}, // a\n\t],\n}\n',
    "bom and crlf": b'\xef\xbb\xbf{\r\n  "tasks": [\r\n    {"label": "a"} // a\r\n  ]\r\n}\r\n',
    "nested key": b'{"windows": {"tasks": []}, "tasks": [ // none\n]}',
    "comment in gbk": b'{"tasks": []} // \xc8\xce\xce\xf1',
}
BROKEN = {
    b'{\n  "tasks": [\n    {"a": 1} {"b": 2}]}': "3:14",
    b'{"tasks": [,]}': "1:12",
    b'{"tasks": [] /* open': "1:14",
    b'{\r\n "tasks": {}}': "2:11",
    b"// list\n[]": "2:1",
    "{}".encode("utf-16"): "1:1",
}


def tasks():
    return JsoncDocument(TASKS.read_text("utf-8-sig", "replace")).parse()["tasks"]


def write_tasks(content):
    TASKS.parent.mkdir()
    TASKS.write_bytes(content)


@pytest.fixture
def pattern(project):
    assert mmlint("init", "vscode").status == 0
    return tasks()[0]["problemMatcher"]["pattern"]


def problems(pattern, output):
    matches = (re.match(pattern["regexp"], line) for line in output.splitlines())
    return [
        tuple(match[pattern[field]] for field in ("file", "line", "column", "severity", "code"))
        for match in matches
        if match
    ]


@pytest.mark.parametrize("case", EXISTING)
def test_tasks_are_added_once_and_all_else_is_kept(project, case):
    before = EXISTING[case]
    write_tasks(before)
    assert mmlint("init", "vscode").status == 0
    after = TASKS.read_bytes()
    assert [task["label"] for task in tasks()][-2:] == LABELS
    remaining = iter(after)
    assert all(byte in remaining for byte in before)
    assert all(comment in after for comment in re.findall(rb"// [^\r\n]*|/\*.*?\*/", before))
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r\n" in before else 0)
    assert "already" in mmlint("init", "vscode").out
    assert TASKS.read_bytes() == after


@pytest.mark.parametrize("content", BROKEN)
def test_broken_file_is_refused_with_its_place(project, content):
    write_tasks(content)
    run = mmlint("init", "vscode")
    assert (run.status, TASKS.read_bytes()) == (2, content)
    assert f"tasks.json:{BROKEN[content]}: " in run.err


def test_links_and_permissions_survive(project):
    shared = project / "shared.json"
    shared.write_text("{}")
    shared.chmod(0o640)
    TASKS.parent.mkdir()
    TASKS.symlink_to(shared)
    mmlint("init", "vscode")
    assert TASKS.is_symlink()
    assert shared.stat().st_mode & 0o777 == 0o640
    assert len(json.loads(shared.read_text())["tasks"]) == 2


def test_task_runs_as_written_and_its_output_matches(project, pattern):
    task = tasks()[0]
    config = project / write_config(FEWER_CLASSES, "my config (1).py")
    command = [word.replace("${file}", str(config)) for word in (task["command"], *task["args"])]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert problems(pattern, output) == [(config.name, "2", "43", "error", "head-num-classes")]


def test_warnings_and_faults_in_data_match(pattern):
    spoil_mask(MASKS / "train_00.png")
    output = mmlint(write_config("model = dict(auxiliary_head=dict(num_classes=9))"), "--format", "concise").out
    found = {(problem[0], problem[3]) for problem in problems(pattern, output)}
    assert found == {("base.py", "error"), ("config.py", "warning")}


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        (r"C:\work\configs\seg.py", r"configs\seg.py"),
        (r"D:\My Models (2)\配置.py", r"D:\My Models (2)\配置.py"),
        (r"\\server\share\seg.py", r"\\server\share\seg.py"),
    ],
)
def test_windows_paths_match(pattern, monkeypatch, path, shown):
    result = check(write_config(FEWER_CLASSES))
    at = result.findings[0].at
    result.findings[0] = replace(result.findings[0], at=at._replace(span=at.span._replace(path=path)))
    monkeypatch.setattr(findings, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(text, "os", SimpleNamespace(getcwd=lambda: r"C:\work"))
    assert problems(pattern, concise.render(result)) == [(shown, "2", "43", "error", "head-num-classes")]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js, whose regular expressions VS Code uses")
def test_javascript_reads_the_pattern_alike(pattern):
    line = mmlint(write_config(FEWER_CLASSES), "--format", "concise").out.splitlines()[0]
    script = "console.log(JSON.stringify(new RegExp(process.argv[1]).exec(process.argv[2]).slice(1)))"
    groups = subprocess.check_output(["node", "-e", script, pattern["regexp"], line])
    assert json.loads(groups) == list(re.match(pattern["regexp"], line).groups())
