import os
import subprocess
import sys

import pytest

import mmlint as package
from mmlint.rules import all_rules
from tests.command import FIXTURES, child_of, lint, mmlint

TOO_FEW = "model = dict(head=dict(num_classes=2))\n"
TOO_MANY = "model = dict(head=dict(num_classes=9))\n"
SYNC_BN = "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))\n"
BASES = {
    "mmcls0": "mmcls-0",
    "mmpretrain1": "mmpretrain-1",
    "mmseg0": "mmseg-0",
    "mmseg1": "mmseg-1",
    "mmdet2": "mmdet-2",
    "mmdet3": "mmdet-3",
}


@pytest.mark.parametrize("base", BASES)
def test_a_clean_run_detects_the_toolbox_and_leaves_nothing_unchecked(base, tmp_path):
    ran = lint(child_of(base, tmp_path, ""))
    assert (ran.status, ran.verdicts, ran.report["skipped"]) == (0, [], [])
    assert ran.report["checked"][0]["framework"] == BASES[base]


def test_a_clean_run_says_what_it_used_and_what_it_checked(tmp_path):
    ran = mmlint(child_of("mmseg1", tmp_path, "").name, "--root", FIXTURES, cwd=tmp_path)
    using, line = ran.out.splitlines()
    assert using == "using: the stock script and mmlint's snapshot of mmseg"
    assert line.startswith("no problems in config.py (mmseg 1.x): checked")
    assert "2 heads" in line
    assert "masks" in line


def test_the_report_underlines_the_value_and_shows_the_other_claim(tmp_path):
    child_of("mmpretrain1", tmp_path, TOO_FEW)
    ran = mmlint("config.py", "--root", FIXTURES, cwd=tmp_path)
    assert ran.status == 1
    assert ran.out.splitlines()[:5] == [
        "error[head-num-classes]: `LinearClsHead` has 2 classes but the dataset has 4 classes",
        " --> config.py:2:36",
        "  |",
        "2 | model = dict(head=dict(num_classes=2))",
        "  |                                    ^ 2 classes",
    ]
    assert "mmpretrain1.py" in ran.out
    assert "= outcome: IndexError: Target 2 is out of bounds" in ran.out
    assert "= help: set `num_classes=4`" in ran.out


def test_json_has_the_fields_that_programs_rely_on(tmp_path):
    child_of("mmpretrain1", tmp_path, TOO_FEW)
    report = mmlint("config.py", "--root", FIXTURES, "--format", "json", cwd=tmp_path).report
    [finding] = report["findings"]
    expected = dict(config="config.py", path="config.py", line=2, column=36, key="model.head.num_classes")
    assert report["version"] == 1
    assert {name: finding[name] for name in expected} == expected
    assert {"message", "path", "line", "column", "key"} <= finding["related"][0].keys()


