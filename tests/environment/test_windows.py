"""What differs on Windows. All but the last tests run anywhere, on a stand-in for the code page or the layout."""

import io
import json
import os
import shutil
import subprocess
import sys

import pytest
import rich.console

from mmlint import load
from mmlint.catalog import Environment
from mmlint.report import terminal
from tests.command import FIXTURES, child_of, lint, mmlint

NAMES = ["苹果", "香蕉", "橙子"]
"""Their UTF-8 happens to be valid GBK."""
UNDECODABLE = "苹果、香蕉和樱桃。图"
on_windows = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.fixture
def code_page(monkeypatch):
    return lambda name: monkeypatch.setattr("mmlint.datasets.scanning.locales._unnamed_encoding", lambda: name)


def chinese_fruit(folder, encoding, note=""):
    """A detector whose classes have Chinese names. With `ascii` the files hold escapes."""
    for split in ("train", "val"):
        coco = json.loads((FIXTURES / f"data/fruit/annotations/{split}.json").read_bytes())
        for category, name in zip(coco["categories"], NAMES):
            category["name"] = name
        text = json.dumps({**coco, "info": note}, ensure_ascii=encoding == "ascii", indent=1)
        (folder / f"{split}.json").write_bytes(text.encode(encoding))
    sets = {
        split: f"dict(dataset=dict(ann_file={str(folder / f'{split}.json')!r}, metainfo=dict(classes={NAMES})))"
        for split in ("train", "val")
    }
    evaluator = f"val_evaluator = dict(ann_file={str(folder / 'val.json')!r})"
    return child_of(
        "mmdet3", folder, f"train_dataloader = {sets['train']}\nval_dataloader = {sets['val']}\n{evaluator}"
    )


@pytest.mark.parametrize(
    ("system", "saved", "loads"),
    [
        ("cp936", "gbk", True),
        ("cp936", "ascii", True),
        ("cp936", "utf-8", False),
        ("UTF-8", "gbk", False),
        ("UTF-8", "utf-8", True),
        ("ANSI_X3.4-1968", "utf-8", True),
    ],
)
def test_a_coco_file_is_read_in_the_systems_encoding(code_page, system, saved, loads, tmp_path):
    code_page(system)
    ran = lint(chinese_fruit(tmp_path, saved, UNDECODABLE))
    assert set(ran.verdicts) == (set() if loads else {("error", "unreadable-file")})
    if system == "cp936" and not loads:
        finding = ran.report["findings"][0]
        assert "is not valid GBK" in finding["message"] and "PYTHONUTF8=1" in finding["help"]
        assert UNDECODABLE in (tmp_path / finding["path"]).read_text("utf-8").splitlines()[finding["line"] - 1]


def test_names_that_the_code_page_garbles_match_no_class(code_page, tmp_path):
    code_page("cp936")
    ran = lint(chinese_fruit(tmp_path, "utf-8"))
    assert "error" in dict(ran.verdicts)
    assert NAMES[0].encode().decode("gbk") in json.dumps(ran.report, ensure_ascii=False)


def test_the_published_pycocotools_names_no_encoding(code_page, mmlab, tmp_path):
    code_page("cp936")
    assert lint(chinese_fruit(tmp_path, "gbk"), "--python", mmlab.python(2)).verdicts == []


