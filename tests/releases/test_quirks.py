"""Each side of a release's boundary gets its own verdict, and a finding says when it rests on a release not seen."""

import shutil

import pytest

from mmlint.toolboxes import all_toolboxes
from tests.command import FIXTURES, child_of, lint, mmlint

SYNC_BN = "model = dict(backbone=dict(norm_cfg=dict(type='SyncBN')))"
NO_WORKERS = "data = dict(workers_per_gpu=0)"
NO_NAMES = (
    "classes = None\ndata = dict(train=dict(classes=None), val=dict(classes=None))\nevaluation = dict(pre_eval=False)"
)
PIPELINE = """data = dict(train=dict(pipeline=[dict(type='LoadImageFromFile'), dict(type='LoadAnnotations'), %s,
dict(type='DefaultFormatBundle'), dict(type='Collect', keys=['img', 'gt_bboxes', 'gt_labels'])]))"""
DISTORTED = """dict(type='RandomFlip'), dict(type='PhotoMetricDistortion'),
dict(type='Normalize', mean=[0, 0, 0], std=[1, 1, 1])"""


def decode_loss(loss):
    return f"model = dict(decode_head=dict(loss_decode={loss}))"


def errors(path, framework, *words):
    verdicts = lint(path, "--framework", framework, *words).verdicts
    return [rule for severity, rule in verdicts if severity == "error"]


@pytest.mark.parametrize(
    ("base", "text", "rule", "fails_on", "runs_on"),
    [
        ("mmseg0", SYNC_BN, "sync-bn-single-gpu", "mmseg==0.17", "mmseg==0.18"),
        ("mmseg0", NO_WORKERS, "persistent-workers-without-workers", "mmseg==0.15", "mmsegmentation==0.14.1"),
        (
            "mmseg0",
            "data = dict(workers_per_gpu=0, persistent_workers=False)",
            "persistent-workers-without-workers",
            "mmseg==0.23",
            "mmseg==0.24",
        ),
        ("mmseg0", NO_NAMES, "missing-class-names", "mmseg==0.18", "mmseg==0.17"),
        (
            "mmseg0",
            f"{NO_NAMES}\nevaluation = dict(pre_eval=True)",
            "missing-class-names",
            "mmseg==0.17",
            "mmseg==0.16",
        ),
        ("mmseg0", decode_loss("[dict(type='CrossEntropyLoss')]"), "invalid-setting", "mmseg==0.17", "mmseg==0.18"),
        ("mmseg0", "evaluation = dict(metric='mFscore')", "invalid-setting", "mmseg==0.12", "mmseg==0.13"),
        ("mmseg0", "custom_hooks = (dict(type='EmptyCacheHook'),)", "invalid-setting", "mmseg==0.19", "mmseg==0.18"),
        ("mmseg1", decode_loss("[dict(type='DiceLoss')]"), "invalid-setting", "mmseg==1.1.1", "mmseg==1.1.2"),
        ("mmseg1", decode_loss("[dict(type='DiceLoss')]"), "invalid-setting", "mmseg==1.1.0", "mmseg==1.0.0"),
        (
            "mmseg1",
            decode_loss("dict(class_weight=[1.0, 1.0, 2.0])"),
            "invalid-setting",
            "mmseg==1.2.1",
            "mmseg==1.1.2",
        ),
        ("mmseg1", "val_dataloader = dict(batch_size=2)", "invalid-setting", "mmseg==1.1.0", "mmseg==1.1.1"),
        (
            "mmseg1",
            "train_dataloader = dict(dataset=dict(ann_file='gone.txt'))",
            "missing-path",
            "mmseg==1.1",
            "mmseg==1.0",
        ),
        (
            "mmcls0",
            "model = dict(train_cfg=dict(mixup=dict(alpha=0.2, num_classes=10)))",
            "augment-num-classes",
            "mmcls==0.20.1",
            "mmcls==0.21",
        ),
        (
            "mmcls0",
            "data = dict(workers_per_gpu=0, persistent_workers=False)",
            "persistent-workers-without-workers",
            "mmcls==0.22.0",
            "mmcls==0.22.1",
        ),
        (
            "mmpretrain1",
            "train_dataloader = dict(num_workers=0)",
            "persistent-workers-without-workers",
            "mmpretrain==1.0.0rc7",
            "mmpretrain==1.0.0rc0",
        ),
        ("mmdet2", "total_epochs = 12", "invalid-setting", "mmdet==2.10", "mmdet==2.9"),
        (
            "mmdet2",
            "custom_hooks = dict(_delete_=True, type='NumClassCheckHook')",
            "invalid-setting",
            "mmdet==2.27",
            "mmdet==2.26",
        ),
        ("mmdet2", PIPELINE % "dict(type='RandomFlip')", "missing-transform", "mmdet==2.18", "mmdet==2.19"),
        ("mmdet2", PIPELINE % DISTORTED, "invalid-setting", "mmdet==2.18", "mmdet==2.19"),
        ("mmdet3", "_base_.train_dataloader.dataset.pipeline.pop(3)", "missing-transform", "mmdet==3.1", "mmdet==3.2"),
        ("mmdet2", "", "missing-setting", "mmdet==2.9", "mmdet==2.10"),
        (
            "mmdet2",
            "data = dict(workers_per_gpu=0, persistent_workers=True)",
            "persistent-workers-without-workers",
            "mmdet==2.19",
            "mmdet==2.18",
        ),
    ],
)
def test_a_boundary_has_two_sides(tmp_path, base, text, rule, fails_on, runs_on):
    path = child_of(base, tmp_path, text)
    assert rule in errors(path, fails_on)
    assert errors(path, runs_on) == []