@pytest.mark.parametrize(
    ("text", "words", "status"),
    [
        (TOO_FEW, [], 1),
        (TOO_MANY, [], 0),
        (TOO_MANY, ["--strict"], 1),
        (SYNC_BN, ["--strict"], 0),
        (TOO_FEW, ["--ignore", "head-num-classes"], 0),
        (TOO_FEW, ["--ignore", "classes"], 0),
        (TOO_FEW, ["--select", "missing-base,unknown-type"], 0),
        (TOO_FEW, ["--cfg-options", "model.head.num_classes=4", "train_cfg.max_epochs=2"], 0),
        ("model = dict(", [], 1),
    ],
)
def test_exit_status(text, words, status, tmp_path):
    assert lint(child_of("mmpretrain1", tmp_path, text), *words).status == status


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["confg.py"], "did you mean `config.py`?"),
        (["config.py", "--select", "head-num-clases"], "did you mean `head-num-classes`?"),
        (["config.py", "--framework", "mmseg1"], "did you mean `mmseg-1`?"),
        (["config.py", "--format", "xml"], "unknown format `xml`"),
        (["config.py", "--python", "nowhere/python"], "no Python interpreter"),
        (["config.py", "--root", "nowhere"], "`nowhere` is not a folder"),
        (["empty"], "found no training config"),
        (["rule", "missing-bse"], "did you mean `missing-base`?"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(words, message, tmp_path):
    child_of("mmseg1", tmp_path, "")
    (tmp_path / "empty").mkdir()
    ran = mmlint(*words, cwd=tmp_path)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize(
    ("base", "extra", "words", "severities"),
    [
        ("mmcls0", "", [], ["error"]),
        ("mmdet2", "", ["--gpus", "1"], ["error"]),
        ("mmseg0", "", [], ["warning"]),
        ("mmseg1", "", [], ["note"]),
        ("mmcls0", "", ["--gpus", "2"], []),
        ("mmcls0", "", ["--launcher", "slurm"], []),
        ("mmcls0", "gpu_ids = range(4)", [], ["error"]),
        ("mmdet3", "launcher = 'pytorch'", [], ["note"]),
        ("mmdet3", "launcher = 'pytorch'", ["--launcher", "none"], ["note"]),
    ],
)
def test_sync_bn_depends_on_the_toolbox_and_the_launch(base, extra, words, severities, tmp_path):
    ran = lint(child_of(base, tmp_path, SYNC_BN + extra), *words)
    assert ran.verdicts == [(severity, "sync-bn-single-gpu") for severity in severities]


def test_overrides_may_come_before_the_config_and_are_shown_as_source(tmp_path):
    path = child_of("mmpretrain1", tmp_path, "")
    ran = mmlint("--cfg-options", "load_from=None", "model.head.num_classes=2", path, "--root", FIXTURES)
    assert "2 | model.head.num_classes=2\n  |                        ^ 2 classes" in ran.out


def test_without_data_built_in_names_still_count_and_the_gap_is_reported(tmp_path):
    text = "train_dataloader = dict(dataset=dict(_delete_=True, type='CIFAR100', data_root='x', split='train'))"
    ran = lint(child_of("mmpretrain1", tmp_path, text), "--no-data", "--select", "head-num-classes")
    assert ran.verdicts == [("error", "head-num-classes")]
    assert "the data" in [entry["what"] for entry in ran.report["skipped"]]


def test_a_folder_run_skips_pieces_and_scripts_and_shows_a_shared_fault_once(tmp_path):
    child_of("mmpretrain1", tmp_path, TOO_FEW, "_base_/shared.py")
    for name in ("a.py", "deep/b.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"_base_ = {str(tmp_path / '_base_/shared.py')!r}\n")
    (tmp_path / "net.py").write_text("model = dict(type='Nothing')\n")
    (tmp_path / "train.py").write_text("import torch\nprint(undefined)\n")
    (tmp_path / "labels.json").write_text('{"images": []}')
    report = mmlint(".", "--root", FIXTURES, "--format", "json", cwd=tmp_path).report
    [finding] = report["findings"]
    assert [entry["config"] for entry in report["checked"]] == ["a.py", os.path.join("deep", "b.py")]
    assert (finding["config"], finding["also_in"]) == ("a.py", [os.path.join("deep", "b.py")])


def test_colour_follows_the_environment(tmp_path, monkeypatch):
    words = child_of("mmpretrain1", tmp_path, TOO_FEW), "--root", FIXTURES
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in mmlint(*words).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in mmlint(*words).out


def test_rule_lists_every_rule_and_explains_one():
    assert all(name in mmlint("rule").out for name in all_rules())
    assert "## Why it matters" in mmlint("rule", "head-num-classes").out


def test_the_module_runs_and_imports_nothing_heavy(tmp_path):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import mmlint.__main__"
    command = [sys.executable, "-c", script, child_of("mmseg1", tmp_path, ""), "--no-data"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(ran.stdout.splitlines()[-1].split())
    assert "mmlint.engine" in imported
    assert imported.isdisjoint({"torch", "numpy", "mmengine", "PIL", "yaml", "typer", "click", "dataclasses"})
    assert imported.isdisjoint({"mmlint.toolboxes.reading.detection", "mmlint.catalog.indexer"})


@pytest.mark.parametrize(
    ("masks", "headers", "readers"),
    [
        (True, False, "the compiled helper, JPEG headers by Python"),
        (False, True, "Pillow, JPEG headers by the compiled helper"),
    ],
)
def test_version(monkeypatch, masks, headers, readers):
    monkeypatch.setattr("mmlint.datasets.masks.plain_png.AVAILABLE", masks)
    monkeypatch.setattr("mmlint.datasets.images.reader.COMPILED", headers)
    assert mmlint("--version").out == f"mmlint {package.__version__} (masks are read by {readers})\n"


@pytest.mark.parametrize("setting", ["train_dataloader = dict(batch_size=2)", "data = dict(samples_per_gpu=2)"])
def test_a_misspelt_base_is_no_excuse_for_a_piece(tmp_path, setting):
    (tmp_path / "config.py").write_text(f"_base = './base.py'\n{setting}\n")
    ran = mmlint(
        "config.py", "--format", "json", "--framework", "mmseg-0" if "gpu" in setting else "mmseg-1", cwd=tmp_path
    )
    said = {(finding["severity"], finding["rule"]) for finding in ran.report["findings"]}
    assert ran.status == 1 and "did you mean `_base_`" in ran.out, said


@pytest.mark.parametrize(("module", "severity"), [("slimhead", "error"), ("elsewhere", "warning")])
def test_an_import_one_slip_from_a_module_of_the_project_is_an_error(tmp_path, module, severity):
    (tmp_path / "slim_head.py").write_text("")
    config = child_of("mmseg1", tmp_path, f"custom_imports = dict(imports=[{module!r}])")
    ran = mmlint(config, "--no-data", "--format", "json", "--python", sys.executable, cwd=tmp_path)
    assert ran.verdicts == [(severity, "missing-import")]