def test_a_pycocotools_that_was_given_an_encoding_reads_utf_8(code_page, tmp_path, monkeypatch):
    (tmp_path / "pycocotools").mkdir()
    (tmp_path / "pycocotools/__init__.py").touch()
    (tmp_path / "pycocotools/coco.py").write_text("file = open(annotation_file, 'r', encoding='utf-8')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    code_page("cp936")
    assert lint(chinese_fruit(tmp_path, "utf-8", UNDECODABLE)).verdicts == []


@pytest.mark.parametrize(("release", "loads"), [("0.22.1", True), ("0.23.0", False)])
def test_an_old_mmseg_reads_its_split_file_in_the_systems_encoding(code_page, release, loads, tmp_path):
    train = load(FIXTURES / "_base_/mmseg0.py").to_dict()["data"]["train"]
    for folder in ("img_dir", "ann_dir"):
        (tmp_path / folder).mkdir()
        for number, file in enumerate(sorted((FIXTURES / train["data_root"] / train[folder]).iterdir())):
            shutil.copy(file, tmp_path / folder / f"果{number}{file.suffix}")
    (tmp_path / "train.txt").write_bytes("".join(f"果{index}\n" for index in range(number + 1)).encode("gbk"))
    paths = f"data_root={str(tmp_path)!r}, img_dir='img_dir', ann_dir='ann_dir', split='train.txt'"
    code_page("cp936")
    ran = lint(child_of("mmseg0", tmp_path, f"data = dict(train=dict({paths}))"), "--framework", f"mmseg=={release}")
    assert ran.verdicts == ([] if loads else [("error", "unreadable-file")])


def test_only_an_old_mmcv_reads_a_config_in_the_systems_encoding(code_page, variant, tmp_path):
    config, environment = child_of("mmcls0", tmp_path, f"# {UNDECODABLE}"), variant(1)
    code_page("cp936")
    assert lint(config, "--python", environment.python).verdicts == []
    environment.edit("mmcv/utils/config.py", r"(?s).*", "text = open(filename, 'r').read()")
    [finding] = lint(config, "--python", environment.python).report["findings"]
    assert (finding["rule"], finding["line"]) == ("config-not-in-locale", 2)


@pytest.mark.parametrize(
    ("variable", "below"), [("APPDATA", "Python/Python37/site-packages"), ("PYTHONUSERBASE", "Python37/site-packages")]
)
def test_the_user_site_of_a_conda_environment_comes_first(variable, below, tmp_path, monkeypatch):
    prefix, mine = tmp_path / "envs/mmlab", tmp_path / "user" / below
    for folder in (prefix / "conda-meta", prefix / "Lib/site-packages/mmcv", mine / "mmcv"):
        folder.mkdir(parents=True)
        (folder / "__init__.py").touch()
    for name in ("python.exe", "python3.dll", "python37.dll"):
        (prefix / name).touch(0o755)
    for name in ("PYTHONUSERBASE", "PYTHONNOUSERSITE", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "user"))
    for python in (prefix, prefix / "python", prefix / "python.exe"):
        assert os.path.samefile(Environment(str(tmp_path / "project"), str(python)).package_dir("mmcv"), mine / "mmcv")


def test_the_old_console_gets_no_escape_codes(monkeypatch):
    shown = []
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(rich.console, "detect_legacy_windows", lambda: True)
    monkeypatch.setattr(rich.console.Console, "print", lambda console, text: shown.append(text.plain))
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp437")
    terminal.show([[("error", "red"), (" 苹", "")]], stream)
    assert (shown, stream.buffer.getvalue()) == (["error \\u82f9"], b"")


def test_a_backslash_in_the_settings_gets_advice(tmp_path):
    (tmp_path / "mmlint.toml").write_text(r'python = "C:\Users\me\python.exe"')
    ran = mmlint(child_of("mmcls0", tmp_path, ""))
    assert ran.status == 2 and "use single quotes" in ran.err


@on_windows
def test_backslashes_and_another_case_lead_to_the_same_files(tmp_path):
    config = child_of("mmdet3", tmp_path, r"train_dataloader = dict(dataset=dict(data_root=r'DATA\Fruit'))")
    assert lint(config).verdicts == []
    config = child_of("mmdet3", tmp_path, "model = dict(roi_head=dict(bbox_head=dict(num_classes=1)))")
    ran = mmlint(str(config).swapcase()[:1] + str(config)[1:], "--format", "concise", "--no-data", cwd=tmp_path)
    assert ran.out.startswith("config.py:2:")


@on_windows
def test_an_escape_in_a_path_is_named(tmp_path):
    config = child_of("mmdet3", tmp_path, r"train_dataloader = dict(dataset=dict(ann_file='annotations\train.json'))")
    [finding] = lint(config).report["findings"]
    assert (finding["rule"], "escape" in finding["help"]) == ("missing-path", True)


@on_windows
def test_run_waits_for_another_interpreter_and_keeps_its_arguments_and_status(tmp_path):
    (tmp_path / "own script.py").write_text("import sys, time; time.sleep(1); print(sys.argv[1:]); sys.exit(7)")
    command = [sys.executable, "-m", "mmlint", "run", "--python", sys.executable, "own script.py", 'a "b" c']
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (7, "['a \"b\" c']\n")
