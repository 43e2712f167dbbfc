import os
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mmlint.integrations.launcher import find_launcher
from tests.report.reading import mmlint

RUN_CONFIGURATION = Path(".run/mmlint.run.xml")


@pytest.mark.parametrize(
    "arguments",
    [["emacs"], ["vscode", "--project", "absent"], ["vscode", "--command", "'"], ["pycharm", "--command", "mmlint"]],
)
def test_wrong_call_writes_nothing(project, arguments):
    before = set(project.iterdir())
    run = mmlint("init", *arguments)
    assert (run.status, set(project.iterdir())) == (2, before)
    assert "Traceback" not in run.err


def test_file_in_the_way_is_named(project):
    Path(".vscode").touch()
    run = mmlint("init", "vscode")
    assert run.status == 2
    assert "tasks.json: " in run.err


def test_pycharm_runs_mmlint_in_the_projects_module(project):
    Path(".idea").mkdir()
    Path(".idea/R&D.iml").touch()
    assert mmlint("init", "pycharm").status == 0
    configuration = ElementTree.parse(RUN_CONFIGURATION).find("configuration")
    options = {option.get("name"): option.get("value") for option in configuration.iter("option")}
    assert configuration.find("module").get("name") == "R&D"
    assert (options["SCRIPT_NAME"], options["PARAMETERS"]) == ("mmlint", '--format concise "$FilePath$"')


def test_pycharm_keeps_the_users_changes(project):
    mmlint("init", "pycharm")
    changed = RUN_CONFIGURATION.read_text().replace("concise", "full")
    RUN_CONFIGURATION.write_text(changed)
    assert "already" in mmlint("init", "pycharm").out
    assert RUN_CONFIGURATION.read_text() == changed


def test_pycharm_refuses_broken_xml(project):
    RUN_CONFIGURATION.parent.mkdir()
    RUN_CONFIGURATION.write_text("<a>\n<b></a>")
    run = mmlint("init", "pycharm")
    assert (run.status, RUN_CONFIGURATION.read_text()) == (2, "<a>\n<b></a>")
    assert "mmlint.run.xml:2:6: invalid XML" in run.err


@pytest.mark.skipif(os.name == "nt", reason="makes POSIX programs")
def test_launcher_is_the_most_portable_that_needs_no_activation(tmp_path, monkeypatch):
    for folder in ("work/.venv/bin", "local/bin"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "mmlint").touch(0o755)
    scripts = tmp_path / "work/.venv/bin"
    (scripts.parent / "pyvenv.cfg").touch()
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(scripts))
    monkeypatch.setenv("PATH", str(scripts))
    assert find_launcher(tmp_path / "work") == ["./.venv/bin/mmlint"]
    assert find_launcher(tmp_path / "other") == [str(scripts / "mmlint")]
    (scripts / "mmlint").unlink()
    assert find_launcher(tmp_path / "other") == [sys.executable, "-m", "mmlint"]
    monkeypatch.setenv("PATH", str(tmp_path / "local/bin"))
    assert find_launcher(tmp_path / "other") == ["mmlint"]