@pytest.mark.parametrize(("release", "fails"), [("1.0.0", True), ("1.1.0", False)])
def test_a_focal_loss_survives_one_label_too_many_only_later(tmp_path, release, fails):
    head = "dict(num_classes=2, loss_decode=[dict(type='FocalLoss')])"
    path = child_of("mmseg1", tmp_path, f"model = dict(auxiliary_head=None, decode_head={head})")
    assert errors(path, f"mmseg=={release}") == ["head-num-classes"] * fails


@pytest.mark.parametrize(
    ("release", "cure"), [("0.23", "`data.workers_per_gpu` to 1"), ("0.24", "persistent_workers=False")]
)
def test_the_cure_is_one_that_the_release_takes(tmp_path, release, cure):
    [finding] = lint(child_of("mmseg0", tmp_path, NO_WORKERS), "--framework", f"mmseg=={release}").report["findings"]
    assert cure in finding["help"]


@pytest.mark.parametrize(("release", "overwritten"), [("3.0.0rc3", True), ("3.0.0rc4", False)])
def test_the_script_of_the_release_decides_what_becomes_of_resume(tmp_path, release, overwritten):
    ran = lint(child_of("mmdet3", tmp_path, "resume = True"), "--no-data", "--framework", f"mmdet=={release}")
    assert any("--resume" in (finding["help"] or "") for finding in ran.report["findings"]) == overwritten


def test_without_a_release_a_finding_names_those_that_it_holds_for(tmp_path):
    [finding] = lint(child_of("mmseg0", tmp_path, NO_WORKERS)).report["findings"]
    assert finding["severity"] == "error"
    assert "this holds for mmseg from 0.15 on" in finding["outcome"]
    assert "for mmseg from 0.15 to before 0.24, set `data.workers_per_gpu` to 1" in finding["help"]


def test_a_finding_that_holds_for_every_release_names_none(tmp_path):
    [finding] = lint(child_of("mmseg0", tmp_path, "model = dict(decode_head=dict(num_classes=2))")).report["findings"]
    assert "mmseg" not in finding["outcome"] + finding["help"]


def test_the_release_is_taken_from_the_checkout(tmp_path, mmlab):
    shutil.copytree(
        mmlab.home / "zoo/mmsegmentation-0.30.0/mmseg", tmp_path / "mmseg", ignore=shutil.ignore_patterns(".mim")
    )
    (tmp_path / "mmseg/version.py").write_text("__version__ = '0.14.1+ab12cd3'\n")
    ran = mmlint(child_of("mmseg0", tmp_path, NO_WORKERS), "--no-data", "--format", "json", cwd=tmp_path)
    assert (ran.verdicts, ran.report["checked"][0]["toolbox"]["version"]) == ([], "0.14.1+ab12cd3")


def test_the_arguments_of_a_release_whose_source_is_unseen_are_no_certain_error(tmp_path):
    path = child_of("mmseg0", tmp_path, "model = dict(backbone=dict(pretrain_style='official'))")
    assert lint(path, "--framework", "mmseg==0.30").verdicts == [("error", "unknown-argument")]
    ran = lint(path, "--framework", "mmseg==0.16")
    assert ran.verdicts == [("warning", "unknown-argument")]
    assert "which types and arguments mmseg 0.16 has" in [entry["what"] for entry in ran.report["skipped"]]


@pytest.mark.parametrize(("release", "outside"), [("0.10", True), ("0.11", False), ("0.31", True)])
def test_a_release_outside_the_known_ones_is_said_to_be(tmp_path, release, outside):
    skipped = lint(child_of("mmseg0", tmp_path, ""), "--framework", f"mmseg=={release}").report["skipped"]
    assert any("knows the releases from 0.11 to 0.30.0" in entry["why"] for entry in skipped) == outside


@pytest.mark.parametrize("framework", ["mmseg==latest", "mmsge==0.18", "mmseg=0.18", "mmseg>=0.18"])
def test_a_release_that_cannot_be_read_is_a_wrong_call(framework):
    ran = mmlint(FIXTURES / "_base_/mmseg0.py", "--framework", framework)
    assert (ran.status, "such as `mmseg==0.18`" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "toolbox", [record for record in all_toolboxes().values() if record.releases], ids=lambda record: record.name
)
def test_the_last_release_has_no_quirk_and_each_quirk_changes_the_record(toolbox):
    assert toolbox.at(toolbox.releases.last) is toolbox
    for quirk in toolbox.releases.quirks:
        after = toolbox.at(quirk.until)
        assert quirk.limit or any(getattr(after, name) != value for name, value in quirk.changes.items()), quirk
