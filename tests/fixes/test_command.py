"""`--fix` and `--diff` on files."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mmlint.cli import main
from mmlint.fixes import Declined, files

FIXTURES = Path(__file__).resolve().parents[2] / "configs_fixtures"
BROKEN = "_base_ = 'base.py'\nmodel = dict(head=dict(num_classes=2))  # ours\n"
MENDED = BROKEN.replace("=2", "=4")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def config(tmp_path, monkeypatch):
    shutil.copy(FIXTURES / "_base_/mmcls0.py", tmp_path / "base.py")
    shutil.copytree(FIXTURES / "data/pets", tmp_path / "data/pets")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.py").write_bytes(BROKEN.encode())
    return tmp_path / "config.py"


@pytest.fixture
def mmlint(capsys):
    def run(*words):
        with pytest.raises(SystemExit) as ending:
            main(words)
        return (ending.value.code, *capsys.readouterr())

    return run


def test_fix_says_what_it_did_and_a_second_run_changes_nothing(config, mmlint):
    status, _, notes = mmlint("config.py", "--fix")
    assert (status, config.read_text()) == (0, MENDED)
    assert notes.startswith("config.py: fixed: [")
    written = config.stat().st_mtime_ns
    assert mmlint("config.py", "--fix")[::2] == (0, "")
    assert mmlint("config.py", "--diff") == (0, "", "")
    assert config.stat().st_mtime_ns == written


@pytest.mark.skipif(not shutil.which("git"), reason="needs git to apply the diff")
@pytest.mark.parametrize("text", [BROKEN, BROKEN.replace("\n", "\r\n"), BROKEN.strip()], ids=["lf", "crlf", "unended"])
def test_diff_writes_nothing_and_can_be_applied(config, mmlint, text):
    config.write_bytes(text.encode())
    status, diff, _ = mmlint("config.py", "--diff")
    assert (status, config.read_bytes()) == (1, text.encode())
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply", "-p0"], input=diff.encode(), check=True)
    assert config.read_bytes() == text.replace("=2", "=4").encode()


@posix_only
@pytest.mark.parametrize("program", [["git", "apply"], ["patch", "--force"]], ids=["git", "patch"])
@pytest.mark.parametrize(
    "name", ["my config.py", "配置 (1).py", 'a"b\\c.py', "tab\there.py", " lead.py", "sub dir/it's.py", "link.py"]
)
def test_a_diff_applies_whatever_the_name(config, mmlint, program, name):
    if not shutil.which(program[0]):
        pytest.skip(f"needs {program[0]}")
    target = config.parent / name
    target.parent.mkdir(exist_ok=True)
    if name == "link.py":
        target.symlink_to(config)
    target.write_text(BROKEN.replace("base.py", str(config.with_name("base.py"))))
    subprocess.run([*program, "-p0"], input=mmlint(name, "--diff")[1].encode(), check=True)
    assert "num_classes=4" in target.read_text()


def test_diff_shows_escapes_as_text(config, mmlint):
    config.write_text(BROKEN.replace("ours", "\x1b[2J"))
    assert "# \\x1b[2J" in mmlint("config.py", "--diff")[1]


def test_top_k_stays_when_the_class_count_was_the_fault(config, mmlint):
    text = BROKEN + "evaluation = dict(metric_options=dict(topk=(1, 3)))\n"
    config.write_text(text)
    mmlint("config.py", "--fix")
    assert config.read_text() == text.replace("=2", "=4")


def test_a_fix_that_uncovers_another_is_followed_by_it(config, mmlint):
    config.write_text(BROKEN.replace("num_classes", "num_clases"))
    assert mmlint("config.py", "--fix", "--unsafe-fixes")[0] == 0
    assert config.read_text() == MENDED


def test_a_value_that_ends_as_it_began_keeps_its_text(config, mmlint):
    config.with_name("base.py").write_text(config.with_name("base.py").read_text().replace(", 'fish'", ""))
    text = BROKEN.replace("model", "classes = ['bird', 'cat', 'dog', 'fish']\nmodel").replace("=2", "=len(classes)")
    config.write_text(text)
    mmlint("config.py", "--fix", "--unsafe-fixes", "--no-data")
    assert config.read_text() == text + "data = dict(train=dict(classes=classes), val=dict(classes=classes))\n"


def test_a_value_from_the_command_line_is_declined_and_still_reported(config, mmlint):
    config.write_text(MENDED)
    status, _, notes = mmlint("config.py", "--fix", "--cfg-options", "model.head.num_classes=2")
    assert (status, config.read_text()) == (1, MENDED)
    assert "not fixed" in notes and "--cfg-options" in notes


@pytest.mark.parametrize("named", [False, True])
def test_a_base_in_a_folder_is_fixed_only_when_named(config, mmlint, named):
    child = config.with_name("child.py")
    child.write_text("_base_ = 'config.py'\n")
    assert mmlint(".", *["config.py"] * named, "--diff")[1].count("+++") == 1
    notes = mmlint(".", *["config.py"] * named, "--fix")[2]
    assert config.read_text() == (MENDED if named else BROKEN)
    assert ("num_classes=4" in child.read_text()) is not named
    assert ("name it to fix it" in notes) is not named


def test_an_installed_config_is_left_alone(config, mmlint):
    installed = config.parent / "site-packages/config.py"
    installed.parent.mkdir()
    installed.write_text(BROKEN.replace("base.py", "../base.py"))
    assert "installed package" in mmlint(str(installed), "--fix")[2]
    assert "num_classes=2" in installed.read_text()


def test_a_file_in_another_encoding_is_left_alone(config, mmlint):
    content = BROKEN.replace("ours", "类别").encode("gbk")
    config.write_bytes(content)
    assert "not UTF-8" in mmlint("config.py", "--fix")[2]
    assert config.read_bytes() == content


@posix_only
def test_link_and_permissions_stay(config, mmlint):
    config.chmod(0o750)
    link = config.with_name("link.py")
    link.symlink_to("config.py")
    mmlint("link.py", "--fix")
    assert link.is_symlink()
    assert (config.read_text(), config.stat().st_mode & 0o777) == (MENDED, 0o750)


@posix_only
def test_a_read_only_file_is_left_alone(config, mmlint):
    config.chmod(0o444)
    assert "read-only" in mmlint("config.py", "--fix")[2]
    assert config.read_text() == BROKEN


def test_a_file_that_changed_meanwhile_is_left_alone(config):
    before = sorted(os.listdir())
    with pytest.raises(Declined, match="has changed"):
        files.replace(str(config), "what was read", MENDED)
    assert (config.read_text(), sorted(os.listdir())) == (BROKEN, before)
