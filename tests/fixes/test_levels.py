"""`--fix` leaves the guesses to `--unsafe-fixes`."""

import shutil

import pytest

from tests.command import FIXTURES, child_of, mmlint


@pytest.fixture
def project(tmp_path):
    shutil.copytree(FIXTURES / "data/pets", tmp_path / "data/pets")
    return tmp_path


def fixed(project, text, *flags, base="mmpretrain1"):
    config = child_of(base, project, text + "\n")
    ran = mmlint(config, "--fix", *flags, cwd=project)
    return config.read_text().partition("\n")[2].strip(), ran


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("model = dict(backbone=dict(type='MyResNet'))", "'ResNet'"),
        ("model = dict(backbone=dict(type='Resnet'))", "'ResNet'"),
        ("optim_wrapper = dict(optimizer=dict(_delete_=True, type='AdamP', lr=0.1))", "'Adam'"),
        ("model = dict(backbone=dict(drop_rate=0.1))", "drop_path_rate"),
        ("model = dict(head=dict(in_channels=7))", "in_channels=64"),
    ],
)
def test_a_guess_needs_the_flag(project, text, guess):
    after, ran = fixed(project, text)
    assert (after, ran.status) == (text, 1)
    assert "--unsafe-fixes" in ran.err
    assert guess in fixed(project, text, "--unsafe-fixes")[0]


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("model = dict(head=dict(num_classes=2))", "model = dict(head=dict(num_classes=4))"),
        ("model = dict(backbone=dict(Drop_Path_rate=0.1))", "model = dict(backbone=dict(drop_path_rate=0.1))"),
        ("val_evaluator = dict(topk=(1, 5))", "val_evaluator = dict(topk=(1,))"),
    ],
)
def test_a_safe_fix_needs_none(project, text, mended):
    after, ran = fixed(project, text)
    assert (after, ran.status) == (mended, 0)


def test_the_flag_alone_writes_nothing(project):
    config = child_of("mmpretrain1", project, "model = dict(head=dict(num_classes=2))")
    assert "--fix" in mmlint(config, "--unsafe-fixes", cwd=project).err
    assert "num_classes=2" in config.read_text()


NAMELESS = "train_dataloader = dict(dataset=dict(classes=None))\nval_dataloader = dict(dataset=dict(classes=None))\n"


@pytest.mark.parametrize(
    ("folder", "splits"),
    [
        ("dog - Copy", ["train"]),
        ("dog - Copy", ["train", "val"]),
        ("dog - 副本 (2)", ["train", "val"]),
        ("dog copy 2", ["train", "val"]),
        ("dog (1)", ["train", "val"]),
        ("unsorted", ["train"]),
    ],
)
def test_a_class_count_does_not_follow_a_stray_folder(project, folder, splits):
    for split in splits:
        shutil.copytree(project / "data/pets" / split / "dog", project / "data/pets" / split / folder)
    text = NAMELESS + "model = dict(head=dict(num_classes=4))"
    after, ran = fixed(project, text)
    assert (after, ran.status) == (text, 1)
    assert folder in ran.out


def test_a_class_count_follows_a_new_folder_of_both_splits(project):
    for split in ("train", "val"):
        shutil.copytree(project / "data/pets" / split / "dog", project / "data/pets" / split / "wolf")
    assert "num_classes=5" in fixed(project, NAMELESS + "model = dict(head=dict(num_classes=4))")[0]


def test_class_weights_contradict_the_data_and_top_k_waits_for_the_count(project):
    text = "model = dict(head=dict(num_classes=2, loss=dict(class_weight=[1.0, 2.0])))\n"
    text += "val_evaluator = dict(topk=(1, 3))"
    assert fixed(project, text)[0] == text
    report = mmlint("config.py", "--format", "json", cwd=project).report
    assert {finding["rule"]: finding["fix"] for finding in report["findings"]} == {
        "head-num-classes": "unsafe",
        "topk-above-class-count": "unsafe",
    }


def test_an_inherited_value_is_not_overridden_beside_its_misspelt_key(project):
    (project / "base.py").write_text(
        (FIXTURES / "_base_/mmpretrain1.py").read_text() + "val_evaluator['topk'] = (5,)\n"
    )
    text = "_base_ = 'base.py'\nval_evaluator = dict(topks=(1, 2))\n"
    (project / "config.py").write_text(text)
    assert mmlint("config.py", "--fix", cwd=project).err.count("--unsafe-fixes") == 2
    assert (project / "config.py").read_text() == text
